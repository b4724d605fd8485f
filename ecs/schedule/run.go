package schedule

import (
	"errors"
	"fmt"
	"time"

	"github.com/tandem2d/tandem/internal/finetime"
)

// Run runs the systems of a phase, applies their commands in the systems' order,
// and delivers events. A system that panics loses the commands of that run and
// is named in the error; the others run on, and so does it the next time.
func (s *Schedule) Run(phase Phase) error {
	if s.running {
		panic("schedule: Run was called from inside a phase; let the running phase finish first")
	}
	if s.past != nil {
		s.past.inFrame = true
	}
	err := errors.Join(s.defaults.addDue(s), s.audit(nil))
	if t := s.internals.Tracer(); t != nil {
		t.Note("code outside any system")
	}
	s.running = true
	defer func() { s.running = false }()

	p, mode := s.planOf(phase), s.mode.Get().mode()
	s.takeWrites() // those so far are no system's
	if len(p.waves) > 0 {
		s.skipUsage()
	}
	for _, systems := range p.waves {
		err = errors.Join(err, s.runWave(systems, mode))
		s.takeWrites(s.wave.systems...)
	}
	for _, system := range p.ordered {
		err = errors.Join(err, s.finish(system))
	}
	s.world.Deliver()
	for i := 0; i < len(s.leaving); i++ { //nolint:intrange // a hook may remove more
		err = errors.Join(err, s.leaving[i].tearDown())
		s.note("the removal of ", s.leaving[i])
	}
	s.leaving = nil
	return err
}

// finish collects the results of a system, whether or not it ran.
func (s *Schedule) finish(system *system) error {
	s.reportRun(system)
	queued := system.access.Queued()
	if queued && system.observes && s.past != nil && !system.warned {
		system.warned = true
		s.world.Report(fmt.Errorf("system %q queues commands, but repeated frames skip it, as it is in the Mirror phase and has no handle for writing; "+
			"move it to PostPhysics", system.Name))
	}
	err := errors.Join(system.err, system.guard("a command of ", func() { system.commands.Apply(s.world) }))
	if queued {
		s.note("a command of ", system)
	}
	s.takeWrites(system)
	system.err = nil
	return err
}

// note tells the tracer, if there is one, whose work the latest changes are.
func (s *Schedule) note(part string, system *system) {
	if t := s.internals.Tracer(); t != nil {
		t.Note(fmt.Sprintf("%ssystem %q", part, system.Name))
	}
}

// wave is the job of running systems side by side.
type wave struct {
	job
	systems []*system
	shared  []*system // those on the workers
}

func (w *wave) work(i, worker int) { w.shared[i].execute(worker) }

func (s *Schedule) runWave(systems []*system, mode Mode) (err error) {
	due := s.wave.systems[:0]
	var total, longest time.Duration
	for _, system := range systems {
		switch {
		case system.observes && s.time.Peek().Repeated:
			system.access.Skip()
		case !system.removed && system.runsIn(mode):
			due = append(due, system)
			total, longest = total+system.cost.expected(), max(longest, system.cost.expected())
		}
	}
	s.wave.systems = due
	if len(due) > 0 && !due[0].serial {
		s.runPrologue()
		s.skipUsage()
	}

	if s.pool.size > 1 && s.auditor == nil && s.internals.Tracer() == nil && total-longest >= worthSharing {
		s.world.Concurrently(s.pool.size, s.shareWave)
		return nil
	}
	for _, system := range due {
		if system.serial {
			system.execute(0)
		} else {
			s.world.Concurrently(1, func() { system.execute(0) })
		}
		err = errors.Join(err, s.audit(system))
		s.note("", system)
	}
	return err
}

// shareWave runs the systems of the wave on the workers.
func (s *Schedule) shareWave() {
	shared := s.wave.systems
	if s.observed() {
		shared = s.runOneAlone(shared)
		s.meter.Shared = true
		defer s.shareOutUsage(shared, finetime.Now())
	}
	s.wave.shared = shared
	s.pool.run(&s.wave.job, &s.wave, len(shared), 0)
}

func (s *Schedule) audit(after *system) error {
	if s.auditor == nil {
		return nil
	}
	err := s.auditor.Check()
	switch {
	case err == nil:
		return nil
	case after == nil:
		return fmt.Errorf("outside any system: %w", err)
	default:
		return fmt.Errorf("system %q: %w", after.Name, err)
	}
}

// worthSharing is about what it takes to wake a worker and wait for it. Less
// work than that stays on the calling goroutine, which changes no result.
const worthSharing = 40 * time.Microsecond

// cost remembers how long something takes. It rises at once and falls slowly.
type cost struct {
	recent   time.Duration
	measured bool
}

func (c *cost) observe(took time.Duration) {
	c.recent, c.measured = max(took, c.recent-c.recent/4), true
}

func (c *cost) expected() time.Duration {
	if !c.measured {
		return 4 * worthSharing
	}
	return c.recent
}
