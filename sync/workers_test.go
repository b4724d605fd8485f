package sync_test

import (
	"bytes"
	"image"
	"math"
	"runtime"
	"testing"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/internal/workers"
	"github.com/tandem2d/tandem/sync"
)

// A run this long is placed by several workers. Some of its rows stay, and some go bad and come back.
func TestLongRunsGiveTheSameOnAnyNumberOfWorkers(t *testing.T) {
	const n = 2*workers.RowsPerPiece + 100
	var games []*game
	var reported [3]int
	for i, config := range []sync.Config{{Workers: 1}, {Workers: 3}, {Workers: 3, Full: true}} {
		config.Render = soft.New()
		g := newGame(t, config).build(scenes.Field(), n, 0)
		g.size = image.Pt(96, 54)
		g.w.SetErrorHandler(func(error) { reported[i]++ })
		q := ecs.NewQuery(g.w)
		places := ecs.Write[transform.Transform](q)
		g.on(schedule.PrePhysics, func(c *schedule.Context) {
			for batch := range q.Batches() {
				column := places.Of(batch)
				for row := 10; row < len(column); row += 2 {
					column[row].Position.X++
					if column[row].Rotation = 1; row%1000 == 0 && c.Time.Frames == 1 {
						column[row].Rotation = math.NaN()
					}
				}
			}
		})
		games = append(games, g)
	}
	for frame := range 3 {
		for _, g := range games {
			g.run(1)
			want(t, "records sent", g.recorder.Last("render.upload"), games[0].recorder.Last("render.upload"))
			if !bytes.Equal(g.picture(), games[0].picture()) {
				t.Fatalf("the picture of frame %d differs from one worker's", frame)
			}
		}
	}
	want(t, "records sent", games[0].recorder.Last("render.upload").Sent, (n-10)/2)
	want(t, "errors", reported, [3]int{16, 16, 16})
	for _, g := range games[1:] {
		want(t, "the state is one worker's", g.state() == games[0].state(), true)
	}
}

// The rows go to and fro, and the cameras stand still: if more came into view, lists would grow.
func TestLongRunsAllocateNothing(t *testing.T) {
	const n = 2 * workers.RowsPerPiece
	g := newGame(t, sync.Config{Workers: 2})
	g.w.Spawn(render.Camera{Height: 10})
	ecs.NewSpawner(g.w, transform.At(0, 0), render.Sprite{Shape: geom.Box(1, 1)}).SpawnMany(n, nil)
	q := ecs.NewQuery(g.w)
	ecs.With[render.Sprite](q)
	places := ecs.Write[transform.Transform](q)
	g.on(schedule.PrePhysics, func(c *schedule.Context) {
		for batch := range q.Batches() {
			column := places.Of(batch)
			for row := range column {
				column[row].Position = geom.V(float64(row), float64(c.Time.Frames%2))
			}
		}
	})
	g.run(10)
	want(t, "allocations", testing.AllocsPerRun(10, func() { g.tick(step) }), 0)
	want(t, "records sent", g.recorder.Last("render.upload").Sent, n)
}

type parallelEngine struct {
	physicsdriver.Null
	workers int
}

func (e *parallelEngine) SetWorkers(count int) { e.workers = count }

func TestPhysicsBackendsAreToldTheNumberOfWorkers(t *testing.T) {
	for asked, told := range map[int]int{0: runtime.GOMAXPROCS(0), 1: 1, 5: 5} {
		first, second := new(parallelEngine), new(parallelEngine)
		g := newGame(t, sync.Config{Physics: first, Workers: asked})
		want(t, "the error of a swap", g.SetPhysics(second), nil)
		want(t, "the workers of the two backends", [2]int{first.workers, second.workers}, [2]int{told, told})
	}
}
