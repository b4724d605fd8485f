// Package scenes defines the demo scenes once, for the sandbox, tests and
// benchmarks. They use the public API alone, and the same [Params] always give
// the same world.
package scenes

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tandem2d/tandem/sync"
)

// Params says how to build a scene. Zero means zero: see [Scene.Defaults].
type Params struct {
	// N is the scene's size, and Moving how much of it keeps moving.
	N, Moving int
	// Seed picks the random numbers.
	Seed uint64
}

// Scene is a recipe for a world and its systems.
type Scene struct {
	Name, Summary string
	// Controls names the keys that the scene reads, if any.
	Controls string
	// Defaults are the parameters for a user who gives none.
	Defaults Params
	// MaxN is the largest size, or 0 for a scene that ignores its [Params].
	MaxN int
	// HasMoving says whether [Params.Moving] means anything to the scene.
	HasMoving bool

	build func(*sync.Frame, Params) error
}

// The largest scenes take several gigabytes; a slip of the finger should not take more.
const (
	maxBodies  = 2_000_000
	maxSprites = 10_000_000
)

// All returns every scene, the default one first.
func All() []Scene {
	return []Scene{
		Showcase(), Pyramid(), Tumbler(), Joints(), Platformer(), Splitscreen(),
		Scripted(), Boids(), Churn(), Sleepers(), Field(), Horde(),
	}
}

// Check returns an error if the scene cannot be built with p.
func (s Scene) Check(p Params) error {
	switch {
	case s.MaxN == 0:
	case p.N < 0 || p.N > s.MaxN:
		return fmt.Errorf("scene %s: n is %d; it must be from 0 to %d", s.Name, p.N, s.MaxN)
	case s.HasMoving && (p.Moving < 0 || p.Moving > p.N):
		return fmt.Errorf("scene %s: moving is %d; it must be from 0 to n, which is %d", s.Name, p.Moving, p.N)
	}
	return nil
}

// Build spawns the scene into the frame's world and adds its systems.
func (s Scene) Build(frame *sync.Frame, p Params) error {
	if err := s.Check(p); err != nil {
		return err
	}
	return s.build(frame, p)
}

func (p Params) random() *rand.Rand { return rand.New(rand.NewPCG(p.Seed, 0)) }

func between(random *rand.Rand, low, high float64) float64 {
	return low + (high-low)*random.Float64()
}

// pick moves a uniform sample of len(swaps) items to the front and returns it. It notes its swaps for unpick.
func pick[T any](random *rand.Rand, items []T, swaps []int) []T {
	for i := range swaps {
		swaps[i] = i + random.IntN(len(items)-i)
		items[i], items[swaps[i]] = items[swaps[i]], items[i]
	}
	return items[:len(swaps)]
}

func unpick[T any](items []T, swaps []int) {
	for i, j := range slices.Backward(swaps) {
		items[i], items[j] = items[j], items[i]
	}
}
