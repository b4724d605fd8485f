package schedule

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/workers"
)

// Config holds a schedule's options. The zero value is the usual choice.
type Config struct {
	// Workers is how many goroutines may run systems, the caller's included. 0 means GOMAXPROCS.
	Workers int
	// Audit checks after every system for writes that no change reader would hear of:
	// through a Reader, or through a slice or pointer kept from earlier. It returns them
	// as errors that name the system. It is slow, and follows no pointer in a component.
	Audit bool
}

// Schedule holds the systems of one world. Its methods are for serial code; a
// parallel system reaches them through [ecs.Commands.Do].
type Schedule struct {
	world     *ecs.World
	internals plumbing.World[ecs.Scope, ecs.Commands, ecs.Changes, ecs.Entity]
	time      ecs.Resource[Time]
	mode      ecs.Resource[modeResource]
	pool      *pool

	prologue *workers.Prologue
	auditor  plumbing.Auditor // nil unless auditing
	observer plumbing.Observer
	meter    *plumbing.Meter

	systems  []*system // in the order of adding
	plans    [phaseCount]*plan
	known    map[string]bool // names that were added or complained of, while some system has or names them
	defaults defaultSystems
	added    int // counts all that ever were

	past     *past     // nil unless a history is kept
	reporter *reporter // nil unless the world is hashed

	running bool
	leaving []*system // removed during the running phase
	wave    wave
}

// New returns an empty schedule. Close it to stop its workers.
func New(w *ecs.World, config Config) *Schedule {
	if config.Workers <= 0 {
		config.Workers = runtime.GOMAXPROCS(0)
	}
	internals := ecs.Internals(plumbing.Key{}, w)
	s := &Schedule{
		internals: internals,
		world:     w,
		time:      ecs.ReadResource[Time](w),
		mode:      ecs.ReadResource[modeResource](w),
		pool:      &pool{size: config.Workers},
		prologue:  ecs.WriteResource[workers.Prologue](w),
		meter:     internals.Meter(),
		known:     map[string]bool{},
		defaults:  defaultSystems{declared: ecs.WriteResource[declaredSystems](w)},
	}
	s.publishPool()
	internals.Exempt(reflect.TypeFor[Time]()) // peers differ in frame rate
	internals.OnHistory(s.newHistory)
	internals.OnHash(s.newReporter)
	if config.Audit {
		s.auditor = internals.NewAuditor()
	}
	return s
}

// Add sets a system up. It first runs the next time that its phase begins. A
// duplicate name, constraints that cannot be met, or a panic in its Setup is an
// error, and the schedule stays as it was.
func (s *Schedule) Add(spec System) error {
	s.checkSerial(spec.Name)
	switch {
	case spec.Name == "":
		return errors.New("a system needs a Name")
	case spec.Setup == nil:
		return fmt.Errorf("system %q needs a Setup function", spec.Name)
	case spec.Phase >= phaseCount:
		return fmt.Errorf("system %q is in the unknown %v", spec.Name, spec.Phase)
	case s.Has(spec.Name) && s.find(spec.Name).observes && s.time.Get().Repeated:
		return nil // the frame added it when it first ran
	case s.Has(spec.Name):
		return fmt.Errorf("there is already a system named %q", spec.Name)
	}
	spec.Before, spec.After = slices.Clone(spec.Before), slices.Clone(spec.After)
	scope, access, commands := s.internals.NewAccess()
	added := &system{System: spec, schedule: s, access: access, commands: commands}
	added.number, s.added = s.added, s.added+1
	added.context = Context{Commands: commands, system: added}
	s.systems = append(s.systems, added) // before its Setup, which may add more
	_, err := order(s.systems, spec.Phase)
	if err == nil {
		err = added.guard("the set-up of ", func() { s.setUp(added, scope) })
	}
	if err != nil {
		s.forget(added)
		commands.Discard()
		return errors.Join(err, added.tearDown())
	}
	s.past.join(added)
	if s.observed() {
		added.access.TakeVisited() // starts the count
	}
	if !added.serial {
		added.access.Seal()
	}
	s.known[spec.Name], s.plans[spec.Phase] = true, nil
	return nil
}

// AddAll adds systems in order. After an error it removes those that it had added.
func (s *Schedule) AddAll(specs ...System) error {
	for i, spec := range specs {
		if err := s.Add(spec); err != nil {
			for _, added := range slices.Backward(specs[:i]) {
				s.Remove(added.Name)
			}
			return err
		}
	}
	return nil
}

func (s *Schedule) setUp(added *system, scope ecs.Scope) {
	var run Run
	setUp := func() { run = added.Setup(&Setup{scope, added}) }
	if s.past != nil && s.past.states > 0 && !s.past.inFrame {
		s.world.Wire(setUp) // it outlasts a restore, so its subscriptions must too
	} else {
		setUp()
	}
	if added.run = run; run == nil {
		added.run = func(*Context) {} // a processor's callbacks may be all that it needs
	}
	if added.observes = added.Phase == Mirror && !added.serial && added.access.WritesNothing(); added.observes {
		added.access.Observe()
		return
	}
	for _, p := range added.processors {
		s.internals.Rewinds(p.reader())
	}
}

// Has reports whether there is a system with the name.
func (s *Schedule) Has(name string) bool { return s.find(name) != nil }

// Len returns the number of systems in a phase.
func (s *Schedule) Len(phase Phase) (n int) {
	for _, system := range s.systems {
		if system.Phase == phase {
			n++
		}
	}
	return n
}

// Remove takes a system out, and reports whether it was there. It does not run
// again, not even later in the running phase; its hooks are called when that ends.
func (s *Schedule) Remove(name string) bool {
	s.checkSerial(name)
	removed := s.find(name)
	if removed == nil {
		return false
	}
	s.forget(removed)
	if s.running {
		s.leaving = append(s.leaving, removed)
	} else if err := removed.tearDown(); err != nil {
		s.world.Report(err)
	}
	return true
}

// Close removes every system, newest first, and stops the workers.
func (s *Schedule) Close() {
	for len(s.systems) > 0 {
		s.Remove(s.systems[len(s.systems)-1].Name)
	}
	if s.auditor != nil {
		s.auditor.Close()
		s.auditor = nil
	}
	s.withdrawPool()
	s.pool.close()
}

func (s *Schedule) checkSerial(name string) {
	if s.world.Concurrent() {
		panic(fmt.Sprintf("schedule: system %q was added or removed from parallel code; do it inside Commands.Do", name))
	}
}

func (s *Schedule) find(name string) *system {
	if i := slices.IndexFunc(s.systems, func(other *system) bool { return other.Name == name }); i >= 0 {
		return s.systems[i]
	}
	return nil
}

func (s *Schedule) forget(removed *system) {
	removed.removed = true
	s.reporter.withdraw(removed)
	s.systems = slices.DeleteFunc(s.systems, func(other *system) bool { return other == removed })
	s.plans[removed.Phase] = nil
	for _, name := range slices.Concat(removed.Before, removed.After, []string{removed.Name}) {
		if !slices.ContainsFunc(s.systems, func(other *system) bool { return other.mentions(name) }) {
			delete(s.known, name)
		}
	}
}
