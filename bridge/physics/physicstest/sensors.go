package physicstest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func sensorCases() []testCase {
	return []testCase{
		{name: "body enters and leaves unhindered", run: bodyPassesThroughSensor},
		{name: "new sensor starts in its place and at its scale", run: sensorStartsInPlace},
		{name: "new sensor finds a sleeper and leaves it asleep", run: newSensorFindsSleeper},
		{name: "static, kinematic and sensor colliders are noticed", run: sensorNoticesEveryKind},
		{name: "sensor on a body tells the body", run: carriedSensorTellsItsBody},
		{name: "layers choose what is noticed", run: sensorHeedsLayers},
		{name: "every removal ends an overlap once", run: everyRemovalEndsAnOverlap},
		{name: "growing and re-parenting raise nothing", run: rebuiltSensorKeepsOccupant},
		{name: "contact becomes an overlap and back", run: sensorFlagSwapsEvents},
		{name: "fast body does not skip a thin sensor", run: fastBodyTripsThinSensor},
		{name: "body that bounces back within a step trips a sensor at the wall", run: bounceTripsSensorAtWall},
		{name: "fast sensor meets a fast body", run: fastSensorMeetsFastBody},
		{name: "layers and groups decide in a crowd", run: filtersDecideInACrowd},
		{name: "teleport skips what lies between", run: teleportSkipsSensor},
		{name: "turning arm trips only what it sweeps", needs: driver.CapRotation, run: turningArmTripsWhatItSweeps},
		{name: "concave sensor is one overlap", needs: driver.CapPolygons, run: concaveSensorIsOneOverlap},
	}
}

func zone(radius float64) physics.Collider { return physics.Sensor(geom.Circle(radius)) }

func bodyPassesThroughSensor(s *rig.Sim) {
	log := logEvents(s)
	ball := s.Spawn(transform.At(-2.05, 0), physics.Dynamic(), rig.Ball(), rig.Moving(6, 0))
	sensor := s.Spawn(zone(1))
	s.Run(5)
	log.want("5 cm short")
	s.Run(1)
	log.want("5 cm in", entered(sensor, ball))
	s.Run(29)
	log.wantOthers("what is in the sensor", log.Overlapping(sensor), ball)
	log.wantOthers("what the ball is in", log.Overlapping(ball), sensor)
	log.wantOthers("what the ball touches", log.Touching(ball))
	log.want("5 cm before it is out")
	s.Run(1)
	log.want("5 cm past", exited(sensor, ball))
	s.WantPoint("the ball's velocity", s.Velocity(ball), 6, 0)
}

func sensorStartsInPlace(s *rig.Sim) {
	log := logEvents(s)
	s.Spawn(physics.Dynamic(), rig.Ball())
	s.Run(1)
	sensor := s.Spawn(transform.At(0, -100).Scaled(2, 2), zone(1))
	s.Run(3)
	log.want("after a sensor was spawned far away")
	speck := s.Spawn(transform.At(1.5, -100), physics.Solid(geom.Circle(0.01)))
	s.Run(1)
	log.want("with a speck 1.5 from its centre", entered(sensor, speck))
}

func newSensorFindsSleeper(s *rig.Sim) {
	box, _, log := touchingSleeper(s)
	sensor := s.Spawn(transform.At(5, 1), zone(0.5))
	s.Run(1)
	log.want("after a sensor was put on a sleeper", entered(sensor, box))
	s.Locals.Edit(sensor).Position.Y = 3
	s.Run(1)
	log.want("after it was lifted off", exited(sensor, box))
	rig.Want(s, "whether the box sleeps", s.Bodies.MustGet(box).Asleep, s.Can(driver.CapSleep))
}

func sensorNoticesEveryKind(s *rig.Sim) {
	log, sensor := logEvents(s), s.Spawn(zone(2))
	wall := s.Spawn(transform.At(-2, 0), physics.Static(), rig.UnitBox())
	lift := s.Spawn(transform.At(0, 5), physics.Kinematic(), rig.UnitBox())
	other := s.Spawn(transform.At(2, 0), zone(0.25))
	s.Spawn(transform.At(2, 2), rig.UnitBox()) // only its bounds overlap
	s.Run(1)
	log.want("at first", entered(sensor, wall), entered(sensor, other))
	s.Locals.Edit(lift).Position.Y = 1
	s.Frame(4)
	log.want("once the lift is down", entered(sensor, lift))
	log.wantOthers("what is in the sensor", log.Overlapping(sensor), wall, lift, other)
}

func carriedSensorTellsItsBody(s *rig.Sim) {
	log, coin := logEvents(s), s.Spawn(transform.At(3, 0), rig.Ball())
	body := s.Spawn(physics.Dynamic(), rig.Ball())
	feeler := s.Under(body, transform.At(1, 0), zone(1))
	enters, exits, byCoin := heardBy[contact.Enter](s, body), heardBy[contact.Exit](s, body), heardBy[contact.Enter](s, coin)
	s.Run(1)
	log.want("with a sensor over its own body")
	s.Velocities.Set(body, rig.Moving(2, 0))
	s.Run(30)
	log.wantOthers("what the body overlaps", log.Overlapping(body), coin)
	s.Velocities.Set(body, rig.Moving(-2, 0))
	s.Run(30)
	pair := contact.Pair{Collider: feeler, Body: body, Other: coin, OtherBody: coin}
	rig.Want(s, "the body's enter", only(s, "the body", enters).Pair, pair)
	rig.Want(s, "the body's exit", only(s, "the body", exits).Pair, pair)
	rig.Want(s, "the coin's enter", only(s, "the coin", byCoin).Pair, pair.Flip())
}

func sensorHeedsLayers(s *rig.Sim) {
	const ghosts physics.Layers = 2
	picky, sheet := zone(2), rig.Ball()
	picky.Ignore, sheet.Layers = ghosts, ghosts
	log, sensor, ghost := logEvents(s), s.Spawn(picky), s.Spawn(physics.Dynamic(), sheet)
	s.Run(60)
	log.want("with the layer ignored")
	s.Colliders.Edit(sensor).Ignore = 0
	s.Run(1)
	log.want("with the layer heeded", entered(sensor, ghost))
}

func everyRemovalEndsAnOverlap(first *rig.Sim) {
	for _, remove := range removals() {
		for _, steps := range []int{0, 1, 10} {
			for side, name := range []string{"the sensor", "its occupant"} {
				s, when := first.Twin(), fmt.Sprintf("after %s %s %d steps on", remove.name, name, steps)
				log := logEvents(s)
				sensor, ball := s.Spawn(physics.Static(), zone(5)), s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(1, 0))
				s.Run(1 + steps)
				remove.apply(s, []ecs.Entity{sensor, ball}[side])
				if steps == 1 {
					s.PausedFrame()
				} else {
					s.Run(1)
				}
				log.want(when, entered(sensor, ball), exited(sensor, ball))
				log.wantOthers("what is in the sensor "+when, log.Overlapping(sensor))
				s.Run(3)
				log.want("some steps " + when)
			}
		}
	}
}

func rebuiltSensorKeepsOccupant(s *rig.Sim) {
	log, sensor := logEvents(s), s.Spawn(zone(5))
	body := s.Spawn(transform.At(1, 0), physics.Dynamic())
	ball := s.Under(body, transform.At(1, 0), rig.Ball())
	s.Run(1)
	log.want("at first", entered(sensor, ball))
	s.Colliders.Edit(sensor).Shape = geom.Circle(6)
	s.Run(1)
	s.Check(transform.Reparent(s.World, body, s.Spawn(transform.At(7, 7))))
	s.Run(1)
	s.Check(transform.Reparent(s.World, ball, s.Spawn(transform.At(-7, 7), physics.Kinematic())))
	s.PausedFrame()
	s.Run(1)
	s.Reconnect()
	s.Run(3)
	log.want("after growing, re-parenting and a new backend")
	log.wantOthers("what is in the sensor", log.Overlapping(sensor), ball)
}

func sensorFlagSwapsEvents(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	s.Colliders.Edit(box).Sensor = true
	s.Run(6)
	log.want("as a box turned sensor sinks in", ended(floor, box), entered(box, floor))
	s.Colliders.Edit(box).Sensor = false
	s.Run(2)
	log.want("once it is solid again", exited(box, floor), began(floor, box))
}

func fastBodyTripsThinSensor(s *rig.Sim) {
	log, wire := logEvents(s), physics.Sensor(geom.Box(0.02, 1))
	hit := s.Spawn(transform.At(4, 0), wire)
	s.Spawn(transform.At(4.2, 0.6), wire)
	pellet := s.Spawn(physics.Dynamic(), physics.Solid(geom.Circle(0.05)), rig.Moving(90, 0))
	s.Run(2)
	log.want("a metre short")
	s.Run(1)
	log.want("in the step that crosses it", entered(hit, pellet), exited(hit, pellet))
	s.Run(3)
	log.want("afterwards")
}

func bounceTripsSensorAtWall(first *rig.Sim) {
	for i := range 20 {
		s, rubber := first.Twin(), physics.Solid(geom.Circle(0.1))
		rubber.Restitution = 1
		log := logEvents(s)
		s.Spawn(transform.At(7, 0), physics.Solid(geom.Box(4, 9)))
		wire := s.Spawn(transform.At(4.94, 0), physics.Sensor(geom.Box(0.1, 4)))
		ball := s.Spawn(transform.At(3+float64(i)/40, 0), physics.Dynamic(), rubber, rig.Moving(30, 0))
		s.Run(12)
		var got []contact.Kind
		for _, event := range log.take() {
			if event.Collider == wire && event.Other == ball {
				got = append(got, event.Kind)
			}
		}
		// An engine without continuous collision may take the ball beyond the sensor and back.
		if len(got) < 2 || len(got)%2 != 0 || s.Can(driver.CapBullets) && len(got) != 2 {
			s.T.Fatalf("from start %d the sensor's events are %v, want an enter and an exit", i, got)
		}
	}
}

func fastSensorMeetsFastBody(first *rig.Sim) {
	for i := range 50 {
		s, lead := first.Twin(), 2+float64(i)/50
		log, way := logEvents(s), geom.V(1, 0).Rotate(math.Pi/2+float64(i%3))
		pellet := physics.Solid(geom.Circle(0.1))
		pellet.Sensor = i%2 == 0
		sensor := s.Spawn(transform.At(-lead, 0), physics.Kinematic(), zone(0.1), rig.Moving(60, 0))
		body := s.Spawn(transform.At(-lead*way.X, -lead*way.Y), physics.Kinematic(), pellet, rig.Moving(60*way.X, 60*way.Y))
		s.Spawn(transform.At(0, -lead-0.5), physics.Kinematic(), physics.Solid(geom.Circle(0.1)), rig.Moving(0, 60)) // comes too late
		s.Run(5)
		got := slices.DeleteFunc(log.take(), func(e contact.Event) bool { return e.Collider != sensor })
		if len(got) != 2 || got[0].Other != body || got[1].Other != body {
			s.T.Fatalf("from start %d the sensor's events are %v, want an enter and an exit of %v", i, got, body)
		}
	}
}

// A backend may skip whole groups of shapes by their filters, and must not skip too many.
func filtersDecideInACrowd(s *rig.Sim) {
	random, log := rand.New(rand.NewPCG(1, 2)), logEvents(s)
	var crowd []ecs.Entity
	for i := range 120 {
		c := physics.Solid(geom.Circle(0.6))
		c.Sensor, c.Group = i%3 == 0, random.Int32N(5)-2
		c.Layers, c.Ignore = 1<<(15*random.IntN(3)), []physics.Layers{0, 1, 1 << 15, ^physics.Layers(1 << 30), physics.AllLayers}[random.IntN(5)]
		crowd = append(crowd, s.Spawn(transform.At(float64(i%12), float64(i/12)), physics.Static(), c))
		s.Run(i % 2) // so that old sensors are found by new solids too
	}
	filterOf := func(c physics.Collider) driver.Filter {
		return driver.Filter{Layers: uint32(c.Layers), Mask: uint32(^c.Ignore), Group: c.Group}
	}
	for _, e := range crowd {
		own := s.Colliders.MustGet(e)
		wanted := slices.DeleteFunc(slices.Clone(crowd), func(other ecs.Entity) bool {
			c := s.Colliders.MustGet(other)
			return s.Position(e).Sub(s.Position(other)).Len() != 1 || !own.Sensor && !c.Sensor || !filterOf(own).Collides(filterOf(c))
		})
		log.wantOthers(fmt.Sprintf("what %v overlaps", e), log.Overlapping(e), wanted...)
	}
}

func teleportSkipsSensor(s *rig.Sim) {
	log := logEvents(s)
	s.Spawn(zone(1))
	goal := s.Spawn(transform.At(10, 0), zone(1))
	ball := s.Spawn(transform.At(-10, 0), physics.Dynamic(), rig.Ball(), rig.Moving(1, 0))
	s.Run(2)
	s.Locals.Edit(ball).Position.X = 10
	s.PausedFrame()
	log.want("while paused")
	s.Run(1)
	log.want("after a teleport over one sensor into another", entered(goal, ball))
}

func turningArmTripsWhatItSweeps(s *rig.Sim) {
	at := func(radius, angle float64) transform.Transform {
		return transform.At(radius*math.Cos(angle), radius*math.Sin(angle))
	}
	log, swept := logEvents(s), s.Spawn(at(3, 0.25), zone(0.1))
	s.Spawn(at(1, -0.3), zone(0.1))
	s.Spawn(at(4.2, 0.25), zone(0.1))
	hub := s.Spawn(physics.Kinematic(), physics.Velocity{Angular: 30})
	arm := s.Under(hub, transform.At(2, 0), physics.Solid(geom.Box(4, 0.1)))
	s.Run(2)
	log.want("after two steps of half a radian", entered(swept, arm), exited(swept, arm))

	s = s.Twin()
	log, swept = logEvents(s), s.Spawn(transform.At(19.9, 0), zone(0.05)) // beyond its bounds before and after
	s.Run(1)
	hub = s.Spawn(transform.At(0, 0).Turned(-0.25), physics.Kinematic(), physics.Velocity{Angular: 30})
	arm = s.Under(hub, transform.At(10, 0), physics.Solid(geom.Box(20, 0.1)))
	s.Run(1)
	log.want("after the tip has swung by", entered(swept, arm), exited(swept, arm))
}

func concaveSensorIsOneOverlap(s *rig.Sim) {
	ell := geom.Polygon(geom.V(0, 0), geom.V(6, 0), geom.V(6, 6), geom.V(4, 6), geom.V(4, 2), geom.V(0, 2))
	log, sensor := logEvents(s), s.Spawn(physics.Sensor(ell))
	s.Spawn(transform.At(2.5, 3.5), rig.Ball()) // in the hollow
	ball := s.Spawn(transform.At(1, 1), physics.Dynamic(), rig.Ball(), rig.Moving(4, 0))
	s.Run(60)
	s.Velocities.Set(ball, rig.Moving(0, 4))
	s.Run(60)
	log.want("after both legs", entered(sensor, ball))
	s.Run(60)
	log.want("past the end", exited(sensor, ball))
}
