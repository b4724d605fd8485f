package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	heroLayer physics.Layers = 2

	heroHeight  = 1.3
	runSpeed    = 7.0
	runRate     = 70.0 // of gaining and losing that speed, in m/s²
	heroGravity = 32.0
	jumpSpeed   = 14.0
	// grace is how long after leaving a ledge, or before landing, a jump still counts.
	grace      = 0.1
	drownDepth = -4.0
)

// hero is a character on a course. It plays by itself until one of its keys is pressed.
type hero struct {
	entity, face ecs.Entity
	hands        []hand
	length       float64 // of the course
	heading      float64
	manual       bool
	// footing and urge are what is left of the grace since standing, and since the jump key.
	footing, urge float64

	queries physics.Queries
	movers  ecs.Writer[physics.Mover]
	bodies  ecs.Writer[physics.Body]
	places  ecs.Writer[transform.Transform]
}

func spawnHero(c *course, s seat) *hero {
	w, shape := c.w, geom.Capsule(0.85, heroHeight)
	h := &hero{
		hands: s.hands, length: c.length, heading: s.heading, queries: physics.QueriesOf(w),
		movers: ecs.Write[physics.Mover](w), bodies: ecs.Write[physics.Body](w), places: ecs.Write[transform.Transform](w),
	}
	start := c.length/2 - s.heading*(c.length/2+2)
	h.entity = w.Spawn(ecs.Name(s.name), transform.At(start, heroHeight/2+restingGap), physics.Kinematic(),
		physics.Mover{Shape: shape, StepHeight: 0.3, Ignore: heroLayer}, physics.Collider{Shape: shape, Layers: heroLayer},
		render.Fill(shape, render.Hex(s.color)).WithOrder(orderShade))
	h.face = attach(w, h.entity, ecs.Name("face"), transform.At(0, 0.22), render.Fill(geom.Capsule(0.58, 0.34), render.Hex(bulb)).WithOrder(orderShade))
	for _, x := range []float64{-0.12, 0.12} {
		attach(w, h.face, transform.At(x, 0), render.Fill(geom.Circle(0.07), render.Hex(night)).WithOrder(orderShade))
	}
	return h
}

func (h *hero) step(keys *input.State, dt float64) error {
	mover, hasMover := h.movers.Get(h.entity)
	place, hasPlace := h.places.Get(h.entity)
	if !hasMover || !hasPlace {
		return nil
	}
	want := intentOf(keys, h.hands...)
	if h.manual = h.manual || want != (intent{}); !h.manual {
		want = h.improvise(&mover, place.Position)
	}
	h.steer(&mover, want, dt)
	to, err := h.queries.Move(&mover, h.entity, place.Position, dt)
	if body := h.bodies.Edit(h.entity); body != nil && to.Y < drownDepth {
		to, mover.Velocity, body.Teleport = geom.V(math.Round(to.X/stageLength)*stageLength, 3), geom.Vec2{}, true
	}
	*h.movers.Edit(h.entity), h.places.Edit(h.entity).Position = mover, to
	if face := h.places.Edit(h.face); face != nil {
		face.Position.X = 0.14 * mover.Velocity.X / runSpeed
	}
	return err
}

func (h *hero) steer(mover *physics.Mover, want intent, dt float64) {
	h.footing, h.urge = h.footing-dt, h.urge-dt
	if mover.OnGround() {
		h.footing = grace
	}
	if want.jump {
		h.urge = grace
	}
	v, gravity := &mover.Velocity, heroGravity
	if v.Y > 0 && !want.rise {
		gravity *= 2.5
	}
	v.X += min(max(want.run*runSpeed-v.X, -runRate*dt), runRate*dt)
	v.Y -= gravity * dt
	if h.footing > 0 && h.urge > 0 {
		v.Y, h.footing, h.urge = jumpSpeed, 0, 0
	}
	mover.DropThrough = want.drop
}

// improvise runs from end to end, jumps at walls and ledges, and waits at the water's edge.
func (h *hero) improvise(mover *physics.Mover, at geom.Vec2) intent {
	if h.heading*(at.X-h.length/2) > h.length/2+apron/2 {
		h.heading = -h.heading
	}
	want := intent{run: h.heading, rise: true}
	if !mover.OnGround() {
		return want
	}
	finds := func(ahead, from, to float64) bool {
		x := at.X + h.heading*ahead
		_, found, err := h.queries.Ray(geom.V(x, at.Y+from), geom.V(x, at.Y+to), physics.Filter{Layers: physics.DefaultLayer})
		return found && err == nil
	}
	_, blocked := mover.Wall()
	want.jump = blocked || finds(2.2, 1.3, 1.9) && !finds(2.2, 1.2, -0.6)
	if !finds(0.7, 1, -9) {
		want.run = 0
	}
	return want
}
