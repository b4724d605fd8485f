package physicstest

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func contactCases() []testCase {
	return []testCase{
		{name: "bounce reports its point, speed and impulse", run: bounceReportsItsImpact},
		{name: "two free bodies share an impact by their masses", run: impactFollowsReducedMass},
		{name: "each side and each body hears from its own view", run: eachSideHearsItsOwnView},
		{name: "one long frame reports what short ones do", run: longFrameReportsTheSame},
		{name: "concave collider is one contact", needs: driver.CapPolygons, run: concaveColliderIsOneContact},
		{name: "sliding along a chain is one contact", needs: driver.CapSegments, run: chainIsOneContact},
		{name: "end names the destroyed and not its successors", run: endNamesTheDestroyed},
		{name: "every removal ends a contact once", run: everyRemovalEndsAContact},
		{name: "masked floor lets a sleeper fall", run: maskedFloorDropsSleeper},
		{name: "filter restored while paused begins anew", run: restoredFilterBeginsAnew},
		{name: "handler may destroy its bullet", run: handlerDestroysItsBullet},
		{name: "rebuilt shapes keep their contacts", run: rebuiltShapesKeepContacts},
		{name: "contact ends when neither body is dynamic", run: contactNeedsADynamicBody},
		{name: "collider takes its contact to a new body", run: contactChangesHands},
		{name: "what passes through a one-way collider does not touch it", needs: driver.CapOneWay, run: passingThroughEndsContact},
		{name: "rebuilt backend keeps contacts", run: rebuiltBackendKeepsContacts},
	}
}

// bouncer returns a wall whose face is at x = 1, and a ball heading for it at 10 m/s.
func bouncer(s *rig.Sim, restitution float64) (wall, ball ecs.Entity) {
	rubber := rig.Ball()
	rubber.Restitution = restitution
	wall = s.Spawn(transform.At(2, 0), physics.Static(), physics.Solid(geom.Box(2, 10)))
	return wall, s.Spawn(physics.Dynamic(), rubber, rig.Moving(10, 0))
}

// touchingSleeper returns a box at rest on a floor, and a log that has read their begin.
func touchingSleeper(s *rig.Sim) (box, floor ecs.Entity, log eventLog) {
	s.T.Helper()
	log = logEvents(s)
	box, floor = s.SleeperOnFloor()
	log.want("once a box has settled", began(floor, box))
	return box, floor, log
}

func bounceReportsItsImpact(first *rig.Sim) {
	for _, restitution := range []float64{0.25, 0.5, 1} {
		s := first.Twin()
		log := logEvents(s)
		wall, ball := bouncer(s, restitution)
		s.Run(30)
		hit := log.want("after a bounce", began(wall, ball), ended(wall, ball))[0]
		impulse := s.Mass(ball).Total * (1 + restitution) * 10
		s.WantNear("the closing speed", hit.Speed, 10, 0.01)
		s.WantNear(fmt.Sprint("the impulse at restitution ", restitution), hit.Impulse, impulse, impulse/100)
		s.WantPoint("the normal that the wall sees", hit.Normal, 1, 0)
		s.WantPointNear("the point, give or take a step's travel", hit.Point, 1, 0, 10*s.Settings.Step())
	}
}

func impactFollowsReducedMass(s *rig.Sim) {
	log, rubber := logEvents(s), rig.Ball()
	rubber.Restitution = 0.5
	light, heavy := physics.Dynamic(), physics.Dynamic()
	light.Mass, heavy.Mass = 1, 3
	a := s.Spawn(transform.At(-1, 0), light, rubber, rig.Moving(3, 0))
	b := s.Spawn(transform.At(1, 0), heavy, rubber, rig.Moving(-1, 0))
	s.Run(60)
	hit := log.want("after a collision", began(a, b), ended(a, b))[0]
	s.WantNear("the closing speed", hit.Speed, 4, 0.01)
	s.WantNear("the impulse", hit.Impulse, 1.5*4*(1*3)/(1+3), 0.05)
}

func eachSideHearsItsOwnView(s *rig.Sim) {
	log, floor := logEvents(s), s.Floor()
	body := s.Spawn(transform.At(0, 2), physics.Dynamic())
	foot := s.Under(body, transform.At(0, -1), rig.UnitBox())
	byFloor, byFoot, byBody := heardBy[contact.Begin](s, floor), heardBy[contact.Begin](s, foot), heardBy[contact.Begin](s, body)
	floorEnds, bodyEnds := heardBy[contact.End](s, floor), heardBy[contact.End](s, body)
	s.Run(60)

	pair, landing := contact.Pair{Collider: foot, Body: body, Other: floor, OtherBody: floor}, only(s, "the foot", byFoot)
	rig.Want(s, "the foot's pair", landing.Pair, pair)
	s.WantPointNear("the foot's normal", landing.Normal, 0, 1, 0.01)
	rig.Want(s, "the body's begin", only(s, "the body", byBody), landing)
	landing.Pair, landing.Normal = pair.Flip(), landing.Normal.Neg()
	rig.Want(s, "the floor's begin", only(s, "the floor", byFloor), landing)
	log.wantOthers("what the body touches", log.Touching(body), floor)
	log.wantOthers("what the foot touches", log.Touching(foot), floor)
	log.wantOthers("what the floor touches", log.Touching(floor), foot)

	s.Destroy(foot)
	s.Run(1)
	rig.Want(s, "the body's end", only(s, "the body", bodyEnds).Pair, pair)
	rig.Want(s, "the floor's end", only(s, "the floor", floorEnds).Pair, pair.Flip())
	log.wantOthers("what the body touches without its foot", log.Touching(body))
}

func longFrameReportsTheSame(s *rig.Sim) {
	short := s.Twin()
	log, shortLog := logEvents(s), logEvents(short)
	wall, ball := bouncer(s, 1)
	bouncer(short, 1)
	s.Frame(8)
	short.Run(8)
	events := log.want("after one frame of 8 steps", began(wall, ball), ended(wall, ball))
	rig.Want(s, "what 8 frames of one step report", fmt.Sprint(shortLog.take()), fmt.Sprint(events))
	s.Frame(0)
	log.want("after a frame with no step")
}

func concaveColliderIsOneContact(s *rig.Sim) {
	log, floor := logEvents(s), s.Floor()
	s.Settings.Gravity = geom.Vec2{}
	arch := geom.Polygon(geom.V(-2, 0), geom.V(-1, 0), geom.V(-1, 1), geom.V(1, 1), geom.V(1, 0), geom.V(2, 0), geom.V(2, 2), geom.V(-2, 2))
	body := s.Spawn(transform.At(0, 0.2), physics.Dynamic(), physics.Solid(arch), rig.Moving(0, -0.9))
	s.Run(10)
	s.Settings.Gravity = geom.V(0, -10)
	s.Run(60)
	log.want("once an arch stands on both legs", began(floor, body))
	s.Velocities.Set(body, rig.Moving(0, 5))
	s.Run(10)
	log.want("after it jumped", ended(floor, body))
}

func chainIsOneContact(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	var points []geom.Vec2
	for x := range 12 {
		points = append(points, geom.V(float64(x), 0))
	}
	ice := rig.Ball()
	ice.Friction = 0
	log, ground := logEvents(s), s.Spawn(physics.Solid(geom.Chain(points...)))
	ball := s.Spawn(transform.At(0.5, 0.5), physics.Dynamic(), ice, rig.Moving(5, 0))
	s.Run(120)
	log.want("after ten links", began(ground, ball))
	s.Run(60)
	log.want("past the last link", ended(ground, ball))
}

func endNamesTheDestroyed(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	s.Destroy(box)
	s.Destroy(box)
	high := s.Spawn(transform.At(0, 9), physics.Dynamic(), rig.UnitBox())
	standIn := s.Spawn(transform.At(5, 0.49), physics.Dynamic(), rig.UnitBox())
	log.wantOthers("what the floor touches before the step", log.Touching(floor))
	log.wantOthers("what a newcomer touches before the step", log.Touching(high))
	s.Run(2)
	end := log.want("after a box was replaced", ended(floor, box), began(floor, standIn))[0]
	rig.Want(s, "the body that the end names", end.OtherBody, box)
	log.wantOthers("what the floor touches", log.Touching(floor), standIn)
	log.wantOthers("what the falling newcomer touches", log.Touching(high))
}

func everyRemovalEndsAContact(first *rig.Sim) {
	for _, remove := range removals() {
		for _, paused := range []bool{false, true} {
			s, when := first.Twin(), fmt.Sprintf("after %s a box (paused: %v)", remove.name, paused)
			box, floor, log := touchingSleeper(s)
			remove.apply(s, box)
			if paused {
				s.PausedFrame()
			} else {
				s.Run(1)
			}
			log.want(when, ended(floor, box))
			log.wantOthers("what the floor touches "+when, log.Touching(floor))
			s.PausedFrame()
			s.Run(5)
			log.want("some steps " + when)
		}
	}
}

func maskedFloorDropsSleeper(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	s.Colliders.Edit(floor).Ignore = physics.DefaultLayer
	s.Run(2)
	log.want("two steps after the floor was masked out", ended(floor, box))
	s.Run(28)
	log.want("as the box falls")
	s.WantNear("the box's height after half a second", s.Position(box).Y, 0.5-1.25, 0.1)
}

func restoredFilterBeginsAnew(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	s.Colliders.Edit(box).Ignore = physics.AllLayers
	s.PausedFrame()
	s.Colliders.Edit(box).Ignore = 0
	s.PausedFrame()
	log.want("while paused", ended(floor, box))
	s.Run(5)
	hit := log.want("after resuming", began(floor, box))[0]
	s.WantPointNear("the normal that the floor sees", hit.Normal, 0, -1, 0.01)
}

func handlerDestroysItsBullet(s *rig.Sim) {
	log := logEvents(s)
	upper := s.Spawn(transform.At(2, 0.6), physics.Static(), rig.UnitBox())
	lower := s.Spawn(transform.At(2, -0.6), physics.Static(), rig.UnitBox())
	bullet := s.Spawn(transform.At(1.01, 0), physics.Dynamic(), rig.UnitBox(), rig.Moving(1, 0))
	handled := 0
	ecs.SubscribeTo(s.World, bullet, func(contact.Begin) {
		handled++
		s.Destroy(bullet)
		for i := range 3 {
			s.Spawn(transform.At(-5, float64(2*i)), physics.Dynamic(), rig.Ball())
		}
	})
	s.Run(1)
	log.want("in the step of the hit", began(upper, bullet), began(lower, bullet))
	s.Run(3)
	log.want("after it", ended(upper, bullet), ended(lower, bullet))
	rig.Want(s, "the number of handler calls", handled, 1)
	s.WantHeld(5, 5)
}

func rebuiltShapesKeepContacts(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	quiet := func(after string) {
		s.T.Helper()
		s.PausedFrame()
		s.Run(60)
		log.want("after " + after)
		log.wantOthers("what the floor touches after "+after, log.Touching(floor), box)
	}
	s.Colliders.Edit(box).Shape = geom.Box(2, 1)
	quiet("widening the box")
	s.Colliders.Edit(box).Shape = geom.Box(2, 0.97)
	quiet("shaving the box")
	s.Locals.Edit(floor).Scale = geom.V(2, 1)
	quiet("stretching the floor")
	s.Check(transform.Reparent(s.World, box, s.Spawn(transform.At(3, 4))))
	quiet("re-parenting the box in place")
	s.Bodies.Edit(floor).Type = physics.KinematicBody
	quiet("making the floor kinematic")
	s.Bodies.Remove(floor)
	quiet("taking the floor's Body away")

	s.Colliders.SetEnabled(box, false)
	s.Flush(box)
	s.Colliders.SetEnabled(box, true)
	quiet("disabling and enabling the box between two steps")
}

func contactNeedsADynamicBody(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	s.Bodies.Edit(box).Type = physics.StaticBody
	s.PausedFrame()
	log.want("once the box is static", ended(floor, box))
	s.Run(5)
	s.Bodies.Edit(box).Type = physics.DynamicBody
	s.Run(5)
	log.want("once it is dynamic again", began(floor, box))
}

func contactChangesHands(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	first, second := s.Spawn(transform.At(1, 1), physics.Static()), s.Spawn(transform.At(2, 2), physics.Kinematic())
	firstBegins, firstEnds := heardBy[contact.Begin](s, first), heardBy[contact.End](s, first)
	secondBegins, boxEnds := heardBy[contact.Begin](s, second), heardBy[contact.End](s, box)
	s.Bodies.Remove(floor)
	for _, owner := range []ecs.Entity{first, second} {
		s.Check(transform.Reparent(s.World, floor, owner))
		s.Run(5)
	}
	log.want("after the floor changed hands twice")
	rig.Want(s, "the number of ends that the box heard", len(*boxEnds), 0)
	rig.Want(s, "the first owner's end", only(s, "the first owner", firstEnds).Pair, only(s, "the first owner", firstBegins).Pair)
	rig.Want(s, "the second owner's begin", only(s, "the second owner", secondBegins).Pair,
		contact.Pair{Collider: floor, Body: second, Other: box, OtherBody: box})
	log.wantOthers("what the first owner touches", log.Touching(first))
	log.wantOthers("what the second owner touches", log.Touching(second), box)
}

func passingThroughEndsContact(first *rig.Sim) {
	for _, newBackend := range []bool{false, true} {
		s := first.Twin()
		log, block := logEvents(s), s.Spawn(physics.Solid(geom.Box(4, 4)))
		box := s.Spawn(transform.At(1.8, 0), physics.Dynamic(), rig.UnitBox())
		s.Run(1)
		log.want("with a box stuck in a block's side", began(block, box))
		if newBackend {
			s.Reconnect()
		}
		edited := s.Colliders.Edit(block)
		edited.Shape, edited.OneWay = geom.Box(6, 6), true
		s.Run(2)
		log.want("once the block is larger and one-way", ended(block, box))
	}
}

func rebuiltBackendKeepsContacts(s *rig.Sim) {
	box, floor, log := touchingSleeper(s)
	s.Backend.AfterStep = func(*driver.Results) error {
		s.Backend.AfterStep = nil
		return errors.New("the solver gave up")
	}
	s.Run(60)
	s.WantReport(1, "was rebuilt")
	log.want("after a failure")

	s.Reconnect()
	s.PausedFrame()
	s.Run(60)
	log.want("under a new backend")
	log.wantOthers("what the box touches", log.Touching(box), floor)

	s.Velocities.Set(box, rig.Moving(0, 5))
	s.Run(10)
	log.want("after the box jumped", ended(floor, box))
}
