package inspect_test

import (
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/inspect"
)

func (g *game) steps() uint64 { return ecs.ReadResource[schedule.Time](g.frame.World()).Get().Steps }

func TestTheTimelineScrubsBothWaysAndPlaysOnAsTheRunDid(t *testing.T) {
	g := newGame(t, sync.Config{})
	check(t, inspect.Attach(g.frame, inspect.Config{Open: true}))
	g.tap(input.Key7)
	hashes := []uint64{0}
	for frame := range 100 {
		if frame == 90 {
			g.tap(input.KeySpace)
		}
		g.tick()
		hashes = append(hashes, g.frame.Hash())
	}
	wantStep := func(what string, step uint64) {
		t.Helper()
		if g.tick(); g.steps() != step || g.frame.Hash() != hashes[step] {
			t.Fatalf("%s the run is at step %d with the hash %x, want step %d with %x", what, g.steps(), g.frame.Hash(), step, hashes[step])
		}
	}
	g.tap(input.KeyComma)
	wantStep("after a step back", 99)
	for range 400 { // more than it keeps
		g.tick()
	}
	const right, perFrame, y = 1260, 1118.0 / 300, 311
	g.input.MoveCursor(geom.V(right-60*perFrame, y))
	g.input.Press(input.MouseLeft)
	wantStep("after a click", 40)
	g.input.MoveCursor(geom.V(right-5*perFrame, 0))
	wantStep("after a drag forward, past the kick,", 95)
	g.input.MoveCursor(geom.V(right-30*perFrame, 0))
	g.input.Release(input.MouseLeft)
	wantStep("after a drag back", 70)
	g.tap(input.KeyP)
	for step := range uint64(20) {
		wantStep("playing on,", 71+step)
	}
	if g.tick(); g.frame.Hash() == hashes[91] {
		t.Error("the kick of the future that was dropped came again")
	}
}

func TestGoingBackIntoADragLeavesNoJoint(t *testing.T) {
	g := newGame(t, sync.Config{History: 10})
	check(t, inspect.Attach(g.frame, inspect.Config{Open: true}))
	g.tap(input.Key7)
	g.tick()
	g.input.MoveCursor(geom.V(640, 180))
	g.input.Press(input.MouseLeft)
	for y := 180.0; y > 140; y -= 10 {
		g.input.MoveCursor(geom.V(640, y))
		g.tick()
	}
	held := !g.frame.World().Find("mouse").IsZero()
	g.input.Release(input.MouseLeft)
	g.tick()
	g.tap(input.KeyComma)
	if g.tick(); !held || g.steps() != 5 || !g.frame.World().Find("mouse").IsZero() {
		t.Errorf("held: %v; at step %d the joint is %v", held, g.steps(), g.frame.World().Find("mouse"))
	}
}
