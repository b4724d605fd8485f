package storage

import "slices"

// Lengthened returns s padded with zero values to at least n elements.
func Lengthened[S ~[]T, T any](s S, n int) S {
	if n <= len(s) {
		return s
	}
	longer := slices.Grow(s, n-len(s))[:n] // append with make would allocate under the race detector, room or not
	clear(longer[len(s):])
	return longer
}
