package physicstest

import (
	"errors"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// forgetful spoils how a good backend goes back. Its functions stand in for methods.
type forgetful struct {
	*box2d.Backend
	save    func(*box2d.Backend) error
	restore func(b *box2d.Backend, back int) error
	reset   func(*box2d.Backend) error
}

func (f forgetful) create() driver.Backend {
	f.Backend = box2d.New()
	return &f
}

func (f *forgetful) SaveState() (driver.Copied, error) {
	copied, err := f.Backend.SaveState()
	if f.save != nil && err == nil {
		err = f.save(f.Backend)
	}
	return copied, err
}

func (f *forgetful) RestoreState(back int) (driver.Copied, error) {
	if f.restore != nil {
		return driver.Copied{Records: 1, Bytes: 1}, f.restore(f.Backend, back)
	}
	return f.Backend.RestoreState(back)
}

func (f *forgetful) Reset() error {
	if f.reset != nil {
		return f.reset(f.Backend)
	}
	return f.Backend.Reset()
}

// send applies a batch that is made from what the backend holds.
func send(b *box2d.Backend, fill func(*driver.Batch, *driver.Snapshot)) error {
	var held driver.Snapshot
	var batch driver.Batch
	err := b.Inspect(&held)
	fill(&batch, &held)
	return errors.Join(err, b.Apply(&batch, &driver.Results{}))
}

func restoreAnd(fill func(*driver.Batch, *driver.Snapshot)) func(*box2d.Backend, int) error {
	return func(b *box2d.Backend, back int) error {
		if _, err := b.RestoreState(back); err != nil {
			return err
		}
		return send(b, fill)
	}
}

// The first three leave what Inspect finds of an awake world as it should be.
func TestKitCatchesBackendsThatDoNotQuiteGoBack(t *testing.T) {
	restartSleepTimers := func(batch *driver.Batch, held *driver.Snapshot) {
		each(held.Bodies, func(b *driver.Body) {
			listIf(!b.Asleep, &batch.EditBodies, driver.BodyEdit{Changed: driver.FieldDamping, Body: *b})
		})
	}
	for _, c := range []struct {
		name, symptom string
		fault         forgetful
	}{
		{"forgets sleep timers", "never went back", forgetful{restore: restoreAnd(restartSleepTimers)}},
		{"is changed by a save", "never went back", forgetful{save: func(b *box2d.Backend) error { return send(b, restartSleepTimers) }}},
		{"forgets the warm starts of joints", "differs in", forgetful{restore: restoreAnd(func(batch *driver.Batch, held *driver.Snapshot) {
			each(held.Joints, func(j *driver.Joint) { batch.DestroyJoints = append(batch.DestroyJoints, j.ID) })
			batch.CreateJoints = held.Joints
		})}},
		{"loses joints", "Inspect differs", forgetful{restore: restoreAnd(func(batch *driver.Batch, held *driver.Snapshot) {
			each(held.Joints, func(j *driver.Joint) { batch.DestroyJoints = append(batch.DestroyJoints, j.ID) })
		})}},
		{"goes to the newest state only", "is not refused", forgetful{restore: func(b *box2d.Backend, _ int) error {
			_, err := b.RestoreState(0)
			return err
		}}},
		{"keeps its states in a reset", "is not refused after Reset", forgetful{reset: func(*box2d.Backend) error { return nil }}},
	} {
		t.Run(c.name, func(t *testing.T) { wantCaught(t, []area{{"rewind", rewindCases()}}, c.fault.create, c.symptom) })
	}
}
