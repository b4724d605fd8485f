package main

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// autopilot heads right. It knows only what lies a few metres ahead, and has only the pad.
type autopilot struct {
	*player
	landing ecs.Entity // what it has jumped for
	offset  float64    // and where on that
}

func (p *player) driveUntil(done func() bool) {
	a := &autopilot{player: p}
	for frames := 0; !done(); frames++ {
		if frames > 5*60*60 {
			a.Fatalf("after five minutes the hero is at %v, with %+v", a.hero(), *a.progress())
		}
		stick, jump := a.decide()
		pad := a.in.Pad(0)
		if pad.MoveSticks(geom.V(stick, 0), geom.Vec2{}); jump {
			pad.Press(input.PadSouth)
		} else {
			pad.Release(input.PadSouth)
		}
		a.wait(1)
	}
	a.in.Pad(0).MoveSticks(geom.Vec2{}, geom.Vec2{})
	a.in.Pad(0).Release(input.PadSouth)
}

func (a *autopilot) decide() (stick float64, jump bool) {
	at, m := a.hero(), ecs.Read[physics.Mover](a.World).MustGet(a.Find("hero"))
	switch {
	case !m.OnGround() && a.Alive(a.landing):
		return min(max(3*(a.place(a.landing).X+a.offset-at.X), -1), 1), m.Velocity.Y > 0
	case !m.OnGround():
		return 1, m.Velocity.Y > 0
	}
	a.landing = ecs.Entity{}
	_, wall := m.Wall()
	if _, ground := a.groundAt(at.X+0.5, at.Y); ground && !wall && !a.danger(at) {
		return 1, false
	}
	for ahead := 4.5; ahead > 1; ahead -= 0.25 {
		hit, ok := a.groundAt(at.X+ahead, at.Y+2.7)
		if next, wide := a.groundAt(at.X+ahead+0.5, at.Y+2.7); ok && wide && next.Point.Y == hit.Point.Y {
			a.landing, a.offset = hit.Collider, hit.Point.X+0.25-a.place(hit.Collider).X
			return 1, true
		}
	}
	return 0, wall // up the planks, or else wait for a lift
}

// groundAt finds a safe place to stand below a point.
func (a *autopilot) groundAt(x, y float64) (physics.Hit, bool) {
	hit, ok, _ := physics.QueriesOf(a.World).Ray(geom.V(x, y), geom.V(x, y-6.5), physics.Filter{Layers: 1, Sensors: physics.WithSensors})
	return hit, ok && hit.Point.Y < y && !a.HasTag(hit.Collider, "harmful")
}

func (a *autopilot) danger(at geom.Vec2) bool {
	for _, e := range a.FindTagged("harmful") {
		if to := a.place(e).Sub(at); to.X > 0 && to.X < 2.2 && math.Abs(to.Y) < 0.7 {
			return true
		}
	}
	return false
}
