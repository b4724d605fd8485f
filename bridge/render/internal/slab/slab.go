// Package slab clips a line against the space between two parallel ones.
package slab

import "math"

// Narrow returns the part of [from, to] where |start + slope*t| is at most half.
func Narrow(from, to, start, slope, half float64) (float64, float64) {
	if slope == 0 {
		if math.Abs(start) > half {
			return math.Inf(1), math.Inf(-1)
		}
		return from, to
	}
	a, b := (-half-start)/slope, (half-start)/slope
	return max(from, min(a, b)), min(to, max(a, b))
}
