package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/supervisor"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A chain of pinned joints can diverge: each correction overshoots, and after many
// steps the links are kilometres apart. Long before any pose is out of range, the
// sign is a gap between two anchors that leaps, and is far wider than any that the
// game itself has lately opened by a teleport or an edit.
const (
	leapLimit = 5   // metres in one step
	tornGap   = 50  // metres
	overshoot = 4   // how many times the game's own gap a chain may swing through
	gapMemory = 120 // steps for which the game's own gap is remembered
)

// openedGap is the widest gap that the game has lately left for the solver to close.
type openedGap struct {
	width float64
	until uint64 // the last step that it counts for
}

func (g *openedGap) widthAt(step uint64) float64 {
	if step > g.until {
		return 0
	}
	return g.width
}

func pinsAnchors(j *driver.Joint) bool {
	return j.Kind == driver.WeldJoint || j.Kind == driver.RevoluteJoint
}

func gapOf(j *driver.Joint, a, b geom.Pose) float64 {
	return b.Apply(j.AnchorB).Sub(a.Apply(j.AnchorA)).Len()
}

// noteGap is told what is about to replace the backend's record of r.
func (m *jointMirror) noteGap(r *jointRecord, to *driver.Joint) {
	first, second, opened := m.bodies.Peek(to.A), m.bodies.Peek(to.B), &m.opened
	same := r.inBackend && to.AnchorA == r.AnchorA && to.AnchorB == r.AnchorB
	if !pinsAnchors(to) || same && first.placedAt != m.step && second.placedAt != m.step {
		return
	}
	if gap := gapOf(to, first.synced.pose, second.synced.pose); gap >= opened.widthAt(m.step) {
		*opened = openedGap{gap, m.step + gapMemory}
	}
}

// torn returns the dynamic bodies of the joints that a step has torn apart.
func (m *jointMirror) torn(results *driver.Results) (faults []supervisor.Fault) {
	if !m.anyLeap(results) {
		return nil
	}
	rows := m.bodies
	after := m.poses[:0]
	for id := range rows.End() {
		after = append(after, rows.Peek(id).Pose)
	}
	m.poses = after
	for _, state := range results.Bodies {
		after[state.ID] = state.Pose
	}
	limit := tornGap + overshoot*m.opened.widthAt(m.step)
	for _, state := range results.Joints {
		j := m.Peek(state.ID)
		if !pinsAnchors(&j.Joint) || state.Broken {
			continue
		}
		gap := gapOf(&j.Joint, after[j.A], after[j.B])
		if gap <= limit || gap-gapOf(&j.Joint, rows.Peek(j.A).Pose, rows.Peek(j.B).Pose) <= leapLimit {
			continue
		}
		for _, id := range [...]driver.BodyID{j.A, j.B} {
			if r := rows.Peek(id); r.valid && r.Type == driver.DynamicBody {
				cause := fmt.Errorf("the solver tore its joint, %s, %.0f m apart", m.world.Describe(j.entity), gap)
				faults = append(faults, supervisor.Fault{Body: id, Cause: cause})
			}
		}
	}
	return faults
}

// anyLeap reports whether a joined body has turned or moved suspiciously far in the step.
func (m *jointMirror) anyLeap(results *driver.Results) bool {
	if len(results.Joints) == 0 {
		return false
	}
	for i := range results.Bodies {
		state := &results.Bodies[i]
		r := m.bodies.Peek(state.ID)
		move, turn := state.Pose.Position.Sub(r.Pose.Position), state.Pose.Rotation-r.Pose.Rotation
		if move.Dot(move)+turn*turn > leapLimit*leapLimit && m.byEntity.Has(r.entity) {
			return true
		}
	}
	return false
}
