package physicstest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// play carries out one action, and reports whether it was a frame.
func (p *player) play(action uint64) (framed bool) {
	p.random = rand.New(rand.NewPCG(action, 1))
	if p.oneIn(3) && p.asks {
		p.survey()
	}
	if p.oneIn(4) {
		p.frame(pick(p, -1, 1, 1, 1, 1, 2, 3, 8))
		return true
	}
	place := p.random.IntN(len(p.cast))
	if p.Alive(p.cast[place]) {
		pick(p, p.editValue, p.editValue, p.editValue, p.editStructure, p.editStructure, p.disturb)(place)
	} else {
		p.spawn(place)
	}
	return false
}

// frame runs so many steps, or a paused frame for a negative number.
func (p *player) frame(steps int) {
	if p.stepped = steps > 0; steps < 0 {
		p.say("a paused frame")
		p.PausedFrame()
		return
	}
	p.say("a frame of %d steps", steps)
	p.Frame(steps)
}

func (p *player) spawn(place int) {
	at, body, collider := p.transform(), p.body(), p.collider(place)
	whole := []any{at, body, collider}
	components := pick(p, nil, []any{at}, []any{at, collider}, []any{at, body}, whole, whole, whole)
	p.cast[place] = p.Spawn(components...)
	p.say("spawn %v with %+v", p.cast[place], components)
}

func (p *player) editValue(place int) {
	e := p.cast[place]
	pick(p,
		func() { set(p, p.Locals, e, p.transform()) },
		func() { set(p, p.Locals, e, p.transform()) },
		func() { set(p, p.Bodies, e, p.body()) },
		func() { set(p, p.Colliders, e, p.collider(place)) },
		func() { set(p, p.joints, e, p.joint(place)) },
		func() { set(p, p.Velocities, e, physics.Velocity{Linear: p.vector(), Angular: p.turn()}) },
		func() { set(p, p.scales, e, physics.GravityScale{Factor: p.orBad(p.number())}) },
		func() { set(p, p.thrusts, e, physics.ConstantForce{Force: p.vector(), Torque: p.turn()}) },
		func() { amend(p, p.Locals, e, func(t *transform.Transform) { t.Position.X += p.number() / 10 }) },
		func() { amend(p, p.Bodies, e, func(b *physics.Body) { b.Type = p.body().Type }) },
		func() { amend(p, p.Colliders, e, func(c *physics.Collider) { c.Sensor = !c.Sensor }) },
		func() {
			amend(p, p.joints, e, func(j *physics.Joint) { j.Broken, j.CollideConnected = false, p.oneIn(2) })
		},
	)()
}

func (p *player) editStructure(place int) {
	e, other, on := p.cast[place], p.anyone(), !p.oneIn(3)
	types := []*ecs.Type{
		ecs.TypeOf[physics.Body](p.World), ecs.TypeOf[physics.Collider](p.World), ecs.TypeOf[physics.Joint](p.World),
		ecs.TypeOf[physics.GravityScale](p.World), ecs.TypeOf[physics.ConstantForce](p.World),
	}
	switch p.random.IntN(9) {
	case 0, 1:
		p.say("put %v under %v: %v", e, other, p.SetParent(e, other))
	case 2:
		p.say("put %v under %v in place: %v", e, other, p.reparentInPlace(e, other))
	case 3:
		p.say("detach %v: %v", e, p.Detach(e))
	case 4:
		p.say("set %v active: %v", e, on)
		p.SetActive(e, on)
	case 5, 6:
		t := pick(p, types...)
		p.say("set %v of %v enabled: %v", t, e, on)
		t.SetEnabled(e, on)
	case 7:
		t := pick(p, append(types, ecs.TypeOf[physics.Velocity](p.World), ecs.TypeOf[transform.Transform](p.World))...)
		p.say("remove %v from %v", t, e)
		t.Remove(e)
	default:
		p.say("destroy %v", e)
		p.Destroy(e)
	}
}

// reparentInPlace leaves out the moves that would make scales the model cannot follow.
func (p *player) reparentInPlace(e, parent ecs.Entity) error {
	if p.scaled(e) || p.scaled(parent) {
		return errors.New("left out")
	}
	return transform.Reparent(p.World, e, parent)
}

func (p *player) disturb(place int) {
	e, push, point := p.cast[place], p.vector(), p.vector()
	switch p.random.IntN(10) {
	case 0, 1:
		p.say("force %v at %v on %v", push, point, e)
		p.forces.ForceAt(e, push, point)
	case 2, 3:
		p.say("impulse %v on %v", push, e)
		p.forces.Impulse(e, push)
	case 4:
		p.Settings.Gravity, p.Settings.NeverSleep = pick(p, geom.Vec2{}, geom.V(p.number(), p.number())), p.oneIn(4)
		p.say("settings %+v", *p.Settings)
	case 5, 8, 9:
		p.surveyAroundAPush()
	case 6:
		p.say("a frame of no steps")
		p.Frame(0)
	default:
		p.say("the next step fails")
		p.Backend.AfterStep = func(*driver.Results) error {
			p.Backend.AfterStep = nil
			return errInjected
		}
	}
}

// surveyAroundAPush compares what queries make of the pending edits with what a push does.
func (p *player) surveyAroundAPush() {
	p.say("queries, a push for the id of a new body, and the same queries")
	newBody, before := p.Spawn(physics.Static()), p.survey()
	p.Bridge.BodyID(newBody)
	p.WantSame("the answers before a push, against those after", before, p.survey())
	p.Destroy(newBody)
	p.trace = append(p.trace, before...)
}

// survey spells out what queries find all over the stage, and then what the bodies weigh.
func (p *player) survey() (lines []string) {
	queries, all := physics.QueriesOf(p.World), physics.Filter{Sensors: physics.WithSensors}
	for i := range 6 {
		from := geom.V(9, 0).Rotate(float64(i))
		hits, err := queries.CastAll(nil, geom.Circle(1.5), geom.Pose{Position: from}, from.Mul(-2), all)
		lines = append(lines, fmt.Sprint(hits, err))
	}
	found, err := queries.InRect(nil, geom.RectAround(geom.Vec2{}, geom.V(1e3, 1e3)), physics.Filter{Layers: 2})
	lines = append(lines, fmt.Sprint(found, err))
	for _, e := range p.cast {
		lines = append(lines, fmt.Sprint(ecs.Read[physics.Mass](p.World).Get(e)))
	}
	return lines
}

func (p *player) say(format string, args ...any) {
	p.actions = append(p.actions, fmt.Sprintf(format, args...))
}

func set[C any](p *player, store ecs.Store[C], e ecs.Entity, value C) {
	p.say("set %T of %v to %+v", value, e, value)
	store.Set(e, value)
}

func amend[C any](p *player, store ecs.Store[C], e ecs.Entity, edit func(*C)) {
	if value, ok := store.Get(e); ok {
		edit(&value)
		set(p, store, e, value)
	}
}

func pick[C any](p *player, choices ...C) C { return choices[p.random.IntN(len(choices))] }

func (p *player) oneIn(n int) bool { return p.random.IntN(n) == 0 }

func (p *player) anyone() ecs.Entity { return pick(p, p.cast[:]...) }

// number is small, so that the cast keeps running into itself.
func (p *player) number() float64 { return math.Round(400*p.random.Float64()-200) / 100 }

// orBad now and then replaces a value by one that no field allows.
func (p *player) orBad(value float64) float64 {
	if p.oneIn(40) {
		return pick(p, math.NaN(), math.Inf(1), -1e30)
	}
	return value
}

func (p *player) vector() geom.Vec2 { return geom.V(p.orBad(p.number()), p.number()) }

func (p *player) turn() float64 {
	if !p.Can(driver.CapRotation) || p.oneIn(2) {
		return 0
	}
	return p.orBad(p.number())
}

func (p *player) sometimes(feature driver.Capability) bool { return p.oneIn(5) && p.Can(feature) }

func (p *player) transform() transform.Transform {
	at := p.vector()
	local := transform.AtPoint(at).Turned(p.turn())
	if p.oneIn(4) {
		local.Scale = pick(p, geom.V(2, 2), geom.V(-1, 1), geom.V(1, -1), geom.V(0, 1), geom.V(-1, -1))
	}
	if p.sometimes(driver.CapPolygons) && p.oneIn(2) {
		local.Scale = geom.V(2, 1)
	}
	return local
}

func (p *player) body() physics.Body {
	return physics.Body{
		Type: pick(p, physics.DynamicBody, physics.DynamicBody, physics.DynamicBody, physics.KinematicBody, physics.StaticBody),
		Mass: p.orBad(pick(p, 0., 0, 5)), LinearDamping: p.orBad(pick(p, 0., 2)), AngularDamping: pick(p, 0., 2),
		FixedRotation: p.oneIn(5), Bullet: p.sometimes(driver.CapBullets), NeverSleep: p.oneIn(5),
		Asleep: p.sometimes(driver.CapSleep), Teleport: p.oneIn(5),
	}
}

// collider marks what it makes with a restitution that gives its place away, by
// which the model knows its shapes in the backend.
func (p *player) collider(place int) physics.Collider {
	c := physics.Collider{
		Shape: p.shape(), Density: pick(p, 1., 2, 0), Friction: p.orBad(pick(p, 0.5, 0)), Restitution: float64(place) / 64,
		Layers: pick[physics.Layers](p, 0, 0, 2, 3), Ignore: pick[physics.Layers](p, 0, 0, 0, 2), Group: pick[int32](p, 0, 0, 0, 1, -1),
		Sensor: p.oneIn(4), OneWay: p.sometimes(driver.CapOneWay),
	}
	if p.sometimes(driver.CapSurfaceSpeed) {
		c.SurfaceSpeed = p.number()
	}
	return c
}

func placeOfShape(shape *driver.Shape) int { return int(math.Round(shape.Material.Restitution * 64)) }

func bowTie() geom.Shape { return geom.Polygon(geom.V(0, 0), geom.V(1, 1), geom.V(1, 0), geom.V(0, 1)) }

func (p *player) shape() geom.Shape {
	if p.oneIn(20) {
		return pick(p, geom.Shape{}, bowTie())
	}
	shapes := []geom.Shape{geom.Circle(0.8)}
	if p.Can(driver.CapPolygons) || !p.Can(driver.CapRotation) { // a box that is turned on its body is a polygon
		shapes = append(shapes, geom.Box(1, 2), geom.Box(3, 1))
	}
	if p.Can(driver.CapCapsules) {
		shapes = append(shapes, geom.Capsule(1, 2))
	}
	if p.Can(driver.CapPolygons) {
		shapes = append(shapes, geom.Polygon(geom.V(0, 0), geom.V(2, 0), geom.V(2, 1), geom.V(1, 1), geom.V(1, 2), geom.V(0, 2)))
	}
	if p.Can(driver.CapSegments) {
		shapes = append(shapes, pick(p, geom.Chain, geom.Loop)(geom.V(-2, 0), geom.V(0, -1), geom.V(2, 0)))
	}
	return pick(p, shapes...)
}

// unbreakable, plus its place, is the torque by which the model knows a joint.
const unbreakable = 1e11

func (p *player) joint(place int) physics.Joint {
	j := physics.Joint{
		Type: physics.JointType(p.random.IntN(int(physics.MouseJoint) + 1)),
		A:    pick(p, p.anyone(), p.anyone(), ecs.Entity{}), B: p.anyone(),
		AnchorB: pick(p, geom.Vec2{}, p.vector()), CollideConnected: p.oneIn(2),
		BreakForce: pick(p, 0., 0, 20), BreakTorque: unbreakable + float64(place),
	}
	switch motorised := p.oneIn(2); j.Type {
	case physics.RevoluteJoint, physics.PrismaticJoint:
		j.Limit = pick(p, physics.Limit{}, physics.Limit{Lower: -1, Upper: 0.5})
		if motorised && (j.Type == physics.RevoluteJoint || p.Can(driver.CapPrismaticMotors)) {
			j.Motor = physics.Motor{Speed: p.number(), Max: 10}
		}
	case physics.DistanceJoint, physics.WeldJoint, physics.WheelJoint:
		j.Spring.Hz = pick(p, 0., 3)
	case physics.MouseJoint:
		j.Target = geom.V(p.number(), p.number())
	}
	return j
}
