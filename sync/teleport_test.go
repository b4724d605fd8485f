package sync_test

import (
	"fmt"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// lift is a kinematic body at the origin, with a plain and a kinematic child at x = 1 and 2.
type lift struct {
	*game
	body, lamp, door ecs.Entity
}

func newLift(t *testing.T, full bool) lift {
	l := lift{game: newGame(t, sync.Config{Physics: box2d.New(), Full: full})}
	l.body = l.w.Spawn(physics.Kinematic())
	l.lamp, l.door = l.w.Spawn(transform.At(1, 0)), l.w.Spawn(transform.At(2, 0), physics.Kinematic())
	l.must(l.w.SetParent(l.lamp, l.body))
	l.must(l.w.SetParent(l.door, l.body))
	l.run(1)
	return l
}

func (l lift) move(x float64, body physics.Body) {
	ecs.Write[transform.Transform](l.w).Edit(l.body).Position.X = x
	*ecs.Write[physics.Body](l.w).Edit(l.body) = body
}

func (l lift) drawn() [3]float64 {
	d := transform.DrawnOf(l.w)
	return [3]float64{d.Affine(l.body).Origin.X, d.Affine(l.lamp).Origin.X, d.Affine(l.door).Origin.X}
}

func TestKinematicTeleportIsDrawnInAFrameWithNoStep(t *testing.T) {
	teleport := physics.Body{Type: physics.KinematicBody, Teleport: true}
	for _, full := range []bool{false, true} {
		for _, phase := range []schedule.Phase{schedule.PrePhysics, schedule.PostPhysics} {
			t.Run(fmt.Sprintf("in %v, full %v", phase, full), func(t *testing.T) {
				l, due := newLift(t, full), true
				var seen [3]float64
				l.on(phase, func(*schedule.Context) {
					if due {
						due = false
						l.move(100, teleport)
					}
				})
				l.must(l.Systems().Add(schedule.Serial("camera", schedule.PostPhysics, func(*ecs.World, *schedule.Context) { seen = l.drawn() })))

				want(t, "steps", l.tick(step/4), 0)
				want(t, "drawn at once", l.drawn(), [3]float64{100, 101, 102})
				if phase == schedule.PrePhysics {
					want(t, "what a camera saw", seen, l.drawn())
				}
				want(t, "steps", l.tick(step), 1)
				want(t, "drawn after a step", l.drawn(), [3]float64{100, 101, 102})

				l.move(101, physics.Kinematic())
				want(t, "steps", l.tick(step/4), 0)
				want(t, "drawn with a target still to reach", l.drawn(), [3]float64{100, 101, 102})
			})
		}
	}
}

func TestKinematicBodyMadeStaticIsDrawnWhereItIsPut(t *testing.T) {
	l := newLift(t, false)
	l.move(100, physics.Static())
	l.tick(step / 4)
	want(t, "drawn", l.drawn()[0], 100)
}

func TestTeleportToTheSamePlaceLeavesLaterTargetsInterpolated(t *testing.T) {
	l := newLift(t, false)
	l.move(0, physics.Body{Type: physics.KinematicBody, Teleport: true})
	l.tick(step / 4)
	l.tick(step)
	l.move(1, physics.Kinematic())
	l.tick(step / 4)
	want(t, "drawn", l.drawn(), [3]float64{0, 1, 2})
}
