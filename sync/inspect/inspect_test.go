package inspect_test

import (
	"crypto/sha256"
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/inspect"
)

// Fuel is the game's own, and in no registry.
type Fuel struct{ Litres float64 }

// game drops a crate every few steps, on a click, and on P. Space kicks the barrel in the middle.
type game struct {
	t      *testing.T
	frame  *sync.Frame
	input  input.State
	barrel ecs.Entity
}

func newGame(t *testing.T, config sync.Config) *game {
	t.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	w.Spawn(transform.At(0, 1), render.Camera{Height: 12})
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(12, 1)))
	g := &game{t: t}
	g.barrel = w.Spawn(ecs.Name("barrel"), transform.At(0, 1), physics.Dynamic(), physics.Solid(geom.Box(2, 2)), render.Sprite{}, Fuel{5})
	config.Physics = box2d.New()
	frame, err := sync.New(w, config)
	check(t, err)
	g.frame = frame
	keys, fuel := ecs.ReadResource[input.State](w).Peek(), ecs.Write[Fuel](w)
	check(t, frame.Systems().Add(schedule.Serial("play", schedule.Fixed, func(w *ecs.World, c *schedule.Context) {
		if c.Time.Steps%7 == 0 || keys.Pressed(input.MouseLeft) || keys.Pressed(input.KeyP) {
			w.Spawn(transform.At(3+float64(c.Time.Steps%3)/10, 5), physics.Dynamic(), physics.Solid(geom.Box(1, 1)), render.Sprite{})
		}
		if keys.Pressed(input.KeySpace) {
			physics.ForcesOf(w).Impulse(g.barrel, geom.V(1, 4))
			fuel.Edit(g.barrel).Litres--
		}
	})))
	return g
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (g *game) tick() {
	check(g.t, g.frame.Tick(time.Second/60, &g.input, image.Pt(1280, 360)))
	g.input.ClearEvents()
}

func (g *game) tap(key input.Key) {
	g.input.Press(key)
	g.input.Release(key)
}

func (g *game) hash() [sha256.Size]byte {
	w, state := g.frame.World(), []byte{}
	q := ecs.NewQuery(w)
	places, speeds, bodies := ecs.Read[transform.Transform](q), ecs.Read[physics.Velocity](q), ecs.Read[physics.Body](q)
	for e := range q.Entities() {
		state = fmt.Appendf(state, "%d %d %x %x %v\n", e.Index(), e.Serial(), places.MustGet(e).Position.X, speeds.MustGet(e).Linear.Y, bodies.MustGet(e))
	}
	return sha256.Sum256(fmt.Append(state, ecs.Read[Fuel](w).MustGet(g.barrel)))
}

func TestLookingChangesNothingInARun(t *testing.T) {
	alone, watched := newGame(t, sync.Config{}), newGame(t, sync.Config{})
	check(t, inspect.Attach(watched.frame, inspect.Config{}))
	in := &watched.input
	tap := func(key input.Key) func() { return func() { watched.tap(key) } }
	looks := []func(){
		tap(input.KeyGrave), tap(input.Key1), tap(input.Key2), tap(input.Key3), tap(input.Key4),
		func() { in.MoveCursor(geom.V(640, 180)); in.Press(input.MouseLeft) }, // on the barrel
		func() { in.MoveCursor(geom.V(641, 181)) },
		func() { in.Release(input.MouseLeft) },
		func() { in.Press(input.MouseRight) },
		func() { in.MoveCursor(geom.V(600, 100)); in.AddScroll(geom.V(0, 3)) },
		func() { in.Release(input.MouseRight) },
		tap(input.Key5), tap(input.Key6), tap(input.KeyF1), tap(input.KeyF4), tap(input.KeyF5), tap(input.KeyHome), tap(input.KeyGrave),
	}
	for frame := range 10 * len(looks) {
		if frame%10 == 0 {
			looks[frame/10]()
		}
		if frame%25 == 24 {
			alone.tap(input.KeySpace)
			watched.tap(input.KeySpace)
		}
		alone.tick()
		if watched.tick(); alone.hash() != watched.hash() {
			t.Fatalf("the runs differ in frame %d", frame)
		}
	}
}

func TestOpenToolsTakeTheirInputAndClosedOnesOnlyTheirKey(t *testing.T) {
	g := newGame(t, sync.Config{})
	check(t, inspect.Attach(g.frame, inspect.Config{Key: input.KeyF9}))
	seen := ecs.ReadResource[input.State](g.frame.World()).Peek()
	pressed := func(keys ...input.Key) []input.Key {
		for _, key := range keys {
			g.tap(key)
		}
		g.tick()
		return slices.DeleteFunc(keys, func(key input.Key) bool { return !seen.Pressed(key) })
	}
	g.input.Type('p')
	if got := pressed(input.KeyP, input.MouseLeft, input.KeyGrave); len(got) != 3 || g.frame.Paused() || string(seen.Text()) != "p" {
		t.Errorf("with the tools closed the game got only %v and %q", got, seen.Text())
	}
	if got := pressed(input.KeyF9); len(got) != 0 {
		t.Error("the game got the tools' key")
	}
	g.input.Type('p')
	if got := pressed(input.KeyP, input.MouseLeft, input.KeyW); !slices.Equal(got, []input.Key{input.KeyW}) || !g.frame.Paused() || len(seen.Text()) > 0 {
		t.Errorf("with the tools open the game got %v and %q", got, seen.Text())
	}
}

func TestTheInspectorEditsAComponentThatNoRegistryKnows(t *testing.T) {
	g := newGame(t, sync.Config{})
	check(t, inspect.Attach(g.frame, inspect.Config{Open: true}))
	g.tick()
	g.input.Type([]rune("/barrel:Fuel.Litres=42")...)
	g.tick()
	g.tap(input.KeyEnter)
	if g.tick(); ecs.Read[Fuel](g.frame.World()).MustGet(g.barrel).Litres != 42 {
		t.Error("the edit did not arrive")
	}
}

func TestClosedToolsDrawNothingAndAllocateNothing(t *testing.T) {
	picture := func(attach bool, keys ...input.Key) []uint8 {
		g := newGame(t, sync.Config{Render: soft.New()})
		g.frame.SetPaused(true)
		if attach {
			check(t, inspect.Attach(g.frame, inspect.Config{}))
		}
		for _, key := range keys {
			g.tap(key)
			g.tick()
		}
		g.tick()
		picture, err := g.frame.Render().Picture()
		check(t, err)
		return picture.Pix
	}
	bare := picture(false)
	if slices.Equal(picture(true, input.KeyGrave), bare) || !slices.Equal(picture(true, input.KeyGrave, input.Key2, input.Key3, input.Key5, input.KeyGrave), bare) {
		t.Error("open tools do not show, or closed ones do")
	}

	g := newGame(t, sync.Config{Workers: 1})
	g.frame.SetPaused(true)
	check(t, inspect.Attach(g.frame, inspect.Config{}))
	g.tick()
	if allocs := testing.AllocsPerRun(20, g.tick); allocs != 0 {
		t.Errorf("a frame made %v allocations", allocs)
	}
}
