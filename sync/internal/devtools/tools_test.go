package devtools

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// bench is open tools on a paused 1 m box at (2, 7) over a floor, in a view 10 m high around (0, 4).
type bench struct {
	*Tools
	t     *testing.T
	world *ecs.World
	box   ecs.Entity
	input input.State
}

func newBench(t *testing.T) *bench {
	t.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(error) {})
	w.Spawn(transform.At(0, 4), render.Camera{Height: 10})
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	b := &bench{Tools: New(Config{Registry: sync.NewRegistry(), Open: true}), t: t, world: w}
	b.box = w.Spawn(transform.At(2, 7), physics.Dynamic(), physics.Solid(geom.Box(1, 1)), render.Sprite{})
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err == nil {
		err = b.Attach(frame)
	}
	if err != nil {
		t.Fatal(err)
	}
	b.ListErrors()
	frame.OnInput(b.Update)
	b.press(input.KeyP)
	return b
}

func (b *bench) advance(frames int) {
	for range frames {
		if err := b.frame.Tick(time.Second/60, &b.input, image.Pt(900, 200)); err != nil {
			b.t.Fatal(err)
		}
		b.input.ClearEvents()
	}
}

func (b *bench) press(keys ...input.Key) {
	for _, key := range keys {
		b.input.Press(key)
		b.input.Release(key)
		b.advance(1)
	}
}

func (b *bench) pointAt(x, y float64) { b.input.MoveCursor(geom.V(450+20*x, 100+20*(4-y))) }

func (b *bench) boxPosition() geom.Vec2 {
	return ecs.Read[transform.Transform](b.world).MustGet(b.box).Position
}

func (b *bench) drag(button input.Key, from, to geom.Vec2) {
	b.pointAt(from.X, from.Y)
	b.input.Press(button)
	b.advance(1)
	b.pointAt(to.X, to.Y)
	b.advance(1)
}

func (b *bench) underCursor() geom.Vec2 {
	view, _ := b.hand.views.At(b.input.Cursor())
	return view.ScreenToWorld(b.input.Cursor())
}

func wantNear(t *testing.T, what string, got, want geom.Vec2, within float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func TestDraggingMovesWhilePausedAndPullsWhilePlaying(t *testing.T) {
	b := newBench(t)
	b.drag(input.MouseLeft, geom.V(2.25, 7), geom.V(-2.75, 5))
	wantNear(t, "the moved box", b.boxPosition(), geom.V(-3, 5), 1e-9)
	b.press(input.KeyP)
	b.pointAt(-8, 6)
	b.advance(90)
	wantNear(t, "the grip", b.hand.gripInWorld(), geom.V(-8, 6), 0.1)
	if b.press(input.KeyGrave); b.world.Len() != 3 {
		t.Error("closing the tools left the hand in the world")
	}
}

func TestPanAndZoomKeepThePointUnderTheCursorWhileTheToolsAreOpen(t *testing.T) {
	b := newBench(t)
	b.drag(input.MouseRight, geom.V(3, 6), geom.V(-5, 2))
	wantNear(t, "after a pan the cursor", b.underCursor(), geom.V(3, 6), 1e-9)
	b.input.AddScroll(geom.V(0, 4))
	b.advance(1)
	wantNear(t, "after a zoom the cursor", b.underCursor(), geom.V(3, 6), 1e-9)
	b.input.Release(input.MouseRight)
	b.advance(1)
	b.pointAt(-3, 2)
	wantNear(t, "at twice the size the cursor", b.underCursor(), geom.V(4, 6), 1e-9)
	b.press(input.KeyGrave)
	wantNear(t, "with the tools closed the cursor", b.underCursor(), geom.V(-3, 2), 1e-9)
}

func TestClosingUndoesTheUsersPauseButNotTheGames(t *testing.T) {
	b := newBench(t)
	if b.press(input.KeyTab, input.KeyGrave); b.clock.halted() {
		t.Error("the game was left halted, with no key to resume it")
	}
	b.frame.SetPaused(true)
	if b.press(input.KeyGrave, input.KeyPeriod, input.KeyGrave); !b.frame.Paused() {
		t.Error("the game's own pause was undone")
	}
}

func TestTheTrafficViewTellsPushesFromWriteBacks(t *testing.T) {
	b := newBench(t)
	box, traffic := []ecs.Entity{b.box}, b.seam.traffic
	want := func(when string, pushed, writtenBack []ecs.Entity) {
		t.Helper()
		if !slices.Equal(traffic.pushed.entities, pushed) || !slices.Equal(traffic.writtenBack.entities, writtenBack) {
			t.Errorf("%s %v were pushed and %v written back", when, traffic.pushed.entities, traffic.writtenBack.entities)
		}
	}
	b.press(input.Key1)
	b.drag(input.MouseLeft, geom.V(2, 7), geom.V(-3, 5))
	b.input.Release(input.MouseLeft)
	want("after a move", box, nil)
	b.press(input.KeyPeriod)
	b.advance(2)
	want("after a step", nil, box)
}

func TestABadValueShowsOnTheHUDForAWhileAndStaysInTheList(t *testing.T) {
	b, handled := newBench(t), 0
	b.world.SetErrorHandler(func(error) { handled++ })
	showsIt := func() bool {
		return slices.ContainsFunc(b.display.notices, func(n Notice) bool { return strings.Contains(n.Details, "Friction is -1") })
	}
	ecs.Write[physics.Collider](b.world).Edit(b.box).Friction = -1
	b.advance(2)
	atFirst := showsIt()
	b.advance(400)
	later := showsIt()
	if b.press(input.Key4); !atFirst || later || !showsIt() || handled != 1 {
		t.Errorf("shown at first: %v, later: %v, in the list: %v; the game's handler got %d", atFirst, later, showsIt(), handled)
	}
}

func TestTheGateKeepsWhatIsClaimedButNotADragInProgress(t *testing.T) {
	var g gate
	var in input.State
	in.Press(input.MouseLeft)
	in.Press(input.KeyA)
	in.AddScroll(geom.V(0, 1))
	all := claim{pointer: true, keyboard: true}
	if g.pass(&in, all); g.state != (input.State{}) {
		t.Error("input that was claimed came through")
	}
	g.pass(&in, claim{})
	in.ClearEvents()
	in.MoveCursor(geom.V(5, 5))
	if g.pass(&in, all); !g.state.Down(input.MouseLeft) || g.state.Cursor() != in.Cursor() || !g.state.Released(input.KeyA) {
		t.Error("the drag was cut short, or a key stayed down while a field had the keyboard")
	}
	if g.pass(&in, claim{}); g.state.Down(input.KeyA) {
		t.Error("a key came down again without a press")
	}
}

func TestAChordIsTheGamesEvenIfItIsOverWithinAFrame(t *testing.T) {
	b := newBench(t)
	seen := ecs.ReadResource[input.State](b.world).Peek()
	chord := func(key input.Key) {
		b.input.Press(input.KeyLeftControl)
		b.input.Release(input.KeyLeftControl)
		b.press(key)
	}
	b.pointAt(10, 4)
	for _, key := range []input.Key{input.KeyC, input.KeyGrave} {
		if chord(key); !seen.Pressed(key) || b.world.Len() != 3 || !b.open {
			t.Errorf("the tools took Ctrl+%v", key)
		}
	}
	b.press(input.Key6)
	chord(input.KeyF)
	if b.press(input.KeyW); seen.Pressed(input.KeyW) {
		t.Error("Ctrl+F did not go to the search field")
	}
}

func TestTheGameGetsThePointerBackWithoutTheMotionThatItMissed(t *testing.T) {
	b := newBench(t)
	seen := ecs.ReadResource[input.State](b.world).Peek()
	b.pointAt(0, 4)
	b.press(input.KeyGrave, input.KeyGrave)
	b.pointAt(10, 4)
	b.advance(1)
	b.pointAt(11, 4)
	if b.press(input.KeyGrave); seen.Motion() != geom.V(20, 0) || seen.Cursor() != b.input.Cursor() {
		t.Errorf("the cursor is at %v and moved by %v", seen.Cursor(), seen.Motion())
	}
}
