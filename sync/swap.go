package sync

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"sync"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

var errClosed = errors.New("the frame is closed")

// SetPhysics replaces the physics backend of the running world, and closes the old
// one. Poses, velocities, joints, loads and sleep carry over, and contacts that
// persist raise no events. Nil means a backend that does nothing.
//
// The backend becomes the frame's in any case. If it fails or lacks something that
// the world uses it is closed, the old one stays, and the error says why.
//
// Any system or handler may call it, a parallel one too. Inside a frame it returns
// nil, and the last backend asked for takes over at the start of the next Tick,
// which returns any error.
func (f *Frame) SetPhysics(backend physicsdriver.Backend) error {
	if backend == nil {
		backend = physicsdriver.Null{}
	}
	if f.nextPhysics.add(backend); f.ticking {
		return nil
	}
	return f.swapPhysics()
}

// SetRender replaces the render backend, on the same terms as [Frame.SetPhysics].
// Textures carry over. The new backend has no picture until a frame has run on it.
func (f *Frame) SetRender(backend renderdriver.Backend) error {
	if backend == nil {
		backend = renderdriver.Null{}
	}
	if f.nextRender.add(backend); f.ticking {
		return nil
	}
	return f.swapRender()
}

// swapBackends comes at the start of a frame rather than the end of the one that
// asked, whose picture has yet to be shown or read.
func (f *Frame) swapBackends() error { return errors.Join(f.swapPhysics(), f.swapRender()) }

func (f *Frame) swapPhysics() error {
	return f.nextPhysics.settle(func(backend physicsdriver.Backend) error {
		if f.closed {
			return errClosed
		}
		f.shareWorkers(backend)
		if f.checker != nil {
			f.checker.swapped = true
		}
		err := f.physics.SetBackend(backend)
		if err == nil {
			f.unsimulated = nil
		}
		return err
	})
}

func (f *Frame) shareWorkers(backend physicsdriver.Backend) {
	if parallel, ok := backend.(physicsdriver.Parallel); ok {
		parallel.SetWorkers(f.workers)
	}
}

func (f *Frame) swapRender() error {
	return f.nextRender.settle(func(backend renderdriver.Backend) error {
		if f.closed {
			return errClosed
		}
		ecs.Internals(plumbing.Key{}, f.world).Meter().Events.Note(plumbing.BackendRebuilt, 1, "")
		return f.render.SetBackend(backend)
	})
}

// swapQueue holds the backends of one kind that have been asked for, the latest last.
type swapQueue[B io.Closer] struct {
	present B
	mutex   sync.Mutex // for add; the rest runs while no system does
	waiting []B
	wanted  bool // the latest is to take over
}

func (s *swapQueue[B]) add(backend B) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.waiting = append(slices.DeleteFunc(s.waiting, func(other B) bool { return same(other, backend) }), backend)
	s.wanted = true
}

// cancel withdraws the request. The backends stay open until the next swap or the frame's
// end, since a repeated frame may ask for the very same one again.
func (s *swapQueue[B]) cancel() { s.wanted = false }

// settle offers the latest to adopt, and closes all that do not end up in use.
func (s *swapQueue[B]) settle(adopt func(B) error) (err error) {
	if !s.wanted {
		return nil
	}
	if last := len(s.waiting) - 1; !same(s.waiting[last], s.present) {
		latest := s.waiting[last]
		if err = adopt(latest); err == nil {
			// Adopting has closed the old one, even if that is among those waiting.
			s.waiting = slices.DeleteFunc(s.waiting[:last], func(other B) bool { return same(other, s.present) })
			s.present = latest
		}
	}
	return errors.Join(err, s.drop())
}

// drop closes those that are waiting.
func (s *swapQueue[B]) drop() (err error) {
	for _, backend := range s.waiting {
		if !same(backend, s.present) {
			err = errors.Join(err, closeUnused(backend))
		}
	}
	s.waiting, s.wanted = nil, false
	return err
}

func closeUnused(backend io.Closer) (err error) {
	defer seam.Catch("Close of a backend that was not kept", &err)
	return backend.Close()
}

// same is ==, but for backends of a type on which that would panic.
func same(a, b io.Closer) bool { return reflect.ValueOf(a).Comparable() && a == b }
