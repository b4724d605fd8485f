package main

import (
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync/profile"
)

// dropPixel returns where a point of dropScene is in a picture.
func dropPixel(at geom.Vec2, size image.Point) geom.Vec2 {
	return geom.V(float64(size.X)/2, float64(size.Y)/2).Add(geom.V(at.X, 4-at.Y).Mul(float64(size.Y) / 10))
}

// bench is the tool on dropScene, with input from the test in place of a window's.
type bench struct {
	*tool
	input input.State
}

func onBench(t *testing.T, use func(*bench), args ...string) {
	t.Helper()
	o, err := parseOptions(append([]string{"-headless", "-scene", dropScene, "-size", "900x200", "-render", "null"}, args...), false, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	recorder := profile.NewRecorder()
	err = withApp(t.Context(), o, recorder, io.Discard, func(a *app) error {
		tool, err := newTool(t.Context(), a, recorder)
		if err == nil {
			b := &bench{tool: tool}
			b.press(input.KeyP)
			use(b)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (b *bench) advance(frames int) {
	for range frames {
		b.run(time.Second/60, &b.input, b.size)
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

func (b *bench) pointAt(x, y float64) { b.input.MoveCursor(dropPixel(geom.V(x, y), b.size)) }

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
	saved := tempFile(t, "world.json")
	onBench(t, func(b *bench) {
		b.drag(input.MouseLeft, geom.V(2.25, 7), geom.V(-2.75, 5))
		wantNear(t, "the moved box", boxPosition(b.world), geom.V(-3, 5), 1e-9)
		b.press(input.KeyP)
		b.pointAt(-8, 6)
		b.advance(90)
		wantNear(t, "the grip", b.hand.gripInWorld(), geom.V(-8, 6), 0.1)
		if b.press(input.KeyF6); readWorld(t, saved).Len() != 3 {
			t.Errorf("the hand was saved:\n%s", readText(t, saved))
		}
	}, "-save", saved)
}

func TestPanAndZoomKeepThePointUnderTheCursorAndLeaveTheWorldAlone(t *testing.T) {
	before, after := tempFile(t, "before.json"), tempFile(t, "after.json")
	onBench(t, func(*bench) {}, "-save", before)
	onBench(t, func(b *bench) {
		b.drag(input.MouseRight, geom.V(3, 6), geom.V(-5, 2))
		wantNear(t, "after a pan the cursor", b.underCursor(), geom.V(3, 6), 1e-9)
		b.input.AddScroll(geom.V(0, 4))
		b.advance(1)
		wantNear(t, "after a zoom the cursor", b.underCursor(), geom.V(3, 6), 1e-9)
		b.input.Release(input.MouseRight)
		b.advance(1)
		b.pointAt(-3, 2)
		wantNear(t, "at twice the size the cursor", b.underCursor(), geom.V(4, 6), 1e-9)
	}, "-save", after)
	if readText(t, before) != readText(t, after) {
		t.Error("looking around changed the world")
	}
}

func TestKeysControlTimeAndTheScene(t *testing.T) {
	onBench(t, func(b *bench) {
		want := func(when string, entities int, steps uint64) {
			t.Helper()
			if got := b.display.time.Get().Steps; b.world.Len() != entities || got != steps {
				t.Errorf("%s there are %d entities and %d steps, want %d and %d", when, b.world.Len(), got, entities, steps)
			}
		}
		b.pointAt(-6, 5)
		b.press(input.KeyB, input.KeyC, input.KeyPeriod)
		want("after spawning", 5, 1)
		b.press(input.KeyX)
		want("after deleting", 4, 1)
		b.press(input.KeyF4, input.KeyF5, input.KeyMinus, input.KeyR)
		b.advance(1)
		want("after a restart", 3, 0)
		if !b.frame.Full() || b.frame.Interpolating() {
			t.Error("the restart lost the settings")
		}
		b.press(input.KeyP)
		b.advance(9)
		want("at half speed", 3, 5)
		b.press(input.KeyTab)
		b.advance(4)
		want("while editing", 3, 5)
	})
}

func TestAnotherSceneNeverReplacesTheLoadedFileAndABrokenOneChangesNothing(t *testing.T) {
	level := readText(t, dropScene)
	t.Chdir(t.TempDir())
	write := func(text string) {
		if err := os.WriteFile("level.json", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write(level)
	onBench(t, func(b *bench) {
		world := b.world
		write("{")
		if b.press(input.KeyR); b.world != world || b.problems.count != 1 {
			t.Errorf("a failed restart gave %d errors, or replaced the world", b.problems.count)
		}
		write(level)
		b.press(input.KeyRightBracket)
	}, "-scene", "level.json", "-save", "level.json")
	if readText(t, "level.json") != level || readWorld(t, "sandbox-1.json").Len() <= 3 {
		t.Error("the next scene was not saved apart from the first")
	}
}

func TestTheTrafficViewTellsPushesFromWriteBacks(t *testing.T) {
	onBench(t, func(b *bench) {
		box, traffic := []ecs.Entity{b.world.Find("box")}, b.display.seam.traffic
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
	})
}

func TestAPausedToolRestsUntilItIsTouched(t *testing.T) {
	onBench(t, func(b *bench) {
		b.advance(settleFrames)
		untouched := b.resting()
		b.pointAt(0, 0)
		b.advance(1)
		touched := b.resting()
		b.press(input.KeyP)
		if b.advance(2 * settleFrames); !untouched || touched || b.resting() {
			t.Errorf("resting: untouched %v, touched %v, playing %v", untouched, touched, b.resting())
		}
	})
}

func TestASteadyFrameOfTheToolAllocatesNothing(t *testing.T) {
	onBench(t, func(b *bench) {
		b.press(input.KeyP, input.Key1, input.Key2, input.Key4, helpKey)
		b.advance(60)
		if allocs := testing.AllocsPerRun(20, func() { b.advance(1) }); allocs != 0 {
			t.Errorf("a frame made %v allocations", allocs)
		}
	}, "-physics", "null", "-workers", "1")
}

func TestABadValueShowsOnTheHUDForAWhileAndStaysInTheList(t *testing.T) {
	onBench(t, func(b *bench) {
		showsIt := func() bool {
			return slices.ContainsFunc(b.display.notices, func(n notice) bool { return strings.Contains(n.details, "Friction is -1") })
		}
		ecs.Write[physics.Collider](b.world).Edit(b.world.Find("box")).Friction = -1
		b.advance(2)
		atFirst := showsIt()
		b.advance(400)
		later := showsIt()
		if b.press(input.Key4); !atFirst || later || !showsIt() {
			t.Errorf("shown at first: %v, later: %v, in the list: %v", atFirst, later, showsIt())
		}
	})
}

func TestTheGateKeepsWhatPanelsTakeButNotADragInProgress(t *testing.T) {
	var g gate
	var in input.State
	in.Press(input.MouseLeft)
	in.Press(input.KeyA)
	in.AddScroll(geom.V(0, 1))
	if g.pass(&in, true, true); g.State != (input.State{}) {
		t.Error("input that the panels took came through")
	}
	g.pass(&in, false, false)
	in.ClearEvents()
	in.MoveCursor(geom.V(5, 5))
	if g.pass(&in, true, true); !g.Down(input.MouseLeft) || g.Cursor() != in.Cursor() || g.Down(input.KeyA) {
		t.Error("the drag was cut short, or a key stayed down while a field had the keyboard")
	}
}

func TestTheHUDShowsInAScreenshotAndChangesNothingElse(t *testing.T) {
	files := func(hud string) (world, picture string) {
		saved, shot := tempFile(t, "world.json"), tempFile(t, "shot.png")
		succeed(t, "-headless", "-n", "12", "-frames", "5", "-size", "160x90", hud, "-save", saved, "-screenshot", shot)
		return readText(t, saved), readText(t, shot)
	}
	world, picture := files("-hud=true")
	if bareWorld, barePicture := files("-hud=false"); world != bareWorld || picture == barePicture {
		t.Errorf("same world: %v; same picture: %v", world == bareWorld, picture == barePicture)
	}
}

func TestEveryKeyIsBoundOnceAndDocumented(t *testing.T) {
	manual := readText(t, filepath.Join("..", "..", "docs", "sandbox.md"))
	taken := []input.Key{input.KeyLeft, input.KeyRight, input.KeyUp, input.KeyDown, input.KeyW, input.KeyA, input.KeyS, input.KeyD, input.KeySpace, input.KeySlash}
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if b.key != 0 && slices.Contains(taken, b.key) {
				t.Errorf("%v is taken", b.key)
			}
			if taken = append(taken, b.key); !strings.Contains(manual, "| `"+b.label+"` |") {
				t.Errorf("docs/sandbox.md has no row for %s", b.label)
			}
		}
	}
}

func TestAnEditToAZeroThatMeansADefaultIsAWarning(t *testing.T) {
	onBench(t, func(b *bench) {
		ecs.Write[transform.Transform](b.world).Edit(b.world.Find("box")).Scale = geom.Vec2{}
		b.advance(2)
		wantText(t, strings.Join(b.problems.recent, "\n"), "warning", `"box"`, "Transform.Scale was set to 0")
	})
}
