package rig

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Recorder keeps count of what passes through a backend, and can make it misbehave.
type Recorder struct {
	driver.Backend
	// Log gains one entry for each batch while Logging is set.
	Log     []string
	Logging bool
	// Sent counts records, and Resets the rebuilds.
	Sent, Resets int
	// Lacks is taken out of the backend's capabilities.
	Lacks driver.Capability

	// AfterApply and AfterStep, if set, see each call that succeeded, and can fail it.
	AfterApply func(*driver.Batch) error
	AfterStep  func(*driver.Results) error
	// AfterSave and AfterRestore do the same for a history.
	AfterSave, AfterRestore func() error
}

// Info implements [driver.Backend].
func (r *Recorder) Info() driver.Info {
	info := r.Backend.Info()
	info.Capabilities &^= r.Lacks
	if _, ok := r.Backend.(driver.Rewinder); !ok {
		info.Capabilities &^= driver.CapRewind
	}
	return info
}

// Apply implements [driver.Backend].
func (r *Recorder) Apply(batch *driver.Batch, out *driver.Results) error {
	r.Sent += batch.Len()
	if r.Logging {
		r.Log = append(r.Log, fmt.Sprintf("%+v", *batch))
	}
	if err := r.Backend.Apply(batch, out); err != nil || r.AfterApply == nil {
		return err
	}
	return r.AfterApply(batch)
}

// Step implements [driver.Backend].
func (r *Recorder) Step(dt float64, out *driver.Results) error {
	if err := r.Backend.Step(dt, out); err != nil || r.AfterStep == nil {
		return err
	}
	return r.AfterStep(out)
}

// Reset implements [driver.Backend].
func (r *Recorder) Reset() error {
	r.Resets++
	return r.Backend.Reset()
}

// SetHistory implements [driver.Rewinder].
func (r *Recorder) SetHistory(depth int) { r.Backend.(driver.Rewinder).SetHistory(depth) }

// SaveState implements [driver.Rewinder].
func (r *Recorder) SaveState() (driver.Copied, error) {
	copied, err := r.Backend.(driver.Rewinder).SaveState()
	if err != nil || r.AfterSave == nil {
		return copied, err
	}
	return copied, r.AfterSave()
}

// RestoreState implements [driver.Rewinder].
func (r *Recorder) RestoreState(back int) (driver.Copied, error) {
	copied, err := r.Backend.(driver.Rewinder).RestoreState(back)
	if err != nil || r.AfterRestore == nil {
		return copied, err
	}
	return copied, r.AfterRestore()
}
