//go:build cgo

package soak_test

import (
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// dice is a repeatable source of values.
type dice struct {
	*rand.Rand
	source *rand.PCG
}

func newDice(seed, stream uint64) dice { return diceFrom(*rand.NewPCG(seed, stream)) }

func diceFrom(source rand.PCG) dice { return dice{rand.New(&source), &source} }

// clone returns dice that will fall as these will.
func (d dice) clone() dice { return diceFrom(*d.source) }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) within(reach float64) geom.Vec2 {
	return geom.V(d.between(-reach, reach), d.between(-reach, reach))
}

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// huge is beyond every limit, even when scaled down by a few parents.
const huge = 1e30

func (d dice) notFinite() float64 { return pick(d, math.NaN(), math.Inf(1), math.Inf(-1)) }

func (d dice) badNumber() float64 { return pick(d, d.notFinite(), huge, -huge) }

func (d dice) badAmount() float64 { return pick(d, d.badNumber(), -1) }

// sane tells the good values of the dice from the bad ones.
func sane(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= 1e6) })
}

func saneAmount(v float64) bool { return v >= 0 && sane(v) }

func (d dice) shape() geom.Shape {
	x, y := d.between(0.5, 2), d.between(0.5, 2)
	switch d.IntN(10) {
	case 0, 1, 2:
		return geom.Circle(x / 2)
	case 3:
		return geom.Capsule(x, x+y)
	case 4:
		return geom.Polygon(geom.V(-x, -y), geom.V(x, -y), geom.V(x, y), geom.V(0, 0), geom.V(-x, y)) // concave
	case 5:
		return pick(d, geom.Segment(geom.V(-x, 0), geom.V(y, 0)), geom.Chain(geom.V(-x, y), geom.V(0, 0), geom.V(x, y)))
	default:
		return geom.Box(x, y)
	}
}

func (d dice) badShape() geom.Shape {
	return pick(d, geom.Box(d.badAmount(), 1), geom.Circle(d.badAmount()), geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0, d.badNumber())))
}

func saneShape(shape geom.Shape) bool {
	if shape.NumPoints() == 0 {
		return saneAmount(shape.Size().X) && saneAmount(shape.Size().Y)
	}
	return !slices.ContainsFunc(shape.AppendPoints(nil), func(p geom.Vec2) bool { return !sane(p.X, p.Y) })
}

func (d dice) placement() transform.Transform {
	at := transform.Transform{Position: d.within(8), Rotation: d.between(-4, 4), Scale: geom.V(1, 1)}
	if d.oneIn(6) {
		at.Scale = geom.V(d.between(0.6, 1.5)*pick(d, 1.0, -1), d.between(0.6, 1.5))
	}
	return at
}

var errInjected = errors.New("injected fault")

// injected goes by the words, since a panic's value is not always wrapped.
func injected(err error) bool { return strings.Contains(err.Error(), errInjected.Error()) }

// faults decides which calls fail. Each place has dice of its own, so that the order
// in which parallel systems run changes nothing.
type faults struct {
	seed uint64

	mutex  sync.Mutex
	odds   map[string]float64 // by the first word of a place
	dice   map[string]dice
	struck map[string]int
	// once spares the places of the physics backend that have failed before, since those hide the rest.
	once bool
}

// struckIn counts the faults of a group of places.
func (f *faults) struckIn(group string) (count int) {
	for place, times := range f.struck {
		if strings.HasPrefix(place, group+" ") {
			count += times
		}
	}
	return count
}

func (f *faults) strikes(place string) (strikes bool, d dice) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	group, _, _ := strings.Cut(place, " ")
	if f.odds[group] == 0 || f.once && group == "physics" && f.struck[place] > 0 {
		return false, d
	}
	d, known := f.dice[place]
	if !known {
		d = newDice(f.seed, uint64(crc32.ChecksumIEEE([]byte(place))))
		f.dice[place] = d
	}
	if strikes = d.Float64() < f.odds[group]; strikes {
		f.struck[place]++
	}
	return strikes, d
}

func (f *faults) mayPanic(place string) {
	if strikes, _ := f.strikes(place); strikes {
		panic(errInjected)
	}
}

// mayFail stands for a backend's method, which returns an error or panics, before or after doing its work.
func (f *faults) mayFail(place string, work func() error) error {
	strikes, d := f.strikes(place)
	if !strikes {
		return work()
	}
	if d.oneIn(2) {
		_ = work()
	}
	if d.oneIn(2) {
		panic(errInjected)
	}
	return errInjected
}
