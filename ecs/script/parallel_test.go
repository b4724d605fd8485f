package script_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type (
	serialOrbit   struct{ script.Base }
	parallelOrbit struct{ script.Parallel }
	unheardOf     struct{}
)

func (o *serialOrbit) Update(dt float64)        { orbit(o, dt) }
func (o *serialOrbit) FixedUpdate(dt float64)   { orbit(o, dt) }
func (o *parallelOrbit) Update(dt float64)      { orbit(o, dt) }
func (o *parallelOrbit) FixedUpdate(dt float64) { orbit(o, dt) }

// orbit leaves every third entity where it is, and takes longer with more health.
func orbit(s interface {
	script.Self
	Entity() ecs.Entity
	Position() geom.Vec2
	Transform() *transform.Transform
}, dt float64,
) {
	if _, has := script.Get[unheardOf](s); has || s.Entity().Serial()%3 == 0 {
		return
	}
	at := s.Position()
	for range script.Edit[health](s).Points {
		at = geom.V(at.X+math.Sin(at.Y+1)*dt, at.Y+math.Cos(at.X)*dt)
	}
	s.Transform().Position = at
}

func orbiting(tb testing.TB, class script.Class, config schedule.Config, n, work int) (*stage, []ecs.Entity) {
	tb.Helper()
	s := newStage(tb, config)
	s.register(class)
	entities := make([]ecs.Entity, n)
	for i := range entities {
		entities[i] = s.Spawn(transform.At(float64(i), 0), health{work}, script.Use(class.Name()))
		if i%10 > 0 {
			_ = s.SetParent(entities[i], entities[i-1])
		}
	}
	return s, entities
}

func TestParallelScriptsGiveTheBitsAndMarksOfSerialOnes(t *testing.T) {
	run := func(class script.Class, workers int) (placed []geom.Affine) {
		s, entities := orbiting(t, class, schedule.Config{Workers: workers}, 10_000, 2)
		q := ecs.NewQuery(s.World)
		ecs.Read[transform.Transform](q)
		changes := q.Changes()
		for frame := range 4 {
			s.frame()
			transform.PropagatorOf(s.World).Run()
			marked := 0
			for _, batch := range changes.Drain() {
				marked += batch.Len()
			}
			if frame > 0 {
				want(t, "marked rows", marked, 6667)
			}
		}
		for _, e := range entities {
			placed = append(placed, ecs.Read[transform.World](s.World).MustGet(e).Affine)
		}
		return placed
	}
	serial := run(script.NewClass[serialOrbit]("Orbit", nil), 1)
	want(t, "moved", serial[0].Origin != geom.Vec2{}, true)
	for _, workers := range []int{1, 8} {
		want(t, "the same", slices.Equal(run(script.NewClass[parallelOrbit]("Orbit", nil), workers), serial), true)
	}
}

func TestTheParallelContextOffersOnlyItsOwnEntityAndTheTime(t *testing.T) {
	typ := reflect.TypeFor[*script.Parallel]()
	var offered []string
	for method := range typ.Methods() {
		offered = append(offered, fmt.Sprint(method.Name, " ", method.Type.Out(0)))
	}
	want(t, "methods", fmt.Sprint(offered), "[Entity ecs.Entity Position geom.Vec2 Time schedule.Time Transform *transform.Transform]")
	want(t, "exported fields", slices.ContainsFunc(reflect.VisibleFields(typ.Elem()), reflect.StructField.IsExported), false)
	want(t, "can subscribe", typ.Implements(reflect.TypeFor[script.Serial]()), false)
	want(t, "converts to Base", typ.Elem().ConvertibleTo(reflect.TypeFor[script.Base]()), false)
}

func TestParallelPanicsAreReportedInOrderAndSpareTheRest(t *testing.T) {
	s, entities := orbiting(t, script.NewClass[parallelOrbit]("Orbit", nil), schedule.Config{Workers: 4}, 1000, 1)
	ecs.Component[health](s.World).Remove(entities[900])
	ecs.Component[health](s.World).Remove(entities[0])
	s.frame()
	s.frame()
	s.wantErrors(`entity 1: script "Orbit": Update panicked`, `entity 901: script "Orbit": Update panicked`)
	want(t, "state", s.state(entities[0]), script.Failed)
	want(t, "the next one moved", ecs.Read[transform.Transform](s.World).MustGet(entities[1]).Position.Y != 0, true)
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for _, class := range []script.Class{script.NewClass[serialOrbit]("Orbit", nil), script.NewClass[parallelOrbit]("Orbit", nil)} {
		s, _ := orbiting(t, class, schedule.Config{Workers: 2}, 2000, 1)
		schedule.Observe(plumbing.Key{}, s.systems, plumbing.Observer{Ran: func(plumbing.Span) {}})
		for range 5 {
			s.frame()
		}
		want(t, "allocations", testing.AllocsPerRun(20, s.frame), 0)
	}
}

// BenchmarkParallelScripts alternates two workers with one, and reports how much faster they are.
func BenchmarkParallelScripts(b *testing.B) {
	for _, n := range []int{20, 10_000} {
		b.Run(fmt.Sprint(n, " scripts"), func(b *testing.B) {
			var frames [2]func()
			var took [2]time.Duration
			for i := range frames {
				s, _ := orbiting(b, script.NewClass[parallelOrbit]("Orbit", nil), schedule.Config{Workers: i + 1}, n, 20)
				frames[i] = s.frame
			}
			for b.Loop() {
				for i, frame := range frames {
					start := time.Now()
					frame()
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[0])/float64(took[1]), "x-faster")
		})
	}
}
