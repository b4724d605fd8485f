package sync

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/sync/profile"
)

// Mirror keeps one more stateful system, such as a sound mixer, in step with the world.
// The frame runs it as it does the physics and render bridges: alone, with rows in the
// profile, and with its errors and panics returned by Tick. Every function may be nil.
type Mirror struct {
	// Name gives the profile the rows Name.push, of kind bridge, and Name.apply, of kind backend.
	Name string
	// Step follows each fixed step, and the events that it sends are delivered with the
	// step's. It is for what must not depend on the frame rate, and counts as a push.
	Step func(MirrorState) profile.Counts
	// Push gathers what changed. It runs at the end of each Simulate, paused or not, when transforms are final.
	Push func(MirrorState) profile.Counts
	// Apply follows Push, and hands the backend what that gathered.
	Apply func() (profile.Counts, error)
	// Repeat takes the place of Push and Apply in a frame that is repeated: see [Frame.Restore]. Most
	// mirrors need none, since the next Push finds the net difference. Step runs in any frame.
	Repeat func(MirrorState) profile.Counts
	// Close is called when the frame closes, after the systems are gone.
	Close func() error
}

// MirrorState is what a [Mirror] is told of the frame.
type MirrorState struct {
	// Full asks it to ignore the marks and compare every row: see [Frame.SetFull].
	Full bool
	// Speed is the time scale, or 0 while the frame is paused or the world is being edited.
	Speed float64
	// Elapsed is the real time that the frame was given.
	Elapsed time.Duration
}

// mirror is a Mirror with its two rows.
type mirror struct {
	Mirror
	push, apply row
}

// AddMirror has the frame run a mirror, after those added before, and close it. Call it between frames.
func (f *Frame) AddMirror(m Mirror) error {
	switch {
	case f.closed:
		return errClosed
	case f.ticking:
		return fmt.Errorf("the mirror %q was added inside a frame; add it from the main loop", m.Name)
	case m.Name == "":
		return errors.New("a mirror needs a name")
	case m.Name == "physics" || m.Name == "render" || slices.ContainsFunc(f.mirrors, func(other *mirror) bool { return other.Name == m.Name }):
		return fmt.Errorf("the frame already has a mirror called %q", m.Name)
	}
	added := &mirror{m, row{name: m.Name + ".push", kind: profile.Bridge}, row{name: m.Name + ".apply", kind: profile.Backend}}
	if f.mirrors = append(f.mirrors, added); f.profiler != nil {
		f.profiler.declare(&added.push, &added.apply)
	}
	return nil
}

func (f *Frame) stepMirrors() {
	for _, m := range f.mirrors {
		f.gather(m, m.Step)
	}
}

func (f *Frame) pushMirrors() {
	for _, m := range f.mirrors {
		if f.time.Repeated {
			f.gather(m, m.Repeat)
		} else if f.gather(m, m.Push); m.Apply != nil {
			f.runGuarded(&m.apply, m.Apply)
		}
	}
}

func (f *Frame) gather(m *mirror, call func(MirrorState) profile.Counts) {
	if call == nil {
		return
	}
	state := MirrorState{Full: f.now.totals.Full, Elapsed: f.now.elapsed}
	if !f.clock.halted {
		state.Speed = f.clock.scale
	}
	f.runGuarded(&m.push, func() (profile.Counts, error) { return call(state), nil })
}

func (f *Frame) runGuarded(r *row, call func() (profile.Counts, error)) {
	f.runAs(r, func() (_ seam.Counts, err error) {
		defer seam.Catch("the mirror", &err)
		work, err := call()
		return seam.Counts{Visited: work.Visited, Sent: work.Sent, Bytes: work.Bytes}, err
	})
}

func (f *Frame) closeMirrors() (err error) {
	for _, m := range slices.Backward(f.mirrors) {
		err = errors.Join(err, m.close())
	}
	return err
}

func (m *mirror) close() (err error) {
	defer seam.Catch("Close of the mirror "+m.Name, &err)
	if m.Close != nil {
		err = m.Close()
	}
	return err
}
