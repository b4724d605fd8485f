package arcade_test

import (
	"image"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/arcade"
	"github.com/tandem2d/tandem/sync"
)

// game is a world on the arcade engine, in which any report fails the test.
type game struct {
	*ecs.World
	t     *testing.T
	frame *sync.Frame
}

func newGame(t *testing.T) game {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	frame, err := sync.New(w, sync.Config{Physics: arcade.New()})
	if err != nil {
		t.Fatal(err)
	}
	return game{w, t, frame}
}

func (g game) run(frames int) {
	for range frames {
		if err := g.frame.Tick(time.Second/60, nil, image.Point{}); err != nil {
			g.t.Fatal(err)
		}
	}
}

func (g game) wantAt(e ecs.Entity, want geom.Vec2, tolerance float64) {
	g.t.Helper()
	if got := ecs.Read[transform.Transform](g.World).MustGet(e).Position; !(got.Sub(want).Len() <= tolerance) {
		g.t.Errorf("%v is at %v, want %v within %v", e, got, want, tolerance)
	}
}

// stack returns the top one of ten boxes on a floor.
func (g game) stack() (top ecs.Entity) {
	g.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	for i := range 10 {
		top = g.Spawn(transform.At(0, 0.5+1.1*float64(i)), physics.Dynamic(), physics.Solid(geom.Box(1, 1)))
	}
	return top
}

func TestStackStandsStill(t *testing.T) {
	g := newGame(t)
	top := g.stack()
	g.run(300)
	g.wantAt(top, geom.V(0, 9.6), 0.1) // each of ten contacts keeps up to 2 cm
	settled := ecs.Read[transform.Transform](g.World).MustGet(top).Position
	g.run(300)
	g.wantAt(top, settled, 1e-4)
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.stack()
	g.run(300)
	if allocations := testing.AllocsPerRun(20, func() { g.run(1) }); allocations != 0 {
		t.Errorf("a frame makes %v allocations, want none", allocations)
	}
}

func TestBoxSlidesOverTheJoinsOfTiles(t *testing.T) {
	g := newGame(t)
	for x := range 20 {
		g.Spawn(transform.At(float64(x), -0.5), physics.Collider{Shape: geom.Box(1, 1)})
	}
	box := g.Spawn(transform.At(0, 0.515), physics.Dynamic(), physics.Solid(geom.Box(1, 1)), physics.Velocity{Linear: geom.V(1.1, 0)})
	g.run(600)
	g.wantAt(box, geom.V(11, 0.515), 0.01)
}

func TestBallGlancesOffACorner(t *testing.T) {
	g := newGame(t)
	physics.SettingsOf(g.World).Gravity = geom.Vec2{}
	g.Spawn(transform.At(-5, -5), physics.Collider{Shape: geom.Box(10, 10)})
	// It meets the corner at 45°, so its fall turns into a flight along +x.
	rubber := physics.Collider{Shape: geom.Circle(1), Restitution: 1}
	ball := g.Spawn(transform.At(0.71, 2.71), physics.Dynamic(), rubber, physics.Velocity{Linear: geom.V(0, -2)})
	g.run(120)
	g.wantAt(ball, geom.V(2.71, 0.71), 0.1)
}
