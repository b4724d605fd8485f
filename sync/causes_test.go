package sync_test

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// spender passes the time that some work takes. In a test it is time.Sleep on a clock that
// nothing else moves, so that the work has the same price on any machine.
type spender func(time.Duration)

const rayPrice = 5 * time.Microsecond

// pricedPhysics charges for each awake body, each new one and each probe.
type pricedPhysics struct {
	driver.Backend
	spend spender
}

func (b pricedPhysics) Apply(batch *driver.Batch, out *driver.Results) error {
	b.spend(time.Duration(len(batch.CreateBodies)) * 5 * time.Microsecond)
	return b.Backend.Apply(batch, out)
}

func (b pricedPhysics) Step(dt float64, out *driver.Results) error {
	err := b.Backend.Step(dt, out)
	b.spend(time.Duration(len(out.Bodies)) * 20 * time.Microsecond)
	return err
}

func (b pricedPhysics) Query(probes []driver.Probe, out *driver.Candidates) error {
	b.spend(time.Duration(len(probes)) * rayPrice)
	return b.Backend.Query(probes, out)
}

// ember is a drawable that charges for each row that render.push goes through.
type (
	ember  struct{ Heat int }
	embers struct{ spend spender }
)

func (e embers) Mirror(_ *render.Mirror, all []ember) {
	e.spend(time.Duration(len(all)) * time.Microsecond)
}
func (embers) Draw(*render.Canvas, render.Seen[ember]) {}

// pricedFiles charges for each file opened.
type pricedFiles struct {
	fstest.MapFS
	open func()
}

func (f pricedFiles) Open(name string) (fs.File, error) {
	f.open()
	return f.MapFS.Open(name)
}

// load is how much a game does of each of five things.
type load struct{ rays, idleRows, awake, garbage, textureSide int }

// playWith runs a game for 70 frames after its set-up. The texture appears in frame 40.
func playWith(tb testing.TB, l load, spend spender) *game {
	tb.Helper()
	g := newGame(tb, sync.Config{Physics: pricedPhysics{box2d.New(), spend}, Workers: 1})
	g.w.Spawn(transform.At(0, -1), physics.Solid(geom.Box(1000, 1)))
	for i := range l.awake {
		at := transform.At(float64(i%100)*2, float64(i/100))
		g.w.Spawn(at, physics.Body{Type: physics.DynamicBody, NeverSleep: true}, physics.Solid(geom.Box(1, 1)))
	}

	render.AddDrawable(g.Render(), embers{spend})
	for range l.idleRows {
		g.w.Spawn(transform.At(0, 0), ember{})
		g.w.Spawn(ecs.Name("bystander"))
	}
	g.must(g.Systems().Add(eachRow("cool", func(*ember) {})))

	queries := physics.QueriesOf(g.w)
	g.must(g.Systems().Add(schedule.Serial("look", schedule.Fixed, func(*ecs.World, *schedule.Context) {
		for i := range l.rays {
			_, _, err := queries.Ray(geom.V(float64(i%200), 30), geom.V(float64(i%190), -5), physics.Filter{})
			g.must(err)
		}
	})))

	labels := make([]*[48]byte, l.garbage)
	g.must(g.Systems().Add(schedule.Serial("label", schedule.PostPhysics, func(*ecs.World, *schedule.Context) {
		for i := range labels {
			labels[i] = new([48]byte)
		}
		spend(time.Duration(len(labels)) * 120 * time.Nanosecond)
	})))

	var file bytes.Buffer
	g.must(png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, l.textureSide, l.textureSide))))
	render.TexturesOf(g.w).SetFS(pricedFiles{fstest.MapFS{"boss.png": {Data: file.Bytes()}}, func() {
		spend(time.Duration(l.textureSide*l.textureSide) * 2 * time.Microsecond)
	}})

	g.run(2)
	g.recorder.Reset()
	g.run(40)
	g.w.Spawn(transform.At(0, 0), render.Sprite{Shape: geom.Box(1, 1), Texture: "boss.png"})
	g.run(30)
	return g
}

// slowGames each have a little of all five troubles, and much of one. Those for a real clock have more.
var slowGames = map[string]struct {
	load, real load
	first      profile.Finding
	says       string
}{
	"rays": {
		load{600, 100, 5, 500, 70}, load{5000, 100, 5, 500, 70},
		profile.Finding{Kind: profile.QueryBound, Pass: "physics.query", System: "look"}, "about 600 a frame",
	},
	"idle writes": {
		load{20, 3000, 5, 500, 70}, load{20, 100_000, 5, 500, 70},
		profile.Finding{Kind: profile.IdleWrites, Pass: "render.push", System: "cool", Component: "ember"}, "all or nearly all of them unchanged",
	},
	"awake bodies": {
		load{20, 100, 150, 500, 70}, load{20, 100, 3000, 500, 70},
		profile.Finding{Kind: profile.SolverBound, Pass: "physics.step"}, "about 150 bodies awake",
	},
	"allocation": {
		load{20, 100, 5, 20_000, 70}, load{20, 100, 5, 100_000, 70},
		profile.Finding{Kind: profile.Allocation, Pass: "label", System: "label"}, "About 20,000 objects",
	},
	"a loading hitch": {
		load{20, 100, 5, 500, 300}, load{20, 100, 5, 500, 2048},
		profile.Finding{Kind: profile.Hitching, Pass: "render.push"}, "a texture decoded (boss.png)",
	},
}

func culpritOf(f profile.Finding) profile.Finding {
	return profile.Finding{Kind: f.Kind, Pass: f.Pass, System: f.System, Component: f.Component}
}

func TestFiveSlowGamesEachGetTheirCauseFirst(t *testing.T) {
	for name, c := range slowGames {
		runTimeless(t, name, func(t *testing.T) {
			g := playWith(t, c.load, time.Sleep)
			for view, report := range map[string]profile.Report{"report": g.recorder.Report(), "live view": g.recorder.Recent()} {
				findings := report.Findings
				if len(findings) < 3 || culpritOf(findings[0]) != c.first || !strings.Contains(findings[0].Problem, c.says) {
					t.Fatalf("the %s should find %+v and %q first, and lesser troubles too:\n%+v", view, c.first, c.says, findings)
				}
				want(t, "whether most of the frame is at stake", findings[0].Cost > report.Frame.Mean/2, true)
				want(t, "whether the costliest come first", slices.IsSortedFunc(findings, func(a, b profile.Finding) int { return int(b.Cost - a.Cost) }), true)
			}
		})
	}
}

// BenchmarkFirstFinding plays the same games by the real clock. It reports how often the
// first finding is right, and its share of the frame.
func BenchmarkFirstFinding(b *testing.B) {
	for name, c := range slowGames {
		b.Run(name, func(b *testing.B) {
			var right, share float64
			for b.Loop() {
				report := playWith(b, c.real, func(time.Duration) {}).recorder.Report()
				if f := report.Findings; len(f) > 0 && culpritOf(f[0]) == c.first {
					right, share = right+1, share+float64(f[0].Cost)/float64(report.Frame.Mean)
				}
			}
			b.ReportMetric(right/float64(b.N), "right")
			b.ReportMetric(share/math.Max(right, 1), "share")
			b.ReportMetric(0, "ns/op")
		})
	}
}
