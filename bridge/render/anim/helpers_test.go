package anim_test

import (
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
)

// game has the sheet "hero", whose cells are 1 pixel wide: a region's X is its cell.
type game struct {
	*ecs.World
	tb        testing.TB
	frame     *sync.Frame
	animators ecs.Store[anim.Animator]
	sprites   ecs.Store[render.Sprite]
	reported  []error
}

var strip = anim.Grid{Width: 1, Height: 1}

func newGame(tb testing.TB, config sync.Config) *game {
	w := ecs.NewWorld()
	g := &game{World: w, tb: tb, animators: ecs.Component[anim.Animator](w), sprites: ecs.Component[render.Sprite](w)}
	w.SetErrorHandler(func(err error) { g.reported = append(g.reported, err) })
	tb.Cleanup(func() { g.wantReports() })
	var err error
	g.frame, err = sync.New(w, config)
	g.check(err)
	for _, texture := range []string{"hero", "art/hero.png"} {
		g.check(render.TexturesOf(w).Set(texture, image.NewRGBA(image.Rect(0, 0, 16, 1))))
	}
	steps := map[string][]int{"left": {0}, "right": {2}}
	g.check(anim.Define(w, "hero", anim.Sheet{Clips: map[string]anim.Clip{
		"run":    {Frames: strip.Frames(0.1, 0, 1, 2), Events: steps},
		"die":    {Frames: strip.Frames(0.1, 3, 4, 5), Events: steps, Mode: anim.Once},
		"bob":    {Frames: strip.Frames(0.1, 6, 7, 8, 9), Events: steps, Mode: anim.PingPong},
		"blink":  {Frames: append(strip.Frames(0.3, 10), strip.Frames(0.1, 11)...)},
		"statue": {Frames: strip.Frames(0.1, 12), Mode: anim.PingPong},
	}}))
	return g
}

func (g *game) check(err error) {
	if err != nil {
		g.tb.Helper()
		g.tb.Fatal(err)
	}
}

func (g *game) files(name, text string) {
	render.TexturesOf(g.World).SetFS(fstest.MapFS{name: {Data: []byte(text)}})
}

func (g *game) tick(elapsed time.Duration) { g.check(g.frame.Tick(elapsed, nil, image.Pt(16, 16))) }

func (g *game) steps(n int) {
	for range n {
		g.tick(time.Second / 60)
	}
}

func (g *game) cell(e ecs.Entity) int { return int(g.sprites.MustGet(e).Region.X) }

// cells returns what e shows now, and after each further tenth of a second.
func (g *game) cells(e ecs.Entity, n int) (cells []int) {
	g.tick(0)
	for range n {
		cells = append(cells, g.cell(e))
		g.steps(6)
	}
	return cells
}

// listen logs each event with the step in which it came.
func (g *game) listen() *[]string {
	var log []string
	now := ecs.ReadResource[schedule.Time](g.World)
	note := func(what string) { log = append(log, fmt.Sprint(what, "@", now.Get().Steps+1)) }
	ecs.Subscribe(g.World, func(_ ecs.Entity, e anim.Event) { note(e.Name) })
	ecs.Subscribe(g.World, func(_ ecs.Entity, e anim.Looped) { note("looped " + e.Clip) })
	ecs.Subscribe(g.World, func(_ ecs.Entity, e anim.Finished) { note("finished " + e.Clip) })
	return &log
}

func (g *game) wantReports(texts ...string) {
	g.tb.Helper()
	reported := g.reported
	if g.reported = nil; len(reported) != len(texts) {
		g.tb.Fatalf("reported %q, want %q", reported, texts)
	}
	for i, text := range texts {
		wantError(g.tb, reported[i], text)
	}
}

func wantError(tb testing.TB, err error, text string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		tb.Errorf("the error is %v, want one with %q", err, text)
	}
}

func want[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s: %v, want %v", what, got, want)
	}
}
