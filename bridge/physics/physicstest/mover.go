package physicstest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// moverCases runs each behaviour with a box and with a capsule, which meet corners differently.
func moverCases() (cases []testCase) {
	for _, c := range []struct {
		name  string
		needs driver.Capability
		run   func(*hero)
	}{
		{"lands, jumps and hits a ceiling", 0, heroLandsAndJumps},
		{"stops at a wall and slides down it", 0, heroMeetsAWall},
		{"crosses tiles", 0, heroCrossesTiles},
		{"keeps to the hills of a chain", driver.CapSegments, heroKeepsToHills},
		{"stands on a slope and slides off a steep one", driver.CapPolygons, heroMindsTheSlopeLimit},
		{"stands wedged between steep slopes", driver.CapSegments, heroStandsWedged},
		{"takes stairs up to its step height", 0, heroTakesStairs},
		{"falls off a ledge", 0, heroFallsOffALedge},
		{"gets out of the floor", 0, heroGetsOutOfTheFloor},
		{"does not tunnel", 0, heroDoesNotTunnel},
		{"walks on a wall when up is sideways", 0, heroWalksOnAWall},
		{"jumps and drops through one-way platforms", driver.CapOneWay, heroUsesOneWayPlatforms},
		{"is caught by a rising one-way platform", driver.CapOneWay, heroIsCaughtByARisingPlatform},
		{"rides a platform", 0, heroRidesAPlatform},
		{"rides a turning platform", driver.CapRotation, heroRidesATurningPlatform},
		{"stays behind when its platform teleports", 0, heroIsLeftBehind},
		{"keeps no platform's speed when it teleports", 0, heroRespawnsAtRest},
		{"keeps to a lift that reverses", 0, heroKeepsToAReversingLift},
		{"keeps to a lift from parallel code", 0, heroRidesInParallel},
		{"rocks on a seesaw and slides off it", driver.CapRotation, heroRidesASeesaw},
		{"is carried off a wheel", driver.CapRotation, heroIsCarriedOffAWheel},
		{"is swept along by a paddle", driver.CapRotation, heroIsSweptByAPaddle},
		{"is crushed and let go", 0, heroIsCrushedAndLetGo},
		{"is crushed against a thin wall", 0, heroIsCrushedAgainstAWall},
		{"meets no corners in a row of one-way tiles", driver.CapOneWay, heroMissesOneWayTiles},
		{"keeps to one-way ridges and planks", driver.CapOneWay | driver.CapSegments, heroKeepsToOneWayGround},
		{"rides a conveyor", driver.CapSurfaceSpeed, heroRidesAConveyor},
		{"is pushed and crushed", 0, heroIsPushedAndCrushed},
		{"passes its own colliders, sensors and ignored layers", 0, heroPassesWhatItIgnores},
	} {
		for _, shape := range []geom.Shape{geom.Box(0.6, 2), geom.Capsule(0.6, 2)} {
			cases = append(cases, testCase{name: shape.Kind().String() + " " + c.name, needs: c.needs, run: func(s *rig.Sim) { c.run(newHero(s, shape)) }})
		}
	}
	return cases
}

// A hero is a character 0.6 wide and 2 tall under a gravity of 10, at first just above the origin.
type hero struct {
	*rig.Sim
	physics.Mover
	self     ecs.Entity
	at       geom.Vec2
	speed    float64 // to its right
	airborne int     // moves that ended off the ground
}

func newHero(s *rig.Sim, shape geom.Shape) *hero {
	h := &hero{Sim: s, Mover: physics.Mover{Shape: shape}, at: geom.V(0, 1.1)}
	s.Fixed = h.move
	return h
}

// fresh returns a hero like h, in an empty world of its own.
func (h *hero) fresh() *hero { return newHero(h.Twin(), h.Shape) }

func (h *hero) move() { h.moveBy(physics.QueriesOf(h.World)) }

func (h *hero) moveBy(queries physics.Queries) {
	dt, up := h.Settings.Step(), geom.V(0, 1)
	if h.Up != (geom.Vec2{}) {
		up = h.Up
	}
	h.Mover.Velocity = up.Perp().Mul(-h.speed).Add(up.Mul(h.Mover.Velocity.Dot(up) - 10*dt))
	at, err := queries.Move(&h.Mover, h.self, h.at, dt)
	h.Check(err)
	if h.at = at; !h.OnGround() {
		h.airborne++
	}
}

// walk goes on at a speed, and fails the test if the hero ever leaves the ground.
func (h *hero) walk(speed float64, steps int) {
	h.T.Helper()
	h.speed, h.airborne = speed, 0
	h.Run(steps)
	rig.Want(h.Sim, "the steps spent in the air", h.airborne, 0)
}

func (h *hero) jump(speed float64) { h.Mover.Velocity.Y = speed }

func (h *hero) wantStanding(when string, x, y float64) {
	h.T.Helper()
	h.WantPointNear("the feet "+when, h.at.Sub(geom.V(0, 1+moverGap)), x, y, rig.Resting)
	rig.Want(h.Sim, "OnGround "+when, h.OnGround(), true)
}

func (h *hero) block(left, bottom, right, top float64, more ...any) ecs.Entity {
	return h.Spawn(append(more, transform.At((left+right)/2, (bottom+top)/2), physics.Solid(geom.Box(right-left, top-bottom)))...)
}

func heroLandsAndJumps(h *hero) {
	floor, roof := h.Floor(), h.block(-1, 2.5, 1, 3)
	h.Run(20)
	h.wantStanding("after the fall", 0, 0)
	ground, _ := h.Ground()
	rig.Want(h.Sim, "the ground", ground.Collider, floor)
	rig.Want(h.Sim, "the velocity at rest", h.Mover.Velocity, geom.Vec2{})

	h.jump(8)
	h.Run(4)
	ceiling, _ := h.Ceiling()
	rig.Want(h.Sim, "the ceiling", ceiling.Collider, roof)
	rig.Want(h.Sim, "the velocity under it", h.Mover.Velocity, geom.Vec2{})
	h.Run(30)
	h.wantStanding("after the jump", 0, 0)
}

func heroMeetsAWall(h *hero) {
	h.Floor()
	for y := range 20 {
		h.block(2, float64(y)/2, 3, float64(y+1)/2)
	}
	h.StepHeight = 0.3
	h.Run(20)
	h.walk(4, 60)
	h.wantStanding("at the wall", 1.7-moverGap, 0)
	wall, _ := h.Wall()
	h.WantPoint("the wall's normal", wall.Normal, -1, 0)

	h.jump(10)
	h.Run(60)
	h.WantNear("the height of a jump along its tiles", h.at.Y-1, 4.93, rig.Resting)
	h.Run(57)
	rig.Want(h.Sim, "the steps that the jump has taken", h.airborne, 117)
	h.Run(5)
	h.wantStanding("after the jump", 1.7-moverGap, 0)
}

func heroCrossesTiles(h *hero) {
	for x := -2; x < 60; x++ {
		h.block(float64(x)*0.3, -0.3, float64(x+1)*0.3, 0)
	}
	h.Run(20)
	for _, speed := range []float64{0.05, 1, 15, -15, -1, -0.05} {
		before := h.at
		h.walk(speed, 60)
		h.WantPoint("a second's way", h.at.Sub(before), speed, 0)
	}
}

func heroKeepsToHills(h *hero) {
	h.Spawn(physics.Solid(geom.Chain(geom.V(-9, 0), geom.V(1, 0), geom.V(2, 0), geom.V(4, 2), geom.V(6, 0), geom.V(7, 0.5), geom.V(8, 0), geom.V(30, 0))))
	h.Run(20)
	for _, speed := range []float64{2, -2, 12, -12} {
		for range int(720 / math.Abs(speed)) {
			before := h.at.X
			h.walk(speed, 1)
			// On the steepest hill, of 45°, that share of the speed is along x.
			h.WantAbove("a step's share of the speed", (h.at.X-before)/(speed*h.Settings.Step()), math.Sqrt(0.5)-rig.Exact)
		}
		h.wantStanding("past the hills", h.at.X, 0)
	}
}

func heroMindsTheSlopeLimit(h *hero) {
	h.Floor()
	h.Spawn(physics.Solid(geom.Polygon(geom.V(1, 0), geom.V(11, 0), geom.V(11, 10))))
	h.StepHeight = 0.3
	h.Run(20)
	h.walk(4, 60)
	before := h.at
	h.walk(4, 30)
	h.WantPoint("half a second's way up", h.at.Sub(before), math.Sqrt2, math.Sqrt2)
	before = h.at
	h.walk(0, 60)
	h.WantPoint("the creep at rest", h.at.Sub(before), 0, 0)

	h.MaxSlope, h.speed = 40*math.Pi/180, 4
	h.Run(120)
	h.WantNear("the feet's height though it pushes uphill", h.feet(), 0, rig.Resting)
	h.walk(4, 30)
	wall, _ := h.Wall()
	h.WantPoint("the wall's normal", wall.Normal, -math.Sqrt(0.5), math.Sqrt(0.5))
}

func heroStandsWedged(h *hero) {
	h.Spawn(physics.Solid(geom.Chain(geom.V(-2, 2), geom.V(0.5, -4), geom.V(3, 2))))
	h.Run(120)
	h.walk(0, 30)
	h.WantNear("x", h.at.X, 0.5, rig.Resting)
}

func heroTakesStairs(h *hero) {
	h.Floor()
	for i := range 4 {
		h.block(1+float64(i)*0.5, 0, 6, float64(i+1)*0.25)
	}
	h.block(5, 1, 6, 1.35)
	h.StepHeight = 0.3
	h.Run(20)
	for _, speed := range []float64{0.5, 6} {
		h.walk(speed, int(360/speed))
		h.wantStanding("before the step that is too high", 4.7-moverGap, 1)
		h.walk(-speed, int(300/speed))
		h.WantPointNear("the place downstairs", h.at, -0.3, 1, 0.1)
	}
}

func heroFallsOffALedge(h *hero) {
	h.block(-1, -1, 1, 0)
	h.block(-9, -4, 9, -3)
	h.StepHeight = 0.3
	h.Run(20)
	h.speed, h.airborne = 2, 0
	h.Run(120)
	h.WantAbove("the steps in the air", float64(h.airborne), 40)
	h.WantPointNear("the place below", h.at, 4, -2, 0.1)
}

func heroGetsOutOfTheFloor(h *hero) {
	for x := -9; x < 9; x++ {
		h.block(float64(x)/2, -1, float64(x+1)/2, 0)
	}
	for _, depth := range []float64{0, 0.1, 0.8} {
		h.at = geom.V(0.1, 1-depth)
		h.Run(1)
		h.wantStanding("after one move", 0.1, 0)
	}
}

func heroDoesNotTunnel(h *hero) {
	h.block(50, -50, 50.02, 50)
	h.speed = 9000
	h.Run(1)
	h.WantNear("x", h.at.X, 49.7-moverGap, rig.Resting)
}

func heroWalksOnAWall(h *hero) {
	h.block(1, -9, 2, 9)
	h.Up = geom.V(-1, 0)
	h.Run(40)
	h.walk(2, 60)
	h.WantPointNear("the place", h.at, 0.7-moverGap, 3.1, rig.Resting)
}

func heroUsesOneWayPlatforms(h *hero) {
	h.Floor()
	for x := range 4 {
		h.Colliders.Edit(h.block(float64(x+1), 1.3, float64(x+2), 1.5)).OneWay = true
	}
	h.Run(20)
	h.walk(2, 60)
	h.wantStanding("after walking in from the side", 2, 0)
	for _, jump := range []struct{ speed, lands float64 }{{5, 0}, {6, 1.5}} {
		h.speed = 0
		h.jump(jump.speed)
		h.Run(90)
		h.wantStanding("after a jump", 2, jump.lands)
	}
	h.walk(2, 60)
	h.DropThrough, h.speed = true, 0
	h.Run(1)
	h.DropThrough = false
	h.Run(60)
	h.wantStanding("after the drop", 4, 0)
}

func heroIsCaughtByARisingPlatform(h *hero) {
	lift := h.block(-1, -2.2, 1, -2, physics.Kinematic(), rig.Moving(0, 9))
	h.Colliders.Edit(lift).OneWay = true
	h.Run(60)
	h.wantStanding("on the lift", 0, 7)
}

func heroRidesAPlatform(h *hero) {
	lift := h.block(-2, -1, 2, 0, physics.Kinematic())
	h.Run(20)
	for _, velocity := range []geom.Vec2{{X: 3}, {Y: 6}, {X: -2, Y: -9}, {}} {
		h.airborne = 0
		for range 15 {
			h.Locals.Edit(lift).Position = h.Position(lift).Add(velocity.Mul(2 * h.Settings.Step()))
			h.Frame(2)
		}
		rig.Want(h.Sim, "the steps spent in the air", h.airborne, 0)
		h.wantStanding("on the platform", h.Position(lift).X, h.Position(lift).Y+0.5)
	}
	h.Velocities.Edit(lift).Linear = geom.V(4, 2)
	h.Run(5)
	h.jump(4)
	h.Run(20)
	h.WantAbove("the height of a jump over the platform", h.at.Y-1.5-h.Position(lift).Y, 0.7)
	h.Run(60)
	h.WantPointNear("the place on it after the jump", h.at.Sub(h.Position(lift)), 0, 1.5, 0.1)
}

func heroRidesATurningPlatform(h *hero) {
	beam := h.Spawn(transform.At(-4, -0.1), physics.Kinematic(), physics.Solid(geom.Box(12, 0.2)))
	h.Run(20)
	h.Velocities.Edit(beam).Angular = 0.5
	h.walk(0, 60)
	ground, _ := h.Ground()
	h.WantNear("how far out it stands", ground.Point.Sub(h.Position(beam)).Rotate(-0.5).X, 4.2, 0.2)
	h.WantPointNear("the ground's normal", ground.Normal, -math.Sin(0.5), math.Cos(0.5), 0.01)
}

func heroRidesAConveyor(h *hero) {
	h.Colliders.Edit(h.Floor()).SurfaceSpeed = 2
	h.Run(20)
	for _, speed := range []float64{0, -2, 1} {
		before := h.at
		h.walk(speed, 60)
		h.WantPoint("a second's way", h.at.Sub(before), 2+speed, 0)
	}
}

func heroIsPushedAndCrushed(h *hero) {
	h.Floor()
	h.block(3, 0, 4, 5)
	h.block(-2, 0, -1, 5, physics.Kinematic(), rig.Moving(2, 0))
	h.Run(60)
	h.WantPointNear("the place before the ram", h.at, 1.3, 1, 0.05)
	rig.Want(h.Sim, "Stuck while there is room", h.Stuck(), false)
	h.Run(48)
	rig.Want(h.Sim, "Stuck against the wall", h.Stuck(), true)
	h.WantPointNear("the place there", h.at, 2.7, 1, 0.05)
}

func heroPassesWhatItIgnores(h *hero) {
	h.Floor()
	h.self, h.Ignore = h.block(-0.3, 0, 0.3, 2, physics.Kinematic()), 2
	h.Under(h.self, transform.At(1, 0), rig.UnitBox())
	h.Colliders.Edit(h.block(2, 0, 3, 2)).Sensor = true
	h.Colliders.Edit(h.block(4, 0, 5, 2)).Layers = 2
	h.Colliders.Edit(h.block(6, 0, 7, 2)).Layers = 3
	h.Run(20)
	h.walk(4, 120)
	h.wantStanding("at the wall that is on two layers", 5.7-moverGap, 0)
}
