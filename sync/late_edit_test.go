package sync_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// lateCalls are the ways in which a game's code can run in the next frame's Mirror
// phase, though that phase ends with no system in it.
var lateCalls = map[string]func(g *game, call func()){
	"an event that a handler sent": func(g *game, call func()) {
		type second struct{}
		ecs.Subscribe(g.w, func(ecs.Entity, second) { call() })
		afterPostPhysics(g, func() { ecs.SenderOf[second](g.w).Send(second{}) })
	},
	"an error that the error handler reported": func(g *game, call func()) {
		first, second := errors.New("first"), errors.New("second")
		g.w.SetErrorHandler(func(err error) {
			if errors.Is(err, first) {
				g.w.Report(second)
			} else {
				call()
			}
		})
		g.on(schedule.PostPhysics, func(*schedule.Context) { g.w.Report(first) })
	},
	"a system that removes itself": func(g *game, call func()) {
		g.on(schedule.Mirror, func(*schedule.Context) {
			call()
			g.Systems().Remove("test Mirror")
		})
	},
}

func afterPostPhysics(g *game, call func()) {
	type first struct{}
	ecs.Subscribe(g.w, func(ecs.Entity, first) { call() })
	g.on(schedule.PostPhysics, func(*schedule.Context) { ecs.SenderOf[first](g.w).Send(first{}) })
}

func TestWhatIsSpawnedLastInAFrameIsDrawnInItsPlace(t *testing.T) {
	for name, arrange := range lateCalls {
		g := newGame(t, sync.Config{})
		var spawned ecs.Entity
		arrange(g, func() { spawned = g.w.Spawn(transform.At(50, 0)) })
		g.run(1)
		want(t, "drawn after "+name, transform.DrawnOf(g.w).Affine(spawned).Origin, geom.V(50, 0))
	}
}

func TestABodyScaledLastInAFrameLooksTheSameInFullMode(t *testing.T) {
	for name, arrange := range lateCalls {
		var pictures [2][]byte
		for i := range pictures {
			g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New(), Full: i == 1})
			g.w.Spawn(render.Camera{})
			body := g.w.Spawn(physics.Dynamic(), render.Fill(unitBox, render.Hex(0xffffff)))
			g.run(2)
			arrange(g, func() { ecs.Write[transform.Transform](g.w).Edit(body).Scale = geom.V(5, 5) })
			want(t, "steps", g.tick(step/4), 0)
			pictures[i] = g.picture()
		}
		want(t, "the same picture after "+name, bytes.Equal(pictures[0], pictures[1]), true)
	}
}
