package script_test

import (
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
)

// stage is a world whose phases are run by hand. Errors that a test does not claim fail it.
type stage struct {
	*ecs.World
	t       testing.TB
	systems *schedule.Schedule
	log     []string
	errors  []string
	on      map[string]func(*probe) // by hook
}

func newStage(tb testing.TB, config schedule.Config) *stage {
	tb.Helper()
	s := &stage{World: ecs.NewWorld(), t: tb, on: map[string]func(*probe){}}
	s.SetErrorHandler(func(err error) { s.errors = append(s.errors, err.Error()) })
	s.systems = schedule.New(s.World, config)
	ecs.WriteResource[schedule.Time](s.World).Delta = 1.0 / 60
	tb.Cleanup(func() {
		s.systems.Close()
		s.wantErrors()
	})
	return s
}

func probed(t *testing.T) *stage {
	t.Helper()
	s := newStage(t, schedule.Config{Audit: true})
	s.register(s.probe("Probe", ""))
	return s
}

func (s *stage) register(classes ...script.Class) {
	s.t.Helper()
	if err := script.Register(s.World, classes...); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) frame() {
	for phase := range schedule.Mirror + 1 {
		if err := s.systems.Run(phase); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *stage) spawn(name string, components ...any) ecs.Entity {
	return s.Spawn(append(components, ecs.Name(name), script.Use("Probe"))...)
}

func (s *stage) state(e ecs.Entity) script.State {
	return ecs.Read[script.Scripts](s.World).MustGet(e)[0].State
}

func (s *stage) wantLog(wanted string) {
	s.t.Helper()
	want(s.t, "the hooks", strings.Join(s.log, " "), wanted)
	s.log = nil
}

// wantErrors takes a part of each error that has been reported since the last call.
func (s *stage) wantErrors(parts ...string) {
	s.t.Helper()
	s.Deliver()
	matches := len(s.errors) == len(parts)
	for i := 0; matches && i < len(parts); i++ {
		matches = strings.Contains(s.errors[i], parts[i])
	}
	if !matches {
		s.t.Errorf("the errors are %q, want %q", s.errors, parts)
	}
	s.errors = nil
}

func want[T comparable](tb testing.TB, what string, got, wanted T) {
	tb.Helper()
	if got != wanted {
		tb.Errorf("%s:\n got %v\nwant %v", what, got, wanted)
	}
}

// probe logs every hook as Hook:name, followed by its class's mark.
type probe struct {
	script.Base
	stage *stage
	mark  string
}

func (s *stage) probe(class, mark string, options ...script.Option) script.Class {
	return script.NewClass(class, func() *probe { return &probe{stage: s, mark: mark} }, options...)
}

func (p *probe) note(hook string) {
	p.stage.log = append(p.stage.log, hook+":"+p.World().Name(p.Entity())+p.mark)
	if f := p.stage.on[hook]; f != nil {
		f(p)
	}
}

func (p *probe) Attach()                    { p.note("Attach") }
func (p *probe) Ready()                     { p.note("Ready") }
func (p *probe) Update(float64)             { p.note("Update") }
func (p *probe) FixedUpdate(float64)        { p.note("FixedUpdate") }
func (p *probe) Draw()                      { p.note("Draw") }
func (p *probe) ContactBegin(contact.Begin) { p.note("ContactBegin") }
func (p *probe) ContactEnd(contact.End)     { p.note("ContactEnd") }
func (p *probe) SensorEnter(contact.Enter)  { p.note("SensorEnter") }
func (p *probe) SensorExit(contact.Exit)    { p.note("SensorExit") }
func (p *probe) Enabled()                   { p.note("Enabled") }
func (p *probe) Disabled()                  { p.note("Disabled") }
func (p *probe) Detach()                    { p.note("Detach") }

type health struct{ Points int }
