package box2d

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/undo"
	"github.com/tandem2d/tandem/internal/history"
)

var errClosed = errors.New("box2d: the backend is closed")

// Backend is one Box2D world. Make it with [New].
type Backend struct {
	options options
	depth   int // of the history
	// unusable is why every call fails until Reset, or nil.
	unusable error
	*scene
}

var (
	_ driver.Parallel = (*Backend)(nil)
	_ driver.Rewinder = (*Backend)(nil)
)

// scene is all that Reset throws away.
type scene struct {
	world *sim.World
	// ground stands for the world in joints. It is made when first needed.
	ground *sim.Body

	bodies table[driver.BodyID, body]
	shapes table[driver.ShapeID, sim.Shape]
	joints table[driver.JointID, joint]

	steered []*body // kinematic, on their way to a target or just arrived

	states history.Ring[state]
	newest *state // nil if there is none
	demand undo.Demand
}

type options struct{ step sim.Options }

// Option is a setting for [New].
type Option func(*options)

// WithIterations sets the solver's passes over velocities and over positions in
// each step, at least 1 each. The defaults are 8 and 3; more make stacks and
// chains stiffer.
func WithIterations(velocity, position int) Option {
	return func(o *options) {
		o.step.VelocityIterations, o.step.PositionIterations = max(velocity, 1), max(position, 1)
	}
}

// WithoutContinuous turns continuous collision off, and with it the capability
// for bullets. Fast bodies may then pass through thin ones, but landing costs
// a few microseconds less for each.
func WithoutContinuous() Option {
	return func(o *options) { o.step.Continuous = false }
}

// New returns an empty world.
func New(settings ...Option) *Backend {
	b := &Backend{options: options{sim.Options{VelocityIterations: 8, PositionIterations: 3, Continuous: true}}}
	for _, set := range settings {
		set(&b.options)
	}
	b.scene = &scene{world: sim.NewWorld(&b.options.step)}
	return b
}

// SetWorkers implements [driver.Parallel].
func (b *Backend) SetWorkers(count int) { b.options.step.Workers = count }

// Info implements [driver.Backend].
func (b *Backend) Info() driver.Info {
	can := driver.CapRotation | driver.CapSleep | driver.CapPolygons | driver.CapCapsules | driver.CapSegments |
		driver.CapOneWay | driver.CapSurfaceSpeed | driver.CapRevoluteJoints | driver.CapPrismaticJoints |
		driver.CapDistanceJoints | driver.CapRopeJoints | driver.CapWeldJoints | driver.CapWheelJoints |
		driver.CapMotorJoints | driver.CapMouseJoints | driver.CapPrismaticMotors | driver.CapRewind
	if b.options.step.Continuous {
		can |= driver.CapBullets
	}
	return driver.Info{Name: "box2d", Capabilities: can}
}

// Reset implements [driver.Backend]. It starts a new world, because one that
// panicked is left half updated.
func (b *Backend) Reset() error {
	if b.scene == nil {
		return errClosed
	}
	b.scene, b.unusable = &scene{world: sim.NewWorld(&b.options.step)}, nil
	b.SetHistory(b.depth)
	return nil
}

// Close implements [driver.Backend].
func (b *Backend) Close() error {
	b.scene, b.unusable = nil, errClosed
	return nil
}

// Native returns the port's own body for an id, or nil if there is none. Use it
// between steps, from one goroutine, and ask again each time: the call is also
// what has the next step look at every sleeper's flag, to find those you woke.
//
// You may read anything, wake the body, apply forces and impulses, and join
// bodies with the port's pulley, gear and friction joints. Such a joint goes when
// one of its bodies does, and a gear also with either joint that it couples.
// Motion that results is reported like any other. The port's lists of contacts hold
// those that touch.
//
// Do not create or destroy bodies or fixtures, destroy joints that are not yours,
// step the world, or replace listeners or user data. Fixtures have no density and
// no filter data, so ResetMassData loses the mass. Nothing set here is validated
// or known to the ECS: an edit may overwrite it, and Reset, which a rebuild or a
// backend swap implies, discards it. RestoreState undoes what you did to this body, to
// any that can move, and to joints of your own, provided that you asked since the last
// save or restore. With a history, the first call after those copies every body that can move.
func (b *Backend) Native(id driver.BodyID) *b2.B2Body {
	if b.unusable != nil || !b.bodies.has(id) {
		return nil
	}
	lent := &b.bodies.get(id).Body
	b.world.Lend(lent)
	return &lent.Native
}

// contain, when deferred, turns a panic into the error of this and later calls.
func (b *Backend) contain(call string, err *error) {
	if cause := recover(); cause != nil {
		b.unusable = panicError(call, cause)
		*err = b.unusable
	}
}

// panicError names the port's function that gave up, since all of its assertions
// panic with the same word. It must run while the panic unwinds.
func panicError(call string, cause any) error {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if name, ok := strings.CutPrefix(frame.Function, "github.com/ByteArena/box2d."); ok && name != "B2Assert" {
			return fmt.Errorf("box2d: %s failed in %s: %v", call, name, cause)
		}
	}
	return fmt.Errorf("box2d: %s failed: %v", call, cause)
}
