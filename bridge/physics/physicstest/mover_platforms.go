package physicstest

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// moverGap is how far a character keeps from what it touches.
const moverGap = rig.TwoSkins

func (h *hero) feet() float64 { return h.at.Y - 1 - moverGap }

func heroIsLeftBehind(first *hero) {
	for _, body := range []physics.Body{physics.Kinematic(), physics.Static(), physics.Dynamic()} {
		for _, jump := range []geom.Vec2{{X: 40}, {X: 3}, {Y: -40}} {
			for _, pushed := range []bool{false, true} {
				h := first.fresh()
				deck := h.block(-1, -1, 1, 0, body)
				h.Run(12)
				h.Bodies.Edit(deck).Teleport, h.Locals.Edit(deck).Position = true, h.Position(deck).Add(jump)
				if pushed {
					h.PausedFrame()
				}
				h.Run(30)
				h.WantPointNear(fmt.Sprintf("after a %v platform has jumped by %v, the place", body.Type, jump), h.at, 0, -0.25, 0.05)
			}
		}
	}
	h := first
	deck := h.block(-1, -1, 1, 0)
	h.Run(12)
	for range 30 {
		h.Locals.Edit(deck).Position.X += 0.1
		h.Run(1)
	}
	h.wantStanding("on a static platform that moves in small jumps", 3, 0)
}

func heroRespawnsAtRest(first *hero) {
	for _, jumpsFirst := range []bool{false, true} {
		h := first.fresh()
		deck := h.block(-2, -1, 2, 0, physics.Kinematic())
		h.Run(12)
		h.Velocities.Edit(deck).Linear = geom.V(5, 2)
		if h.Run(5); jumpsFirst {
			h.jump(4)
			h.Run(5)
		}
		h.at, h.Mover.Velocity = geom.V(-20, 0), geom.Vec2{}
		h.Run(30)
		h.WantPointNear("the place after a fall", h.at, -20, -1.25, 0.05)
	}
}

func heroKeepsToAReversingLift(first *hero) {
	speeds := []geom.Vec2{{Y: 3}, {Y: -3}, {}, {X: 3}, {X: -3, Y: 3}, {}, {Y: -3}, {Y: 3}}
	for _, steps := range []int{1, 3} {
		h := first.fresh()
		lift := h.block(-2, -1, 2, 0, physics.Kinematic())
		h.Run(12)
		for frame := range 5 * len(speeds) {
			h.Locals.Edit(lift).Position = h.Position(lift).Add(speeds[frame/5].Mul(float64(steps) * h.Settings.Step()))
			h.EachStep(steps, func(int) {
				h.WantPoint("the place on the lift", h.at.Sub(h.Held(lift).Pose.Position), 0, 1.5+moverGap)
			})
		}
	}
	h := first
	lift := h.block(-2, -1, 2, 0, physics.Kinematic())
	h.Run(12)
	h.Fixed = func() {
		h.move()
		h.Locals.Edit(lift).Position.Y += 0.05
	}
	h.Run(10)
	h.WantPoint("the place on a steady lift that is steered after the move", h.at.Sub(h.Position(lift)), 0, 1.5+moverGap)
}

// heroRidesInParallel moves the hero where a query sees only the last push.
func heroRidesInParallel(first *hero) {
	for _, serial := range []bool{false, true} {
		for _, byVelocity := range []bool{false, true} {
			h := first.fresh()
			carrier := h.Spawn(physics.Kinematic())
			lift := h.block(-2, -1, 2, 0, physics.Kinematic())
			h.Adopt(lift, carrier)
			h.Run(12)
			h.Fixed = nil
			queries := physics.QueriesOf(h.World)
			h.Check(h.Runner.Systems().Add(schedule.System{Name: "hero", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
				if serial {
					s.World()
					return func(c *schedule.Context) { c.SpreadRange(1, func(int, int, *ecs.Commands) { h.moveBy(queries) }) }
				}
				return func(*schedule.Context) { h.moveBy(queries) }
			}}))
			h.Run(1)
			for _, speed := range []geom.Vec2{{Y: 3}, {Y: -3}, {}, {X: 3}, {X: -3, Y: 3}, {}} {
				h.Fixed = func() {
					if byVelocity {
						h.Velocities.Edit(lift).Linear = speed
					} else {
						h.Locals.Edit(lift).Position = h.Position(lift).Add(speed.Mul(h.Settings.Step()))
					}
				}
				for range 4 {
					h.Run(1)
					h.WantPoint("the place on the lift", h.at.Sub(h.Position(lift)), 0, 1.5+moverGap)
				}
			}
			before := h.at
			h.Fixed, h.Bodies.Edit(carrier).Teleport, h.Locals.Edit(carrier).Position.X = nil, true, 40
			h.Run(3)
			h.WantNear("x after the lift's parent has jumped", h.at.X, before.X, rig.Exact)
		}
	}
}

// gapTo returns how far the hero can sink along a direction.
func (h *hero) gapTo(direction geom.Vec2) float64 {
	hit, ok, err := physics.QueriesOf(h.World).Cast(h.Shape, geom.Pose{Position: h.at}, direction, physics.Filter{})
	if h.Check(err); !ok {
		return math.Inf(1)
	}
	return hit.Fraction
}

func heroRidesASeesaw(first *hero) {
	for _, x := range []float64{0, 4} {
		h := first.fresh()
		beam := h.Spawn(transform.At(-x, -0.1), physics.Kinematic(), physics.Solid(geom.Box(12, 0.2)))
		h.Run(12)
		for step := range 240 {
			angle := 0.6 * math.Sin(float64(step+1)*math.Pi/120)
			h.Locals.Edit(beam).Rotation = math.Mod(angle+2*math.Pi, 2*math.Pi)
			h.walk(0, 1)
			h.WantNear("the gap to the beam", h.gapTo(geom.V(0, -1).Rotate(angle)), moverGap, 0.012)
		}
		h.wantStanding("after a swing each way", 0, 0)
		h.Velocities.Edit(beam).Angular = -1
		h.walk(0, 50)
		h.Run(5)
		rig.Want(h.Sim, "OnGround once the beam is too steep", h.OnGround(), false)
	}
}

func heroIsCarriedOffAWheel(h *hero) {
	wheel := h.Spawn(transform.At(0, -5), physics.Kinematic(), physics.Solid(geom.Circle(5)))
	h.Run(12)
	h.Velocities.Edit(wheel).Angular = -0.4
	h.walk(-2, 60)
	h.wantStanding("walking against the rim", 0, 0)
	h.walk(0, 60)
	ground, _ := h.Ground()
	h.WantNear("how far round it has been carried", math.Pi/2-ground.Point.Sub(h.Position(wheel)).Angle(), 0.4, 0.07)
	h.Run(120)
	rig.Want(h.Sim, "OnGround past the steepest slope", h.OnGround(), false)
	h.WantAbove("how far it has been thrown", h.at.X, 5)
}

func heroIsSweptByAPaddle(first *hero) {
	for _, spin := range []float64{0.5, 4} {
		h := first.fresh()
		h.Floor()
		paddle := h.Spawn(transform.Transform{Position: geom.V(0, 4.2), Rotation: -0.5}, physics.Kinematic(), physics.Solid(geom.Box(0.1, 8)))
		h.Run(12)
		h.Velocities.Edit(paddle).Angular = spin
		h.Run(int(60 / spin))
		h.WantAbove(fmt.Sprintf("at %v rad/s, how far it has been swept", spin), h.at.X, 1.2)
		h.WantAbove("the height of the feet", h.feet(), -rig.Exact)
		rig.Want(h.Sim, "Stuck", h.Stuck(), false)
	}
}

// The ground and the roof are thin, so that the shortest way out is soon through them.
func heroIsCrushedAndLetGo(first *hero) {
	for _, speed := range []float64{1, -1, 18, -18} {
		h := first.fresh()
		floor, roof := h.block(-5, -0.05, 5, 0, physics.Kinematic()), h.block(-5, 2.2, 5, 2.25, physics.Kinematic())
		press := floor
		if speed < 0 {
			press = roof
		}
		h.Run(12)
		for _, velocity := range []float64{speed, -speed} {
			h.Velocities.Edit(press).Linear.Y = velocity
			h.Run(int(108 / math.Abs(speed)))
			h.Velocities.Edit(press).Linear.Y = 0
			h.Run(20)
			rig.Want(h.Sim, fmt.Sprintf("Stuck after a stroke at %v m/s", velocity), h.Stuck(), velocity == speed)
		}
		h.wantStanding(fmt.Sprintf("once a press at %v m/s has opened", speed), 0, 0)
	}
}

func heroIsCrushedAgainstAWall(h *hero) {
	h.Floor()
	wall := h.block(0.5, 0, 0.55, 5)
	ram := h.block(-0.55, 0, -0.5, 5, physics.Kinematic())
	h.Run(12)
	h.Velocities.Edit(ram).Linear.X = 1
	h.Run(54)
	h.Velocities.Edit(ram).Linear.X = 0
	h.Run(5)
	rig.Want(h.Sim, "Stuck", h.Stuck(), true)
	h.wantStanding("against the wall", 0.2-moverGap, 0)
	h.Destroy(wall)
	h.Run(1)
	rig.Want(h.Sim, "Stuck once the wall is gone", h.Stuck(), false)
	h.wantStanding("before the ram", 0.7+moverGap, 0)
}

func heroMissesOneWayTiles(h *hero) {
	h.Floor()
	for x := range 8 {
		h.Colliders.Edit(h.block(float64(x+3), 1.5, float64(x+4), 2)).OneWay = true
	}
	for _, c := range []struct{ speed, height float64 }{{4, 1.85}, {4, 1.95}, {9, 1.9}, {9, 1.96}} {
		height := c.height
		for try := range 24 {
			h.at, h.speed = geom.V(0.11*float64(try), 1), c.speed
			h.Run(1)
			for h.jump(math.Sqrt(20*height) + 5*h.Settings.Step()); ; {
				h.Run(1)
				if _, blocked := h.Wall(); blocked || h.OnGround() {
					break
				}
			}
			h.WantNear(fmt.Sprintf("where a jump of %v m meets something, the height", height), h.feet(), 0, rig.Exact)
		}
	}
}

func heroKeepsToOneWayGround(h *hero) {
	h.Spawn(physics.Collider{Shape: geom.Chain(geom.V(-9, 0), geom.V(1, 0), geom.V(2, 1), geom.V(2.5, 1.2), geom.V(4, 0), geom.V(5, 0)), OneWay: true})
	for x := range 6 {
		h.Colliders.Edit(h.block(5.2+0.5*float64(x), -0.1, 5.5+0.5*float64(x), 0)).OneWay = true
	}
	h.Run(12)
	h.walk(2, 240)
	h.walk(-4, 120)
	for try := range 30 {
		h.at, h.speed = geom.V(1.8+0.2*float64(try), 2.3), 0
		h.Run(32)
		rig.Want(h.Sim, fmt.Sprintf("OnGround after a drop at x = %.1f", h.at.X), h.OnGround(), true)
	}
}
