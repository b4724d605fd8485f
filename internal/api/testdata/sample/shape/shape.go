package shape

import "example.com/sample/internal/hidden"

const (
	Third = 1.0 / 3
	Two   = 2.0
	Mark  = '?'
)

type Sized interface{ Area() float64 }

type Handle = hidden.Handle

type Box struct {
	base
	Width float64

	id int
}

func (b *Box) Scale(by float64) {}

type base struct{}

func (base) Promoted() {}

type List[T Sized] []T

func (l List[T]) First() (first T, ok bool) { return }

func Of[T Sized](all ...T) List[T] { return all }

type Entry[T any] struct{ Key T }

func Make[T any, P interface {
	*T
	Sized
}]() P {
	return new(T)
}

func Unit() Box { return Box{Width: 1} }
