package physics

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// jointSlack is how far, in radians, a joint may give or lag.
const jointSlack = 0.5

// lostTurns returns the whole turns by which a joint on a kinematic body is out, if it is right but for those.
// A load or a teleport gives that body its Transform's angle, which has not counted them. A is nil for the world.
func lostTurns(j *driver.Joint, a, b *bodyRecord) float64 {
	if a == nil || a.Type != driver.KinematicBody && b.Type != driver.KinematicBody {
		return 0
	}
	lower, upper := -jointSlack, jointSlack
	if j.Kind == driver.RevoluteJoint {
		lower, upper = lower+j.Limit.Lower, upper+j.Limit.Upper
	}
	angle := b.Pose.Rotation - a.Pose.Rotation - j.Angle
	turns := 2 * math.Pi * math.Round((angle-(lower+upper)/2)/(2*math.Pi))
	if fits := func(x float64) bool { return lower <= x && x <= upper }; fits(angle) || !fits(angle-turns) {
		return 0
	}
	return turns
}

// unrecoverableTurns returns the whole turns by which the Transforms of a joint's bodies put it out, if
// lostTurns cannot find them again: neither body is kinematic any more, or its limits fit more than one.
func (m *jointMirror) unrecoverableTurns(r *jointRecord) float64 {
	if r.Kind == driver.RevoluteJoint && !r.Limit.Enabled || r.synced.Type.hasLength() || r.Kind == driver.WheelJoint || r.Kind == driver.MouseJoint {
		return 0 // it holds no angle
	}
	m.hierarchy.forget()
	steered := false
	hidden := func(id driver.BodyID) float64 {
		body := m.bodies.Peek(id)
		now, ok := m.restInputOf(body.entity)
		if steered = steered || ok && now.kind == KinematicBody; !ok || body.Type != driver.KinematicBody {
			now.pose = body.synced.pose
		}
		return body.nearest(now.pose).Rotation - now.pose.Rotation
	}
	turns := r.turns + hidden(r.A) - hidden(r.B)
	if steered && (r.Kind != driver.RevoluteJoint || r.Limit.Upper-r.Limit.Lower+2*jointSlack < 2*math.Pi) {
		return 0
	}
	return turns
}
