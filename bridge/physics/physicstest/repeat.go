package physicstest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// scripts is how many scripts of random edits every backend is given.
const scripts = 8

func scriptOf(seed uint64) []uint64 {
	random, script := rand.New(rand.NewPCG(seed, 0)), make([]uint64, 400)
	for i := range script {
		script[i] = random.Uint64()
	}
	return script
}

func repeatCases() []testCase {
	cases := []testCase{
		{name: "result ignores mode, archetypes and pacing", run: resultIgnoresModeArchetypesAndPacing},
		{name: "spawns from handlers and destructions from Fixed ignore the frame rate", run: churnIgnoresFrameRate},
	}
	for seed := range uint64(scripts) {
		cases = append(cases, testCase{name: fmt.Sprint("random edits ", seed), run: func(s *rig.Sim) {
			CheckEdits(s.T, s.Create, scriptOf(seed))
		}})
	}
	return cases
}

func resultIgnoresModeArchetypesAndPacing(s *rig.Sim) {
	drop := func(full, named bool, pace int) []string {
		s := s.Twin()
		s.SetFull(full)
		s.Settings.Gravity = geom.V(0, -10)
		s.Spawn(physics.Solid(geom.Box(100, 1)))
		var boxes []ecs.Entity
		for i := range 100 {
			at := transform.At(float64(i%20)*2-20+0.1*float64(i/20), 2+1.5*float64(i/20))
			if s.Can(driver.CapRotation) {
				at.Rotation = float64(i)
			}
			boxes = append(boxes, s.Spawn(at, physics.Dynamic(), rig.UnitBox()))
			if named && i%3 == 0 {
				ecs.Component[ecs.Name](s.World).Add(boxes[i], "third")
			}
		}
		for range 600 / pace {
			s.Frame(pace)
		}
		return describeState(s, boxes)
	}
	plain := drop(false, false, 1)
	s.WantSame("full mode", drop(true, false, 1), plain)
	s.WantSame("other archetypes, three steps a frame", drop(false, true, 3), plain)
}

func churnIgnoresFrameRate(s *rig.Sim) {
	play := func(pace int) []string {
		s := s.Twin()
		s.Backend.Logging = true
		s.Floor()
		var boxes []ecs.Entity
		spawned, steps := 0, 0
		spawn := func() {
			spawned++
			boxes = append(boxes, s.Spawn(transform.At(2*math.Sin(float64(spawned)), 2+float64(spawned%4)), physics.Dynamic(), rig.UnitBox()))
		}
		spawn()
		ecs.Subscribe(s.World, func(_ ecs.Entity, event contact.Event) {
			if event.Kind == contact.KindBegin && len(boxes) < 20 {
				spawn()
			}
		})
		s.Fixed = func() {
			if steps++; steps%3 == 0 && len(boxes) > 12 {
				s.Destroy(boxes[0])
				boxes = boxes[1:]
			}
		}
		for range 480 / pace {
			s.Frame(pace)
		}
		s.WantAbove("the boxes spawned", float64(spawned), 40)
		return append(s.Backend.Log, describeState(s, boxes)...)
	}
	s.WantSame("two steps a frame", play(2), play(1))
}
