//go:build cgo

package soak_test

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
)

// This is the game's own code: a piece for each place where Tandem calls some.
// Each may be told to panic, and does so after it has done part of its work.

func (g *game) addSystems() {
	editor := func(phase schedule.Phase, odds int) schedule.System {
		return schedule.Serial("edit in "+phase.String(), phase, func(*ecs.World, *schedule.Context) {
			if phase == schedule.PostPhysics && g.frame.Paused() && !g.singleStep {
				g.unpushed, g.stepped = false, false
			}
			if g.oneIn(odds) {
				g.editInALoop()
			}
			if g.oneIn(400) {
				g.swap()
			}
			g.faults.mayPanic("system in " + phase.String())
		})
	}
	for _, system := range []schedule.System{
		editor(schedule.PrePhysics, 3), editor(schedule.Fixed, 6), editor(schedule.PostPhysics, 10),
		schedule.Serial("walk", schedule.Fixed, g.walk),
		{Name: "look", Phase: schedule.PostPhysics, Setup: func(s *schedule.Setup) schedule.Run {
			queries, view := physics.QueriesOf(s), ecs.ViewOf(s)
			return func(*schedule.Context) {
				if _, _, err := queries.Ray(geom.V(0, 20), geom.V(0, -20), physics.Filter{}); err != nil {
					view.Report(err)
				}
			}
		}},
		{Name: "write", Phase: schedule.PostPhysics, Setup: func(s *schedule.Setup) schedule.Run {
			pen := render.ScreenPen(s)
			return func(c *schedule.Context) {
				pen.Text(strconv.Itoa(int(c.Time.Frames%100)), geom.V(1, 1), render.TextStyle{Size: 8})
				g.faults.mayPanic("system in parallel")
			}
		}},
	} {
		g.must(g.frame.Systems().Add(system))
	}
}

// editInALoop has the structural changes queued.
func (g *game) editInALoop() {
	g.w.Defer(func() {
		g.edit(1 + g.IntN(2))
		g.faults.mayPanic("system in a loop")
	})
}

func (g *game) addHooks() {
	hook := func(place string) func(ecs.Entity) { return func(ecs.Entity) { g.faults.mayPanic(place) } }
	ecs.TypeOf[physics.Body](g.w).OnAdded(hook("hook OnAdded"))
	ecs.TypeOf[render.Sprite](g.w).OnRemoved(hook("hook OnRemoved"))
	ecs.TypeOf[physics.Collider](g.w).OnDisabled(hook("hook OnDisabled"))
	g.w.OnDestroyed(hook("hook OnDestroyed"))
	ecs.Subscribe(g.w, func(_ ecs.Entity, event contact.Event) { g.follow(event) })
	ecs.Subscribe(g.w, func(ecs.Entity, contact.Begin) {
		if g.oneIn(40) {
			g.edit(1)
		}
		g.faults.mayPanic("hook for an event")
	})
	g.frame.Physics().OnPush(g.observer("observer of physics pushes"))
	g.frame.Physics().OnWriteBack(func(written iter.Seq[ecs.Entity]) {
		g.unpushed, g.stepped = false, true
		g.checkSleeper()
		g.observer("observer of write-backs")(written)
	})
	g.frame.Render().OnPush(g.observer("observer of render pushes"))
}

func (g *game) observer(place string) func(iter.Seq[ecs.Entity]) {
	return func(entities iter.Seq[ecs.Entity]) {
		for range entities {
			g.faults.mayPanic(place)
		}
	}
}

// follow requires that each pair's begins and ends take turns.
func (g *game) follow(event contact.Event) {
	pair := [2]ecs.Entity{event.Collider, event.Other}
	slices.SortFunc(pair[:], ecs.Entity.Compare)
	if event.Kind == contact.KindEnter || event.Kind == contact.KindExit {
		slices.Reverse(pair[:]) // to keep overlaps apart from contacts
	}
	begins := event.Kind == contact.KindBegin || event.Kind == contact.KindEnter
	if g.touching[pair] == begins {
		g.must(fmt.Errorf("%v and %v have %v out of turn", event.Collider, event.Other, event.Kind))
	}
	if delete(g.touching, pair); begins {
		g.touching[pair] = true
		g.tally["contacts"]++
	}
}

// Spark is a drawable.
type Spark struct{ Color render.Color }

// Haze is an effect.
type Haze struct{ Color render.Color }

type sparks struct{ *faults }

func (s sparks) Mirror(m *render.Mirror, components []Spark) {
	for i := range components {
		s.mayPanic("drawing Mirror of a drawable")
		m.Bound(i, geom.RectAround(geom.Vec2{}, geom.V(1, 1)), 0, 0)
	}
}

func (s sparks) Draw(c *render.Canvas, seen render.Seen[Spark]) {
	for i := range seen.Len() {
		in := seen.Instance(i)
		c.SetShape(&in, geom.Circle(0.5))
		in.Color = seen.Component(i).Color.NRGBA()
		c.Add(seen.Viewers(i), render.DrawStyle{Entity: seen.Entity(i)}, in)
		s.mayPanic("drawing Draw")
	}
}

type hazes struct{ *faults }

func (h hazes) Mirror(m *render.Mirror, components []Haze) {
	for i := range components {
		h.mayPanic("drawing Mirror of an effect")
		m.Everywhere(i, 0)
	}
}

func (h hazes) Inject(g *render.Graph, seen render.Seen[Haze]) {
	tint := seen.Component(0).Color
	g.Inject(render.AtPost, 0, "haze", render.ModuleFunc(func(r *render.Run) {
		h.mayPanic("drawing Run")
		r.Cover(r.Source(), tint, render.BlendAlpha)
	})).Filters()
	h.mayPanic("drawing Inject")
}

func (g *game) addDrawing() {
	bridge := g.frame.Render()
	render.AddDrawable(bridge, sparks{g.faults})
	render.AddEffect(bridge, hazes{g.faults})
	bridge.OnDraw(func(*render.Canvas) { g.faults.mayPanic("observer OnDraw") })
	bridge.OnGraph(func(*render.Graph) { g.faults.mayPanic("observer OnGraph") })
	bridge.OnView(func(view *render.View) {
		zoom := view.Camera.Zoom
		view.Camera.Zoom = math.NaN()
		g.faults.mayPanic("observer OnView")
		view.Camera.Zoom = zoom
	})
}

// spinner is a script.
type spinner struct {
	script.Base
	Rate float64 `script:"rate"`
	game *game
}

func (g *game) scriptClass() script.Class {
	return script.NewClass("Spinner", func() *spinner { return &spinner{Rate: 1, game: g} })
}

func (s *spinner) Attach() { s.game.faults.mayPanic("script Attach") }

func (s *spinner) Update(dt float64) {
	if local := s.Transform(); local != nil {
		local.Rotation += s.Rate * dt
		s.game.edited()
	}
	s.game.faults.mayPanic("script Update")
}

func (s *spinner) ContactBegin(contact.Begin) {
	if s.game.oneIn(20) {
		s.World().Destroy(s.Entity())
		s.game.edited()
	}
	s.game.faults.mayPanic("script ContactBegin")
}

func (s *spinner) Detach() { s.game.faults.mayPanic("script Detach") }
