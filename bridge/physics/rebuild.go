package physics

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// recoverFrom rebuilds a backend that has returned an error, and reports that.
func (b *Bridge) recoverFrom(cause error, dt float64) error {
	if err := b.rebuild(dt); err != nil {
		return err
	}
	b.world.Report(fmt.Errorf("physics: the %s backend failed and was rebuilt: %w", b.info.Name, cause))
	return nil
}

// rebuild fills the backend afresh with the last good state, and steps it by dt
// unless that is 0. It sets aside the bodies and joints that keep this from succeeding.
// After an error the backend is lost: the world stands still until a rebuild succeeds.
func (b *Bridge) rebuild(dt float64) error {
	if b.lost = b.refillSparingly(dt); b.lost != nil {
		b.applied.Reset()
		b.stepped.Reset()
	}
	return b.lost
}

func (b *Bridge) refillSparingly(dt float64) error {
	const patience = 3 // with failures that no record explains
	b.forgetContacts()
	for unexplained := 0; ; {
		b.wakeDisturbed()
		b.haltAll()
		bodies, joints := b.heldBodies(), b.heldJoints()
		replay := func(n int) error {
			someBodies, someJoints := firstOf(n, bodies, joints)
			return b.replay(someBodies, someJoints, dt)
		}
		cause := replay(len(bodies) + len(joints))
		if cause == nil {
			if dt == 0 || !b.setRunawaysAside() {
				return nil
			}
			continue
		}
		switch n, sure := firstToFail(len(bodies)+len(joints), replay); {
		case !sure:
			if unexplained++; unexplained == patience {
				return fmt.Errorf("physics: the %s backend keeps failing, and no body or joint is the cause: %w", b.info.Name, cause)
			}
			continue
		case n == 0:
			return fmt.Errorf("physics: the %s backend fails even when empty: %w", b.info.Name, cause)
		case n <= len(bodies):
			b.setAside(&b.bodies.rows[bodies[n-1]], cause)
		default:
			b.setJointAside(joints[n-1-len(bodies)], cause)
		}
		b.forgetSetAside()
	}
}

// firstToFail returns the fewest of all records with which try fails, since an error
// names none. A backend that fails now and then would have it blame any record at all,
// so it is sure only once that one has made the difference many times running.
func firstToFail(all int, try func(n int) error) (n int, sure bool) {
	const trials = 12 // at worst, chance passes them once in 4^12 times
	n = sort.Search(all, func(n int) bool { return try(n) != nil })
	for range trials {
		if n > 0 && try(n-1) != nil || try(n) == nil {
			return 0, false
		}
	}
	return n, true
}

// firstOf returns the first n records of the bodies and then the joints.
func firstOf(n int, bodies []driver.BodyID, joints []*jointRecord) ([]driver.BodyID, []*jointRecord) {
	return bodies[:min(n, len(bodies))], joints[:max(n-len(bodies), 0)]
}

// heldBodies returns the bodies that the backend should hold, oldest first.
func (b *Bridge) heldBodies() []driver.BodyID {
	var ids []driver.BodyID
	for i := range b.bodies.rows {
		if r := &b.bodies.rows[i]; r.held {
			ids = append(ids, r.ID)
		}
	}
	b.sortBodies(ids)
	return ids
}

func (b *Bridge) heldJoints() []*jointRecord {
	var joints []*jointRecord
	for i := range b.joints.rows {
		if r := &b.joints.rows[i]; r.held {
			joints = append(joints, r)
		}
	}
	slices.SortFunc(joints, func(x, y *jointRecord) int { return x.entity.Compare(y.entity) })
	return joints
}

// replay resets the backend and sends it these joints, and these bodies with all
// that is theirs. Unless dt is 0 it adds their loads and takes the step in hand.
func (b *Bridge) replay(bodies []driver.BodyID, joints []*jointRecord, dt float64) error {
	batch := b.restate(bodies, joints)
	if dt != 0 {
		sent := make([]bool, len(b.bodies.rows))
		for _, id := range bodies {
			sent[id] = true
		}
		unsent := func(l driver.Load) bool { return !sent[l.Body] }
		batch.Impulses = slices.DeleteFunc(slices.Clone(b.forces.batch.Impulses), unsent)
		batch.Forces = slices.DeleteFunc(slices.Clone(b.forces.batch.Forces), unsent)
	}
	if err := refill(b.backend, batch, &b.applied); err != nil || dt == 0 {
		return err
	}
	return stepOn(b.backend, dt, &b.stepped)
}

// restate returns the batch that gives an empty backend these joints and bodies, as
// haltAll and wakeDisturbed leave them. It changes nothing.
func (b *Bridge) restate(bodies []driver.BodyID, joints []*jointRecord) *driver.Batch {
	batch := &driver.Batch{SetWorld: true, World: b.settings.sent}
	for _, id := range bodies {
		r := &b.bodies.rows[id]
		body := r.Body
		body.Asleep = body.Asleep && !b.disturbed(r)
		if b.driven(r) {
			body.Velocity = driver.Velocity{}
		}
		batch.CreateBodies = append(batch.CreateBodies, body)
		for c := range b.collidersOn(r) {
			for _, shape := range c.shapes {
				batch.CreateShapes = append(batch.CreateShapes, b.shapes.rows[shape].Shape)
			}
		}
		if r.arrival > b.clock {
			batch.Targets = append(batch.Targets, b.targetOf(r))
		}
	}
	for _, r := range joints {
		batch.CreateJoints = append(batch.CreateJoints, r.Joint)
	}
	return batch
}

// setRunawaysAside looks for results that are out of range or have torn a joint apart,
// and reports whether there were any. The backend must then be rebuilt: by now the
// fault may have spread to what those bodies touched.
func (b *Bridge) setRunawaysAside() (found bool) {
	for i := range b.stepped.Bodies {
		if state := &b.stepped.Bodies[i]; !withinLimits(state) {
			found = true
			b.setAside(&b.bodies.rows[state.ID], runaway(state))
		}
	}
	found = found || b.anyLeap() && b.setTornAside()
	if found {
		b.forgetSetAside()
	}
	return found
}

func withinLimits(state *driver.BodyState) bool {
	at, turn, velocity, spin := state.Pose.Position, state.Pose.Rotation, state.Velocity.Linear, state.Velocity.Angular
	if at.Dot(at)+turn*turn+velocity.Dot(velocity)+spin*spin < maxMagnitude*maxMagnitude { // nearly always, and one branch
		return true
	}
	return inRange(at) && math.Abs(turn) <= maxAngle && inRange(velocity) && math.Abs(spin) <= maxMagnitude
}

func runaway(state *driver.BodyState) error {
	return fmt.Errorf("the solver sent it to %v at velocity %v", state.Pose, state.Velocity)
}

// setAside withdraws a body. Its record still matches its components, so nothing
// looks at it again until one of them changes.
func (b *Bridge) setAside(r *bodyRecord, cause error) {
	b.world.Report(fmt.Errorf("%s is out of the simulation until its Body, Transform or Velocity is edited: %w",
		b.world.Describe(r.entity), cause))
	b.withdraw(r)
}

func (b *Bridge) setJointAside(r *jointRecord, cause error) {
	b.world.Report(fmt.Errorf("%s is out of the simulation until its Joint is edited: %w", b.world.Describe(r.entity), cause))
	r.aside = true
	b.destroyJoint(r)
}

// forgetSetAside carries out the withdrawals in the mirror alone.
func (b *Bridge) forgetSetAside() {
	b.finishBodies()
	b.batch.Reset()
}
