package physics_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
)

// crateScene has a sleeper whose collider is on a child, over y = 0.
const crateScene = `{"version": 1, "entities": [{"name": "room", "components": {"Transform": {"position": [5, 0]}}, "children": [
	{"name": "crate", "components": {"Transform": {"position": [0, 0.5]}, "Body": {"asleep": true}},
		"children": [{"components": {"Transform": {}, "Collider": {"shape": {"box": [1, 1]}, "density": 1}}}]}]}]}`

func TestLoadedSleeperWakesOnlyForEditsSinceTheLoad(t *testing.T) {
	load := func(s *rig.Sim) { s.Load([]byte(crateScene)) }
	for name, c := range map[string]struct {
		play  func(s *rig.Sim, floor ecs.Entity)
		wakes bool
	}{
		"no edit":                 {func(s *rig.Sim, _ ecs.Entity) { load(s) }, false},
		"floor destroyed earlier": {func(s *rig.Sim, floor ecs.Entity) { s.Destroy(floor); load(s) }, false},
		"floor destroyed":         {func(s *rig.Sim, floor ecs.Entity) { load(s); s.Destroy(floor) }, true},
		"within one loop":         {func(s *rig.Sim, floor ecs.Entity) { s.Defer(func() { load(s); s.Destroy(floor) }) }, true},
		"room moved":              {func(s *rig.Sim, _ ecs.Entity) { load(s); s.Locals.Edit(s.Find("room")).Position.Y = 9 }, true},
		"gravity turned":          {func(s *rig.Sim, _ ecs.Entity) { load(s); s.Settings.Gravity.Y = 10 }, true},
		"grabbed": {func(s *rig.Sim, _ ecs.Entity) {
			load(s)
			s.Spawn(physics.Joint{Type: physics.MouseJoint, B: s.Find("crate"), Target: geom.V(5, 9)})
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			for _, pushed := range []bool{false, true} {
				s := onBox2D(t)
				floor := s.Floor()
				if pushed {
					s.Run(1)
				}
				c.play(s, floor)
				s.Run(1)
				rig.Want(s, "whether it woke", !s.Bodies.MustGet(s.Find("crate")).Asleep, c.wakes)
			}
		})
	}
}

func TestSleeperLoadedBeforeTheFrameIsMadeFalls(t *testing.T) {
	s := onBox2D(t)
	s.Check(s.Runner.Close())
	floor := s.Floor()
	s.Load([]byte(crateScene)).Destroy(floor)
	s.Reconnect()
	s.Run(30)
	s.WantNear("the height", s.Position(s.Find("crate")).Y, -0.75, 0.1)
}

func TestSleeperOnAnAwakeBodyIsSavedAwakeOnceThatGoes(t *testing.T) {
	s := onBox2D(t)
	s.Floor()
	below := s.Spawn(transform.At(0, 0.5), physics.Dynamic(), rig.UnitBox())
	s.Spawn(ecs.Name("top"), transform.At(0, 1.5), physics.Body{Asleep: true}, rig.UnitBox())
	s.PausedFrame()
	s.Destroy(below)
	s.PausedFrame()
	s = s.Reloaded()
	rig.Want(s, "Asleep", s.Bodies.MustGet(s.Find("top")).Asleep, false)
}

func TestSleeperOnATransientFloorIsSavedAwake(t *testing.T) {
	s := onBox2D(t)
	box, floor := s.SleeperOnFloor()
	s.AddTag(box, "box")
	ecs.Component[scene.Transient](s.World).Add(floor, scene.Transient{})
	s = s.Reloaded()
	rig.Want(s, "Asleep", s.Bodies.MustGet(s.FindTagged("box")[0]).Asleep, false)
}

func TestSavingSendsAndWakesNothing(t *testing.T) {
	var logs [2][]string
	for i := range logs {
		s := onBox2D(t)
		box, floor := s.SleeperOnFloor()
		s.Backend.Logging = true
		s.Locals.Edit(floor).Position.Y--
		if i == 1 {
			s.Save()
		}
		s.Locals.Edit(floor).Position.Y++
		s.Run(2)
		rig.Want(s, "Asleep", s.Bodies.MustGet(box).Asleep, true)
		logs[i] = s.Backend.Log
	}
	onBox2D(t).WantSame("the batches after a save", logs[1], logs[0])
}
