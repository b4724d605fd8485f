//go:build chipmunk && cgo

package chipmunk_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestNothingIsPrinted(t *testing.T) {
	const inChild = "TANDEM_CHIPMUNK_CHILD"
	if os.Getenv(inChild) != "" {
		newRig(t, zoo()).run(60)
		return
	}
	// C holds back what goes to a pipe until an exit that Go never makes, unless told not to.
	command := []string{os.Args[0], "-test.run=^TestNothingIsPrinted$"}
	if unbuffer, err := exec.LookPath("stdbuf"); err == nil {
		command = append([]string{unbuffer, "-o0"}, command...)
	}
	child := exec.Command(command[0], command[1:]...)
	child.Env = append(os.Environ(), inChild+"=1")
	if printed, err := child.CombinedOutput(); err != nil || !bytes.HasPrefix(printed, []byte("PASS\n")) {
		t.Errorf("a new process printed %q and ended with %v, want nothing before PASS", printed, err)
	}
}

func TestInspectReturnsEveryFieldThatWasSent(t *testing.T) {
	sent := zoo()
	sent.Impulses = nil
	held := newRig(t, sent).snapshot()
	wanted := driver.Snapshot{World: sent.World, Bodies: sent.CreateBodies, Shapes: sent.CreateShapes, Joints: sent.CreateJoints}
	if !reflect.DeepEqual(held, wanted) {
		t.Errorf("it holds\n%+v\nwant\n%+v", held, wanted)
	}
}

func TestBodiesAccelerateBeforeTheyMove(t *testing.T) {
	batch := row(1)
	batch.CreateShapes = nil
	r := newRig(t, batch)
	r.run(60)
	r.wantNear("the fall in 60 steps", 0.515-r.body(2).Pose.Position.Y, 10*dt*dt*60*61/2, 1e-9)
}

func TestBoxesRestWithinTheirSkins(t *testing.T) {
	batch := row(1)
	batch.CreateBodies[1].Pose.Position.Y = 2
	r := newRig(t, batch)
	r.run(120)
	r.wantNear("the gap", r.body(2).Pose.Position.Y-0.5, 1.5*driver.Skin, 0.002)
}

func TestMaterialsMixByRootAndMaximum(t *testing.T) {
	batch := row(2)
	batch.CreateShapes[0].Material = driver.Material{Friction: 0.8, Restitution: 0.5}
	batch.CreateShapes[1].Material.Friction = 0.2
	batch.CreateBodies[1].Velocity.Linear = geom.V(-5, 0)
	batch.CreateBodies[2].Velocity.Linear = geom.V(0, -4)
	r := newRig(t, batch)
	r.run(1)
	r.wantNear("the bounce off restitutions 0 and 0.5", r.body(3).Velocity.Linear.Y, 2, 0.01)
	r.run(29)
	r.wantNear("the speed after 0.5 s on frictions 0.2 and 0.8", r.body(2).Velocity.Linear.X, -3, 0.01)
}

func TestSleepingPairsBeginAndEndOnce(t *testing.T) {
	batch := row(1)
	batch.CreateBodies[1].Asleep = true
	r := newRig(t, batch)
	var began, ended, moved int
	count := func(steps int) {
		for range steps {
			r.run(1)
			began, ended, moved = began+len(r.out.Began), ended+len(r.out.Ended), moved+len(r.out.Bodies)
		}
	}
	count(10)
	if began != 1 || moved != 0 {
		t.Errorf("a box made asleep had %d begins and %d reports, want 1 and 0", began, moved)
	}
	r.apply(&driver.Batch{Impulses: []driver.Load{{Body: 2, Linear: geom.V(0.1, 0)}}})
	count(90)
	if began != 1 || ended != 0 || moved == 0 || !r.body(2).Asleep {
		t.Errorf("waking and sleeping again gave %d begins, %d ends and %d reports", began, ended, moved)
	}
	r.apply(&driver.Batch{DestroyShapes: []driver.ShapeID{1}})
	if !slices.Equal(r.out.Ended, []driver.Pair{{A: 1, B: 2}}) || r.body(2).Asleep {
		t.Errorf("destroying the ground ended %v, want the sleeper's pair and the sleeper awake", r.out.Ended)
	}
}

func TestCargoSleepsOnAKinematicBodyUntilItMoves(t *testing.T) {
	batch := row(1)
	batch.CreateBodies[0].Type = driver.KinematicBody
	r := newRig(t, batch)
	r.run(60)
	if !r.body(2).Asleep {
		t.Error("the cargo is awake on a platform that stands still")
	}
	creeping := driver.Body{ID: 1, Velocity: driver.Velocity{Linear: geom.V(0.003, 0)}}
	r.apply(&driver.Batch{EditBodies: []driver.BodyEdit{{Changed: driver.FieldVelocity, Body: creeping}}})
	r.run(120)
	r.wantNear("the cargo's x after 2 s at 3 mm/s", r.body(2).Pose.Position.X, 0.006, 1e-4)
}

func TestStiffSpringsAreStable(t *testing.T) {
	for _, kind := range []driver.JointKind{driver.DistanceJoint, driver.WheelJoint, driver.WeldJoint, driver.MouseJoint} {
		batch := row(1)
		batch.CreateShapes = nil
		batch.CreateBodies[1].Pose = geom.Pose{Position: geom.V(0, -2), Rotation: 1}
		batch.CreateJoints = []driver.Joint{{
			ID: 1, B: 2, Kind: kind, Axis: geom.V(0, 1), Length: 1, MaxForce: 1e6, Spring: driver.Spring{Hz: 1000},
		}}
		r := newRig(t, batch)
		r.run(120)
		if b := r.body(2); !b.Asleep || b.Pose.Position.Len() > 1.001 {
			t.Errorf("on a %v spring of 1,000 Hz the body is at %v and moves at %v", kind, b.Pose, b.Velocity)
		}
	}
}

func TestAWeldReportsItsTorqueAtTheAnchor(t *testing.T) {
	for _, hertz := range []float64{0, 20} {
		batch := row(1)
		batch.CreateShapes = nil
		batch.World.NeverSleep = true
		batch.CreateBodies[1].Pose.Position = geom.V(0.5, 0)
		batch.CreateJoints = []driver.Joint{{
			ID: 1, B: 2, Kind: driver.WeldJoint, AnchorB: geom.V(-0.5, 0), Spring: driver.Spring{Hz: hertz, DampingRatio: 1},
		}}
		r := newRig(t, batch)
		r.run(120)
		r.wantNear("the force", r.out.Joints[0].Force.Y, 10, 0.01)
		r.wantNear("the torque", r.out.Joints[0].Torque, 5, 0.01)
	}
}

func TestAPivotWithEnormousLeverageIsSolved(t *testing.T) {
	batch := row(1)
	batch.CreateShapes = nil
	batch.CreateBodies[1].Mass.Inertia = 1e-30
	batch.CreateJoints = []driver.Joint{{ID: 1, B: 2, Kind: driver.RevoluteJoint, AnchorA: geom.V(1, 1.515), AnchorB: geom.V(1, 1)}}
	r := newRig(t, batch)
	r.run(10)
	pose := r.body(2).Pose
	r.wantNear("the gap", pose.Position.Add(geom.V(1, 1).Rotate(pose.Rotation)).Sub(geom.V(1, 1.515)).Len(), 0, 0.2)
}

func TestWorldsOnSeparateGoroutinesGiveTheSameBits(t *testing.T) {
	rigs := []*rig{newRig(t, zoo()), newRig(t, zoo()), newRig(t, zoo())}
	rigs[0].run(600)
	var group sync.WaitGroup
	for _, r := range rigs[1:] {
		group.Go(func() { r.run(600) })
	}
	group.Wait()
	for _, r := range rigs[1:] {
		if !reflect.DeepEqual(r.snapshot(), rigs[0].snapshot()) {
			t.Error("a world that ran beside another differs from one that ran alone")
		}
	}
}

func TestQueriesRunAtOnceAndMayFindManyShapes(t *testing.T) {
	r := newRig(t, row(1000))
	ray := driver.Probe{Bounds: geom.Rect{Min: geom.V(-5, 0.5), Max: geom.V(-5, 0.5)}, Sweep: geom.V(3000, 0)}
	lost := driver.Probe{Bounds: geom.Rect{Min: geom.V(math.NaN(), 0)}, Sweep: geom.V(math.Inf(1), 0)}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			var found driver.Candidates
			for range 20 {
				if err := r.Query([]driver.Probe{lost, ray}, &found); err != nil || len(found.Of(1)) != 1000 {
					t.Errorf("a ray through 1,000 boxes gave %v and %d answers", err, found.Len())
				}
			}
		})
	}
	group.Wait()
}
