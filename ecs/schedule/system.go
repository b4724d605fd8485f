// Package schedule runs a game's systems: in phases, in a stated order, and side
// by side where they touch different data.
//
// A [System] makes its queries and handles once, from a [Setup], and the
// [Schedule] learns from them what it reads and writes. Results never depend on
// the number of workers: conflicting systems keep their order, and queued
// changes are applied in that order when the phase ends.
//
// A system can also spread its own batches over the workers with
// [Context.Spread], keep data for each entity with a [Processor], and remember
// anything else in a [State].
//
// When a frame goes back to an earlier state, so do those, and so does the adding and removing
// of systems by the frames since, with no Setup or hook run. What was added or removed between
// frames stays so. An observer, which is a system in the Mirror phase that has no handle for
// writing or sending, is never rewound: it skips repeated frames, and then hears the net change.
package schedule

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/finetime"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Phase is a point in the frame at which systems run. Do not compare phases to
// learn their order: one that a later version adds may run between two of these.
type Phase uint8

const (
	// PrePhysics runs once a frame, before any step: input and decisions.
	PrePhysics Phase = iota
	// Fixed runs before each fixed step, so zero or more times a frame: forces.
	Fixed
	// PostPhysics runs once a frame, after the last step: cameras and reactions.
	PostPhysics
	// Mirror runs once a frame, when all transforms are final and just before the
	// renderer reads them: keeping another stateful system, such as audio, in step.
	Mirror

	phaseCount
)

// String returns the phase's name.
func (p Phase) String() string {
	if p >= phaseCount {
		return fmt.Sprintf("Phase(%d)", p)
	}
	return [...]string{"PrePhysics", "Fixed", "PostPhysics", "Mirror"}[p]
}

// System is a named piece of logic that runs in one phase.
type System struct {
	// Name must be unique in the schedule. Errors and profiles show it.
	Name  string
	Phase Phase
	// Before and After name systems that this one must run before or after.
	// Otherwise systems run in the order in which they were added.
	Before, After []string
	// Modes is when the system runs. The default is Play, or for the Mirror phase Play|Edit.
	Modes Mode
	// Setup is called when the system is added. It makes the system's handles
	// from its argument and returns the function that runs in the phase.
	Setup func(*Setup) Run
}

// Run is the body of a system.
type Run func(*Context)

// Serial returns a system that takes the whole world, and so runs alone.
func Serial(name string, phase Phase, run func(*ecs.World, *Context)) System {
	return System{Name: name, Phase: phase, Setup: func(s *Setup) Run {
		w := s.World()
		return func(c *Context) { run(w, c) }
	}}
}

// Setup is the [ecs.Scope] from which a system makes its queries and handles.
type Setup struct {
	scope

	system *system
}

type scope = ecs.Scope // so that embedding it exports no field

// World returns the whole world, and makes the system serial: it runs alone, and
// may change anything at once.
func (s *Setup) World() *ecs.World {
	s.system.serial = true
	return s.system.schedule.world
}

// OnRemoved arranges for hook to be called when the system is removed or the
// schedule is closed. The system's change readers and inboxes close by themselves.
func (s *Setup) OnRemoved(hook func()) { s.system.onRemoved = append(s.system.onRemoved, hook) }

// Context is what a running system is given. It is valid until the system returns.
type Context struct {
	Time Time
	// Commands queues changes, which are applied when the phase ends.
	Commands *ecs.Commands

	system *system
}

// system is a System that has been added.
type system struct {
	System
	lifetime

	schedule   *Schedule
	access     plumbing.Access
	commands   *ecs.Commands
	context    Context
	run        Run
	processors []processor
	kept       []kept
	onRemoved  []func()
	serial     bool
	observes   bool // it is in the Mirror phase, and can write nothing
	warned     bool // for queuing commands all the same
	removed    bool

	spread    spread
	cost      cost
	last      plumbing.Span
	sections  []plumbing.Span // those before last
	pieces    []plumbing.Span // of its calls to Spread
	labels    labels
	uncounted int   // the counted runs in a row whose allocations were mixed up with other systems'
	err       error // of the last run
}

type processor interface {
	update()
	reader() *ecs.Changes
}

// guard runs f and returns its panic, if any, as an error that names the system.
func (s *system) guard(part string, f func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			caught, ok := value.(*ecs.PanicError) // from a worker, with its own stack
			if !ok {
				caught = &ecs.PanicError{Value: value, Stack: debug.Stack()}
			}
			caught.In = fmt.Sprintf("%ssystem %q", part, s.Name)
			err = caught
		}
	}()
	f()
	return nil
}

func (s *system) execute(worker int) {
	s.context.Time, s.spread.calls = s.schedule.time.Get(), 0
	if s.schedule.observed() {
		s.labels.enter(s.Name)
		defer s.endSection()
	}
	start := finetime.Now()
	s.last = plumbing.Span{Name: s.Name, Worker: worker, Start: start}
	s.err = s.guard("", func() {
		for _, p := range s.processors {
			p.update()
		}
		s.run(&s.context)
	})
	s.last.Duration = finetime.Since(s.last.Start)
	s.cost.observe(s.last.Start.Sub(start) + s.last.Duration)
	if s.err != nil {
		s.commands.Discard()
	}
}

func (s *system) tearDown() (err error) {
	const part = "the removal of "
	defer func() {
		if s.run == nil || !s.schedule.past.retire(s) {
			s.release()
		}
	}()
	for _, hook := range slices.Backward(s.onRemoved) {
		err = errors.Join(err, s.guard(part, hook))
	}
	return errors.Join(err, s.guard(part, func() { s.commands.Apply(s.schedule.world) }))
}

// release frees what a system holds once it cannot come back.
func (s *system) release() {
	for _, p := range s.processors {
		p.reader().Close() // its query may have been made on the world
	}
	s.parts.Close()
	s.access.Close()
}
