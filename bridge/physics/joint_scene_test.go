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

func TestJointLoadsFromASceneFile(t *testing.T) {
	s := onBox2D(t)
	s.Load([]byte(`{"version": 1, "physics": {"gravity": [0, -10]}, "entities": [
		{"id": "beam", "components": {"Transform": {"position": [0, 9]}, "Body": {"type": "static"}}},
		{"id": "lamp", "name": "lamp", "components": {
			"Transform": {"position": [2, 8]}, "Body": {}, "Collider": {"shape": {"circle": 0.3}}, "ConstantForce": {"force": [0.1, 0]}}},
		{"components": {"Joint": {"type": "revolute", "a": "beam", "b": "lamp", "anchorA": [0, -1], "anchorB": [-2, 0]}}}]}`))
	s.Run(45)
	lamp := s.Position(s.Find("lamp"))
	s.WantNear("the distance from the pivot", lamp.Sub(geom.V(0, 8)).Len(), 2, 0.01)
	s.WantNear("the height near the bottom of the swing", lamp.Y, 6.1, 0.1)
}

func TestWhatAJointMeasuredIsSaved(t *testing.T) {
	s := onBox2D(t)
	ball, spring := ballAt(s, 3, 4), physics.Spring{Hz: 2, DampingRatio: 1}
	s.AddTag(ball, "ball")
	twisted := s.Spawn(ecs.Name("twisted"), transform.At(9, 0), physics.Dynamic(), rig.Ball())
	s.Spawn(physics.Joint{Type: physics.DistanceJoint, B: ball, Spring: spring})
	s.Spawn(physics.Joint{Type: physics.WeldJoint, B: twisted, Spring: spring})
	s.Run(1)
	s.Locals.Edit(ball).Position, s.Locals.Edit(twisted).Rotation = geom.V(6, 8), 1

	s = s.Reloaded()
	s.Run(120)
	s.WantPointNear("the ball", s.Position(s.FindTagged("ball")[0]), 3, 4, rig.Resting)
	s.WantNear("the weld's angle", s.Locals.MustGet(s.Find("twisted")).Rotation, 0, rig.Resting)
}

func TestSavedJointStaysGoneWithItsBody(t *testing.T) {
	s := onBox2D(t)
	left, middle, right := ballAt(s, 0, 0), ballAt(s, 2, 0), ballAt(s, 4, 0)
	s.Spawn(physics.Joint{A: left, B: middle})
	s.Spawn(physics.Joint{A: middle, B: right})
	s.Run(1)
	s.Destroy(middle)

	s = s.Reloaded()
	s.Run(1)
	rig.Want(s, "the joints held", len(s.Snapshot().Joints), 0)
}

func TestAJointToATransientBodyIsNotLoadedTiedToTheWorld(t *testing.T) {
	s := onBox2D(t)
	left, middle, right := ballAt(s, 0, 0), ballAt(s, 2, 0), ballAt(s, 4, 0)
	s.Spawn(physics.Joint{A: left, B: middle})
	s.Spawn(physics.Joint{A: middle, B: right})
	s.Check(s.SetParent(middle, s.Spawn(scene.Transient{})))
	s.Run(1)

	s = s.Reloaded()
	s.Run(1)
	rig.Want(s, "the joints held", len(s.Snapshot().Joints), 0)
}
