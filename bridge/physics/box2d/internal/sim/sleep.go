package sim

import (
	"math"

	b2 "github.com/ByteArena/box2d"
)

func (b *Body) fallAsleep() {
	b.awake = false
	b.Native.SetAwake(false)
	b.hold()
}

// timeRest counts how long a body has been at rest. A large one that turns slowly is not: its rim moves.
func (b *Body) timeRest(dt float64) {
	const slow = b2.B2_linearSleepTolerance
	native := &b.Native
	velocity, spin := vec(native.M_linearVelocity), math.Abs(native.M_angularVelocity)
	if b.has(b2.B2Body_Flags.E_autoSleepFlag) && velocity.Dot(velocity) <= slow*slow &&
		spin <= b2.B2_angularSleepTolerance && spin*b.extent() <= slow {
		native.M_sleepTime += dt
	} else {
		native.M_sleepTime = 0
	}
}

// extent returns how far the body reaches from its centre of mass along either axis.
func (b *Body) extent() (most float64) {
	center := b.Native.M_sweep.C
	for f := b.fixtures; f != nil; f = f.next {
		low, high := f.box.LowerBound, f.box.UpperBound
		most = max(most, center.X-low.X, center.Y-low.Y, high.X-center.X, high.Y-center.Y)
	}
	return most
}

// sleep puts to sleep each island whose positions are solved, whose motors stand still, and
// whose bodies have all been at rest for long enough.
func (d *dynamics) sleep() {
	if !d.Native.M_allowSleep {
		return
	}
	bodies, island, restless := d.awake.bodies.members, d.islands.of, d.islands.unsolved
	for _, m := range d.awake.joints.members {
		if j := m.item; j.drives() {
			j.a.Native.M_sleepTime, j.b.Native.M_sleepTime = 0, 0
		}
	}
	for slot, m := range bodies {
		if m.item.Native.M_sleepTime < b2.B2_timeToSleep {
			restless.Mark(island[slot])
		}
	}
	for slot, m := range bodies {
		if !restless[island[slot]].Load() {
			m.item.fallAsleep()
		}
	}
}
