package physics

import (
	"fmt"
	"math"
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
// unless that is 0. It sets aside the bodies that keep this from succeeding.
func (b *Bridge) rebuild(dt float64) error {
	for {
		bodies := b.rouseAll()
		cause := b.replay(bodies, dt)
		if cause == nil {
			if dt == 0 || !b.setRunawaysAside() {
				return nil
			}
			continue
		}
		// An error names no body, so find the first one that brings it on.
		n := sort.Search(len(bodies), func(n int) bool { return b.replay(bodies[:n], dt) != nil })
		if n == 0 {
			b.applied.Reset()
			b.stepped.Reset()
			return fmt.Errorf("physics: the %s backend fails even when empty: %w", b.info.Name, cause)
		}
		b.setAside(&b.bodies.rows[bodies[n-1]], cause)
		b.forgetSetAside()
	}
}

// rouseAll returns the bodies that the backend should hold, oldest first. It wakes
// them, since whatever was about to do so is lost with the backend.
func (b *Bridge) rouseAll() []driver.BodyID {
	var ids []driver.BodyID
	for i := range b.bodies.rows {
		if r := &b.bodies.rows[i]; r.held {
			b.halt(r)
			b.showAsleep(r, false)
			ids = append(ids, r.ID)
		}
	}
	b.sortBodies(ids)
	return ids
}

// replay resets the backend, sends it these bodies with all that is theirs, and
// steps it by dt unless that is 0.
func (b *Bridge) replay(bodies []driver.BodyID, dt float64) error {
	defer b.batch.Reset()
	b.batch.SetWorld, b.batch.World = true, b.settings.sent
	for _, id := range bodies {
		r := &b.bodies.rows[id]
		b.batch.CreateBodies = append(b.batch.CreateBodies, r.Body)
		b.resendShapes(r)
		if r.arrival > b.clock {
			b.sendTarget(r)
		}
	}
	if err := b.backend.Reset(); err != nil {
		return err
	}
	if err := b.backend.Apply(&b.batch, &b.applied); err != nil || dt == 0 {
		return err
	}
	return b.backend.Step(dt, &b.stepped)
}

func (b *Bridge) resendShapes(r *bodyRecord) {
	for c := range b.collidersOn(r) {
		for _, id := range c.shapes {
			b.batch.CreateShapes = append(b.batch.CreateShapes, b.shapes.rows[id].Shape)
		}
	}
}

// setRunawaysAside looks for results that no component could hold, and reports
// whether there were any. The backend must then be rebuilt: by now the fault may
// have spread to what those bodies touched.
func (b *Bridge) setRunawaysAside() (found bool) {
	for i := range b.stepped.Bodies {
		state := &b.stepped.Bodies[i]
		if inRange(state.Pose.Position) && math.Abs(state.Pose.Rotation) <= maxAngle &&
			inRange(state.Velocity.Linear) && math.Abs(state.Velocity.Angular) <= maxMagnitude {
			continue
		}
		found = true
		b.setAside(&b.bodies.rows[state.ID], fmt.Errorf("the solver sent it to %v at velocity %v", state.Pose, state.Velocity))
	}
	if found {
		b.forgetSetAside()
	}
	return found
}

// setAside withdraws a body. Its record still matches its components, so nothing
// looks at it again until one of them changes.
func (b *Bridge) setAside(r *bodyRecord, cause error) {
	b.world.Report(fmt.Errorf("%s is out of the simulation until its Body, Transform or Velocity is edited: %w",
		b.world.Describe(r.entity), cause))
	b.withdraw(r)
}

// forgetSetAside carries out the withdrawals in the mirror alone.
func (b *Bridge) forgetSetAside() {
	b.finishBodies()
	b.batch.Reset()
}
