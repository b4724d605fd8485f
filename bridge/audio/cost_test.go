package audio_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// field fills a square around the origin with loops, of which about a dozen are heard
// anywhere. It returns a function that walks a listener round a circle for a frame.
func (g *game) field(n int) (walk func()) {
	side, places := int(math.Sqrt(float64(n))), ecs.Write[transform.Transform](g.w)
	ecs.NewSpawner(g.w, transform.At(0, 0), audio.Loop("tone.wav").Within(10)).SpawnMany(n, func(batch ecs.Batch) {
		for i := range batch.Len() {
			*places.At(batch, i) = transform.At(float64(5*(i%side-side/2)), float64(5*(i/side-side/2)))
		}
	})
	listener, turn := g.w.Spawn(transform.At(0, 0), audio.Listener{}), 0.0
	g.run(1)
	return func() {
		turn += 2 * math.Pi / 60
		places.Edit(listener).Position = geom.V(20, 0).Rotate(turn)
		g.tick(frameTime)
	}
}

func TestAHundredThousandLoopsCostWhatIsHeard(t *testing.T) {
	var sent []int
	for _, n := range []int{1_000, 100_000} {
		g := newGameOn(t, nil)
		g.Profile()
		walk, total := g.field(n), 0
		for range 60 {
			walk()
			if total += g.pushed().Sent; g.pushed().Visited > 400 {
				t.Fatalf("%d sources: %+v", n, g.pushed())
			}
		}
		if g.run(1); g.pushed().Sent != 0 {
			t.Errorf("%d sources at rest: %+v", n, g.pushed())
		}
		sent = append(sent, total)
	}
	if sent[0] != sent[1] || sent[0] < 600 {
		t.Errorf("the records sent are %v; they should be equal", sent)
	}
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	g := newGame(t)
	recorder := g.Profile()
	g.w.Spawn(audio.Loop("tone.wav"))
	e := g.w.Spawn(audio.Loop("tone.wav"))
	for _, c := range []struct {
		what string
		act  func()
		sent int
	}{
		{"the start", func() {}, 2},
		{"rest", func() {}, 0},
		{"an equal value", func() { g.sources.Edit(e).Volume = 1 }, 0},
		{"an edit", func() { g.sources.Edit(e).Volume = 0.5 }, 1},
		{"full mode", func() { g.SetFull(true) }, 0},
		{"a removal", func() { g.sources.Remove(e) }, 1},
	} {
		c.act()
		if g.run(1); g.pushed().Sent != c.sent || recorder.Last("audio.apply").Sent != c.sent {
			t.Errorf("%s: %+v, want %d sent", c.what, g.pushed(), c.sent)
		}
	}
}

func TestSteadyFramesWithOneShotsAllocateNothing(t *testing.T) {
	g := newGame(t)
	g.settings.MaxVoices = 16
	walk := g.field(400)
	beep := g.w.Spawn(audio.Once("blip.wav"))
	ecs.Subscribe(g.w, func(ecs.Entity, audio.Finished) {
		audio.Restart(g.w, beep)
		audio.Play(g.w, audio.Once("blip.wav"))
	})
	if err := g.Systems().Add(schedule.System{Name: "shoot", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		shots := ecs.SenderOf[audio.OneShot](s)
		return func(*schedule.Context) { shots.Send(audio.OneShot{Source: audio.Once("blip.wav")}) }
	}}); err != nil {
		t.Fatal(err)
	}
	lap := func() {
		for range 60 {
			audio.PlayAt(g.w, audio.Once("blip.wav"), geom.V(15, 0))
			walk()
			g.out.Take()
		}
	}
	lap()
	if allocs := alloctest.Count(lap); allocs != 0 || g.out.starts < 300 {
		t.Errorf("%d allocations, and %d voices started", allocs, g.out.starts)
	}
}

// BenchmarkLoops walks a listener through a field of sources, without mixing.
func BenchmarkLoops(b *testing.B) {
	small, large := newGameOn(b, nil).field(1_000), newGameOn(b, nil).field(100_000)
	var times [2]time.Duration
	for b.Loop() {
		for i, walk := range []func(){small, large} {
			start := time.Now()
			walk()
			times[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(times[1])/float64(b.N), "ns/frame")
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-1000-sources")
}

// BenchmarkMix is a frame in which so many voices are mixed.
func BenchmarkMix(b *testing.B) {
	for _, voices := range []int{1, 64} {
		b.Run(fmt.Sprint(voices), func(b *testing.B) {
			g := newGame(b)
			g.files["a.wav"] = wav(44100, 1, sine(400), sine(300))
			ecs.NewSpawner(g.w, audio.Loop("a.wav")).SpawnMany(voices, nil)
			g.run(1)
			for b.Loop() {
				g.tick(frameTime)
				g.out.Take()
			}
			b.ReportMetric(100*float64(b.Elapsed())/float64(b.N)/float64(frameTime), "%-of-a-core")
		})
	}
}
