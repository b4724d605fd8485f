//go:build cgo

package soak_test

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// A random edit may put a body to sleep in mid-air, so no check can ask that of the cast. A box sleeps
// on a perch off stage instead. The perch is taken away around loads and swaps, and the box must wake.

const perchX = 200

type perchState uint8

const (
	perchGone       perchState = iota
	perchNew                   // no step has seen it
	perchReady                 // it may be taken away
	perchUndermined            // the next step must wake the box
)

// setPerch replaces the perch and its box, once they have been used.
func (g *game) setPerch() {
	if g.perch != perchGone {
		return
	}
	g.w.Destroy(g.w.Find("perch"))
	g.w.Destroy(g.w.Find("sleeper"))
	solid := func() physics.Collider { return physics.Collider{Shape: geom.Box(1, 1), Density: 1, Group: g.tag()} }
	g.w.Spawn(ecs.Name("perch"), transform.At(perchX, 0), solid())
	g.w.Spawn(ecs.Name("sleeper"), transform.At(perchX, 1.015), physics.Body{Asleep: true, AngularDamping: dampingPerTag * float64(g.tag())}, solid())
	g.perch = perchNew
	g.edited()
}

// undermine takes the perch from under the box.
func (g *game) undermine() {
	if g.perch != perchReady {
		return
	}
	if !g.bodies.MustGet(g.w.Find("sleeper")).Asleep { // as after a change of gravity
		g.perch = perchGone
		return
	}
	switch perch := g.w.Find("perch"); g.IntN(6) {
	case 0:
		g.w.Destroy(perch)
	case 1:
		g.w.SetActive(perch, false)
	case 2:
		g.locals.Edit(perch).Position.Y -= 5
	case 3:
		g.colliders.Edit(perch).Shape = geom.Circle(0.1)
	case 4:
		g.colliders.Edit(perch).Ignore = physics.AllLayers
	default:
		g.colliders.Edit(perch).Sensor = true
	}
	g.perch = perchUndermined
	g.edited()
}

// checkSleeper comes after each step.
func (g *game) checkSleeper() {
	switch g.perch {
	case perchNew:
		g.perch = perchReady
	case perchUndermined:
		if g.bodies.MustGet(g.w.Find("sleeper")).Asleep {
			g.must(errors.New("a sleeper hangs where its perch was"))
		}
		g.perch = perchGone
		g.tally["sleepers undermined"]++
	}
}

// A short soak has too few loads to try every way.
func TestSleepersWakeAroundLoads(t *testing.T) {
	t.Parallel()
	for _, engine := range engineNames() {
		g := newGame(options{seed: *seed, engine: engine, renderers: []string{"null"}})
		for g.tally["sleepers undermined"] < 24 && g.frames < 2000 && g.failure == nil {
			g.play()
			if g.check(); g.perch == perchReady {
				g.reload()
			}
		}
		if g.close(); g.failure != nil || g.frames == 2000 {
			t.Errorf("%s, after %d frames: %v", engine, g.frames, g.failure)
		}
	}
}
