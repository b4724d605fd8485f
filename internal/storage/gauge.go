package storage

import (
	"maps"
	"unsafe"
)

const (
	// fewRows is a demand too small to be worth following.
	fewRows = keptPages * PageLen
	// fewBytes is a list or a buffer too small to be worth giving back, or moving in steps.
	fewBytes = 128 << 10
)

// Gauge follows a demand for memory, in rows, and says when it has fallen for good.
type Gauge struct {
	high int // since Ebbed was last true
	peak int // of the calm frames
	calm int // frames since the demand was above half of high
}

// Note records a demand.
func (g *Gauge) Note(rows int) {
	if rows > g.high/2 {
		*g = Gauge{high: max(g.high, rows)}
	} else {
		g.peak = max(g.peak, rows)
	}
}

// Ebbed ends a frame. It is true, once, when the demand has stayed at half of what it was,
// or less, for [Patience] frames.
func (g *Gauge) Ebbed() bool {
	if g.calm++; g.high < fewRows || g.calm <= Patience {
		return false
	}
	*g = Gauge{high: g.peak}
	return true
}

// Shed gives back the memory of a list that is less than half used, unless there is little.
func Shed[T any](list *[]T) {
	if s := *list; len(s) < cap(s)/2 && uintptr(cap(s))*unsafe.Sizeof(s[0]) > fewBytes {
		*list = append([]T(nil), s...)
	}
}

// ShedMap does the same for a map, which never shrinks by itself. It leaves one that
// would take long to copy.
func ShedMap[K comparable, V any](m *map[K]V) {
	if *m != nil && len(*m) <= 2*fewRows {
		fresh := make(map[K]V, len(*m))
		maps.Copy(fresh, *m)
		*m = fresh
	}
}
