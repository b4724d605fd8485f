package sync

import (
	"errors"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// ErrInexact is the error of a restore that went back, but had to rebuild the physics backend: it
// cannot restore itself, or has been replaced since. The run goes on plausibly, but not to the bit.
var ErrInexact = errors.New("the physics backend was rebuilt rather than restored, so the run will not repeat to the bit")

// Restore goes back to when [schedule.Time.Frames] was frame, for the game to run the frames since
// again with corrected input. All that was done to the world since then is undone, between frames
// too. Call it between frames, with [Config.History] set.
//
// Until the run has caught up, its frames are repeated ones: [schedule.Time.Repeated] is set, pens draw
// nothing, mirrors are not pushed, and no sound plays twice. Run them with [Frame.Simulate].
//
// A backend that has been swapped in stays: see [ErrInexact]. A [Frame.SetPhysics] that an undone
// frame called, and that has yet to take effect, is canceled unless the repeat asks again; its
// backend is closed at the next swap or by Close.
func (f *Frame) Restore(frame uint64) error {
	back, err := f.past.find(frame)
	switch {
	case f.closed:
		return errClosed
	case f.ticking:
		return errors.New("Restore or Rewind was called inside a frame; call it from the main loop")
	case err != nil:
		return err
	}
	return f.goBack(back)
}

func (f *Frame) goBack(back int) error {
	start := finetime.Now()
	err := f.restore(back)
	f.past.unreported.time += finetime.Since(start)
	if back > 0 { // only the last frame can have asked for one that is still waiting
		f.nextPhysics.cancel()
	}
	if f.checker != nil {
		f.checker.restored()
	}
	return err
}

// Rewind is [Frame.Restore] for a game that turns back time: the frames that follow are new ones.
func (f *Frame) Rewind(frame uint64) error {
	err := f.Restore(frame)
	if f.past != nil && !f.ticking && f.time.Frames == frame {
		f.past.forgetFuture(frame)
	}
	return err
}

// Hash returns a hash of the world's state and the number of steps, which is equal between
// processes that agree. The first call visits the whole world, and the others what has
// changed since the last. Call it between frames, or from serial code.
func (f *Frame) Hash() uint64 {
	if f.hasher == nil {
		f.hasher = ecs.Internals(plumbing.Key{}, f.world).NewHasher()
	}
	const odd = 0x9e3779b97f4a7c15 // so that each number of steps gives another product
	return f.hasher.Sum() + odd*f.time.Steps
}

// lastSum is the hasher of a closed frame, so that a recording can still be finished.
type lastSum uint64

func (s lastSum) Sum() uint64 { return uint64(s) }
func (lastSum) Close()        {}

func (f *Frame) restore(back int) error {
	f.past.restore(back)
	exact, err := f.physics.Restored()
	if !exact && err == nil {
		return ErrInexact
	}
	return err
}
