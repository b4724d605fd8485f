// Package random has a source of random numbers that is plain data. As a resource, or in a
// component, a script or a system's state, it is restored with the world, hashed, and saved in
// scene files. It gives the same bits on every platform.
package random

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
)

// Source is a PCG generator. The zero Source is New(0). It is a [rand.Source], so
// rand.New(&source) offers the rest, such as Shuffle; but that package's NormFloat64,
// ExpFloat64 and Zipf can differ between platforms.
type Source struct{ state rand.PCG }

// New returns a source whose numbers follow from the seed.
func New(seed uint64) Source { return Source{*rand.NewPCG(seed, seed)} }

// Uint64 returns 64 random bits. Use it to seed another source, such as one for each entity.
func (s *Source) Uint64() uint64 { return s.state.Uint64() }

// IntN returns a number from 0 to n-1. It panics unless n is positive.
func (s *Source) IntN(n int) int { return rand.New(&s.state).IntN(n) }

// Float64 returns a number that is at least 0 and below 1.
func (s *Source) Float64() float64 {
	// As rand.Rand does it, through which s would escape to the heap.
	const bits = 53
	return float64(s.Uint64()%(1<<bits)) / (1 << bits)
}

// Between returns a number from low to high.
func (s *Source) Between(low, high float64) float64 {
	return low + float64(s.Float64()*(high-low)) // the conversion forbids a fused multiply-add
}

const prefix = "pcg:" // of the generator's own form

// MarshalText gives the state as 32 hexadecimal digits.
func (s Source) MarshalText() ([]byte, error) {
	data, err := s.state.MarshalBinary()
	return hex.AppendEncode(nil, data[len(prefix):]), err
}

// UnmarshalText reads what MarshalText gave.
func (s *Source) UnmarshalText(text []byte) error {
	data, err := hex.AppendDecode([]byte(prefix), text)
	if err != nil || s.state.UnmarshalBinary(data) != nil {
		return fmt.Errorf("%.40q is not the state of a random source; it must be 32 hexadecimal digits", text)
	}
	return nil
}
