package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// car is a chassis on two sprung wheels, each with a motor.
type car struct {
	root, chassis ecs.Entity
	axles         [2]ecs.Entity
}

func spawnCar(w *ecs.World) car {
	m, c := machine{w}, car{root: w.Spawn(ecs.Name("car"), transform.At(-12, roadHeight+1.3))}
	hull := geom.Polygon(geom.V(-1.7, -0.3), geom.V(1.7, -0.3), geom.V(1.7, 0.1), geom.V(0.55, 0.95), geom.V(-0.85, 0.95), geom.V(-1.7, 0.2))
	c.chassis = attach(w, c.root, ecs.Name("chassis"), physics.Body{NeverSleep: true, AngularDamping: 1},
		physics.Collider{Shape: hull, Density: 2.5, Friction: 0.1}, render.Fill(hull, render.Hex(coral)))
	m.paint(c.chassis, transform.At(0, 0), geom.Polygon(geom.V(-0.05, 0.3), geom.V(1.05, 0.3), geom.V(0.45, 0.78), geom.V(-0.05, 0.78)), foam, orderMachine)
	m.paint(c.chassis, transform.At(0, 0), geom.Polygon(geom.V(-1.25, 0.3), geom.V(-0.2, 0.3), geom.V(-0.2, 0.78), geom.V(-0.75, 0.78)), foam, orderMachine)
	m.paint(c.chassis, transform.At(1.65, -0.03), geom.Circle(0.13), bulb, orderMachine)
	tyre := geom.Circle(0.52)
	for i, x := range []float64{-1.1, 1.1} {
		wheel := attach(w, c.root, ecs.Name("wheel"), transform.At(x, -0.5), physics.Dynamic(),
			physics.Collider{Shape: tyre, Density: 5, Friction: 1.5}, render.Fill(tyre, render.Hex(night)).WithOrder(orderMachine))
		m.axle(wheel, 0.28)
		c.axles[i] = attach(w, wheel, ecs.Name("axle"), physics.Joint{
			Type: physics.WheelJoint, A: c.chassis, B: wheel, Spring: physics.Spring{Hz: 5, DampingRatio: 0.7},
		})
	}
	return c
}

// drive runs a car by the keys, or until one is pressed, from end to end of the
// road. A car that has overturned or fallen off is replaced.
func drive(w *ecs.World) schedule.System {
	const wheelSpeed, torque, turnAt, patience = 11, 24, roadReach - 6, 2.0
	placed, joints, keys := ecs.Read[transform.World](w), ecs.Write[physics.Joint](w), ecs.ReadResource[input.State](w).Peek()
	type trip struct {
		car
		throttle, wrecked float64
		manual            bool
	}
	return keeping("joints.drive", trip{car: spawnCar(w), throttle: 1}, func(c *trip, w *ecs.World, run *schedule.Context) {
		pose := geom.Pose{Rotation: math.Pi} // a car that is gone counts as overturned
		if placed.Has(c.chassis) {
			pose = transform.Resolve(w, c.chassis).Pose()
		}
		if c.wrecked += run.Time.Delta; math.Cos(pose.Rotation) > 0.3 && pose.Position.Y > waterLine {
			c.wrecked = 0
		} else if c.wrecked > patience {
			w.Destroy(c.root)
			c.car, c.wrecked = spawnCar(w), 0
		}

		pedal := intentOf(keys, leftHand(), rightHand()).run
		if c.manual = c.manual || pedal != 0; c.manual {
			c.throttle = pedal
		} else if c.throttle*pose.Position.X > turnAt {
			c.throttle = -c.throttle
		}
		motor := physics.Motor{Speed: -c.throttle * wheelSpeed, Max: torque}
		for _, axle := range c.axles {
			if joint, ok := joints.Get(axle); ok && joint.Motor != motor {
				joints.Edit(axle).Motor = motor
			}
		}
	})
}
