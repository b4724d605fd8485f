package storage

// Lengthened returns s padded with zero values to at least n elements.
func Lengthened[S ~[]T, T any](s S, n int) S {
	if missing := n - len(s); missing > 0 {
		return append(s, make(S, missing)...)
	}
	return s
}
