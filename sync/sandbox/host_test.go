package sandbox_test

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// host stands in for the window, with input from the test.
type host struct {
	sandbox.Window
	t     *testing.T
	use   func(*host)
	tick  func(time.Duration, *input.State, image.Point) error
	size  image.Point
	input input.State

	frame                      *sync.Frame // the latest to be opened
	picture                    *image.RGBA
	title                      string
	idled, stopped, fullscreen bool
	cursor                     window.CursorMode
}

func newHost(t *testing.T, use func(*host)) *host {
	t.Helper()
	return &host{Window: sandbox.WindowOf(ecs.NewWorld()), t: t, use: use, size: image.Pt(90, 20)}
}

func (h *host) Run(tick func(time.Duration, *input.State, image.Point) error) error {
	h.tick = tick
	h.press(input.KeyP)
	h.use(h)
	return nil
}

func (h *host) Show(picture *image.RGBA) error    { h.picture = picture; return nil }
func (h *host) Fullscreen() bool                  { return h.fullscreen }
func (h *host) SetFullscreen(on bool)             { h.fullscreen = on }
func (h *host) SetCursorMode(m window.CursorMode) { h.cursor = m }
func (h *host) SetTitle(title string)             { h.title = title }
func (h *host) Idle(time.Duration)                { h.idled = true }
func (h *host) Stop()                             { h.stopped = true }
func (h *host) Close()                            {}

// onHost runs dropScene, paused, and returns what went to standard error.
func onHost(t *testing.T, use func(*host), args ...string) string {
	t.Helper()
	h, config := newHost(t, use), stockConfig()
	config.Setup = func(frame *sync.Frame) error { h.frame = frame; return nil }
	config.OpenHost = func(c window.Config) (sandbox.Host, error) { h.size = c.Size; return h, nil }
	got := runWith(config, append([]string{"-scene", dropScene, "-size", "900x200", "-render", "null"}, args...)...)
	if got.code != exitSuccess {
		t.Fatalf("exit code %d\n%s", got.code, got.stderr)
	}
	return got.stderr
}

func (h *host) advance(frames int) {
	for range frames {
		h.idled = false
		if err := h.tick(time.Second/60, &h.input, h.size); err != nil {
			h.t.Fatal(err)
		}
		h.input.ClearEvents()
	}
}

func (h *host) press(keys ...input.Key) {
	for _, key := range keys {
		h.input.Press(key)
		h.input.Release(key)
		h.advance(1)
	}
}

func (h *host) pointAt(x, y float64) { h.input.MoveCursor(dropPixel(geom.V(x, y), h.size)) }

func TestAHostIsShownThePictureAndToldToStop(t *testing.T) {
	onHost(t, func(h *host) {
		wantBoxAt(t, h.picture, geom.V(2, 7))
		wantText(t, h.title, "render soft", "paused")
		if h.press(input.KeyEscape); !h.stopped {
			t.Error("Escape did not stop the host")
		}
	}, "-render", "soft", "-hud=false")
}

func TestKeysControlTimeAndTheScene(t *testing.T) {
	onHost(t, func(h *host) {
		want := func(when string, entities int, steps uint64) {
			t.Helper()
			w := h.frame.World()
			if got := ecs.ReadResource[schedule.Time](w).Get().Steps; w.Len() != entities || got != steps {
				t.Errorf("%s there are %d entities and %d steps, want %d and %d", when, w.Len(), got, entities, steps)
			}
		}
		h.pointAt(-6, 5)
		h.press(input.KeyB, input.KeyC, input.KeyPeriod)
		want("after spawning", 5, 1)
		h.press(input.KeyX)
		want("after deleting", 4, 1)
		h.press(input.KeyF4, input.KeyF5, input.KeyMinus, input.KeyR)
		h.advance(1)
		want("after a restart", 3, 0)
		if !h.frame.Full() || h.frame.Interpolating() {
			t.Error("the restart lost the settings")
		}
		h.press(input.KeyP)
		h.advance(9)
		want("at half speed", 3, 5)
		h.press(input.KeyTab)
		h.advance(4)
		want("while editing", 3, 5)
	})
}

func TestTheSceneSharesTheKeysUntilTheToolsCloseAndThenHasThemAll(t *testing.T) {
	onHost(t, func(h *host) {
		frame, keys := h.frame, ecs.ReadResource[input.State](h.frame.World()).Peek()
		if h.press(input.KeyB); !keys.Pressed(input.KeyB) || frame.World().Len() != 4 {
			t.Error("B did not reach both the scene and the tools")
		}
		h.press(input.KeyGrave, input.KeyR, input.KeyEscape, input.KeyB)
		if h.frame != frame || h.stopped || !keys.Pressed(input.KeyB) || frame.World().Len() != 4 {
			t.Error("closed tools acted on a key, or kept it from the scene")
		}
	})
}

func TestASaveInMidDragLeavesTheHandOut(t *testing.T) {
	saved := tempFile(t, "world.json")
	onHost(t, func(h *host) {
		h.pointAt(2, 7)
		h.input.Press(input.MouseLeft)
		h.press(input.KeyP)
		h.pointAt(-8, 6)
		h.advance(2)
		if h.press(input.KeyF6); h.frame.World().Len() != 4 || readWorld(t, saved).Len() != 3 {
			t.Errorf("there is no hand, or it was saved:\n%s", readText(t, saved))
		}
	}, "-save", saved)
}

func TestAnotherSceneNeverReplacesTheLoadedFileAndABrokenOneChangesNothing(t *testing.T) {
	level := readText(t, dropScene)
	t.Chdir(t.TempDir())
	write := func(text string) { put(t, "level.json", text) }
	write(level)
	stderr := onHost(t, func(h *host) {
		w := h.frame.World()
		write("{")
		if h.press(input.KeyR, input.KeyB); w.Len() != 4 {
			t.Error("a failed restart replaced the world")
		}
		write(level)
		h.press(input.KeyRightBracket)
	}, "-scene", "level.json", "-save", "level.json")
	if strings.Count(stderr, "cannot load level.json") != 1 {
		t.Errorf("standard error:\n%s", stderr)
	}
	if readText(t, "level.json") != level || readWorld(t, "sandbox-1.json").Len() <= 3 {
		t.Error("the next scene was not saved apart from the first")
	}
}

func TestAPausedSandboxRestsUntilItIsTouched(t *testing.T) {
	onHost(t, func(h *host) {
		rests := func(frames int) bool { h.advance(frames); return h.idled }
		untouched := rests(5)
		h.pointAt(0, 0)
		touched := rests(1)
		h.advance(5)
		h.size.X++
		resized := rests(1)
		h.press(input.KeyP)
		if playing := rests(10); !untouched || touched || resized || playing {
			t.Errorf("resting: untouched %v, touched %v, resized %v, playing %v", untouched, touched, resized, playing)
		}
	})
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	onHost(t, func(h *host) {
		h.press(input.KeyP, input.Key1, input.Key2, input.Key4, input.KeyF1)
		h.advance(60)
		if allocs := testing.AllocsPerRun(20, func() { h.advance(1) }); allocs != 0 {
			t.Errorf("a frame made %v allocations", allocs)
		}
	}, "-physics", "null", "-workers", "1")
}

func TestAnEditToAZeroThatMeansADefaultIsAWarning(t *testing.T) {
	wantText(t, onHost(t, func(h *host) {
		w := h.frame.World()
		ecs.Write[transform.Transform](w).Edit(w.Find("box")).Scale = geom.Vec2{}
		h.advance(2)
	}), "warning", `"box"`, "Transform.Scale was set to 0")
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

// tinted is a renderer that is built on another, and so has all of its methods.
type tinted struct{ *soft.Backend }

func (r tinted) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	picture, err := r.Backend.ReadPixels(id)
	if err == nil {
		picture.Pix[2] = 200
	}
	return picture, err
}

func TestAHostIsShownWhatARenderersReadPixelsGives(t *testing.T) {
	h := newHost(t, func(*host) {})
	got := runWith(sandbox.Config{
		Renderers: []sandbox.Renderer{{Name: "tinted", Open: func() (driver.Backend, error) { return tinted{soft.New()}, nil }}},
		OpenHost:  func(window.Config) (sandbox.Host, error) { return h, nil },
	}, "-scene", dropScene, "-hud=false")
	if got.code != exitSuccess || h.picture.Pix[2] != 200 {
		t.Errorf("the window and a screenshot would differ; exit code %d\n%s", got.code, got.stderr)
	}
}

func TestAnotherHostHasOpenGLOnlyIfItIsAskedFor(t *testing.T) {
	config := sandbox.Config{OpenHost: func(window.Config) (sandbox.Host, error) { return &host{}, nil }}
	wantText(t, runWith(config, "-version").stdout, "render backends: soft, null")
	config.Renderers = []sandbox.Renderer{{Name: "opengl"}}
	wantText(t, runWith(config, "-version").stdout, "render backends: opengl, soft, null")
}

func TestTheListMakesRoomForALongName(t *testing.T) {
	config := sandbox.Config{Renderers: []sandbox.Renderer{{Name: "watercolour", Open: func() (driver.Backend, error) { return soft.New(), nil }}}}
	wantText(t, runWith(config, "list").stdout, "  soft         draws")
}

func TestASceneThatPanicsLeavesThePresentOneRunning(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	saved := tempFile(t, "world.json")
	h := newHost(t, func(h *host) { h.press(input.KeyRightBracket) })
	got := runWith(sandbox.Config{
		Scenes:   []sandbox.Scene{{Name: "broken", Build: func(*sync.Frame, sandbox.Params) error { panic("snap") }}},
		OpenHost: func(window.Config) (sandbox.Host, error) { return h, nil },
	}, "-scene", dropScene, "-save", saved)
	if wantText(t, got.stderr, "cannot load broken: panic: snap"); got.code != exitSuccess || readWorld(t, saved).Len() != 3 {
		t.Errorf("exit code %d\n%s", got.code, got.stderr)
	}
}
