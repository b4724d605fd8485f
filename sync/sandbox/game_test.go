package sandbox_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

func TestAGameWithClosedToolsHasItsKeysTitleAndWindow(t *testing.T) {
	var opened window.Config
	escapes, config := 0, stockConfig()
	h := newHost(t, func(h *host) {
		h.frame.SetPaused(true)
		h.press(input.KeyEscape)
		if h.advance(5); escapes != 1 || h.stopped || h.idled || h.title != "" || !h.fullscreen {
			t.Errorf("with closed tools the game saw Escape %d times, and the host is %+v", escapes, h)
		}
		if h.press(input.KeyGrave, input.KeyF11, input.KeyEscape); escapes != 1 || !h.stopped || h.fullscreen {
			t.Errorf("with open tools the game saw Escape %d times, and the host is %+v", escapes, h)
		}
	})
	config.Title, config.ToolsClosed = "Rockets", true
	config.OpenHost = func(c window.Config) (sandbox.Host, error) { opened, h.size = c, c.Size; return h, nil }
	config.Setup = func(frame *sync.Frame) error {
		h.frame = frame
		sandbox.WindowOf(frame.World()).SetFullscreen(true)
		return frame.Systems().Add(schedule.Serial("menu", schedule.PrePhysics, func(w *ecs.World, _ *schedule.Context) {
			if ecs.ReadResource[input.State](w).Peek().Pressed(input.KeyEscape) {
				escapes++
			}
		}))
	}
	got := runWith(config, "-scene", dropScene, "-render", "null", "-fullscreen")
	if got.code != exitSuccess || opened.Title != "Rockets" || !opened.Fullscreen {
		t.Errorf("exit code %d, with the window %+v\n%s", got.code, opened, got.stderr)
	}
}

func TestTheToolsHaveAFreeCursorWhileTheyAreInView(t *testing.T) {
	onHost(t, func(h *host) {
		want := func(when string, mode window.CursorMode) {
			t.Helper()
			if h.cursor != mode {
				t.Errorf("%s the cursor's mode is %d, want %d", when, h.cursor, mode)
			}
		}
		sandbox.WindowOf(h.frame.World()).SetCursorMode(window.CursorCaptured)
		want("with open tools", window.CursorNormal)
		h.press(input.KeyGrave)
		want("once they are closed", window.CursorCaptured)
		sandbox.WindowOf(h.frame.World()).SetCursorMode(window.CursorHidden)
		want("after a change", window.CursorHidden)
		h.press(input.KeyGrave)
		want("once they are open again", window.CursorNormal)
	})
}

func TestAGameMayHaveTheAliasesAndTypesOfOptionalComponents(t *testing.T) {
	type ears struct{}
	config := stockConfig()
	config.Registry = sync.NewRegistry()
	scene.Register[ears](config.Registry, "audioListener", "Game")
	scene.Register[anim.Animator](config.Registry, "Clips", "Game")
	if got := runWith(config, "-scene", dropScene, "-headless", "-render", "null", "-frames", "1"); got.code != exitSuccess {
		t.Errorf("exit code %d\n%s", got.code, got.stderr)
	}
}

func TestAGameCanEndARunOffScreen(t *testing.T) {
	frames, config := 0, stockConfig()
	config.Setup = func(frame *sync.Frame) error {
		return frame.Systems().Add(schedule.Serial("end", schedule.Fixed, func(w *ecs.World, _ *schedule.Context) {
			if frames++; frames == 3 {
				sandbox.WindowOf(w).Stop()
			}
		}))
	}
	if got := runWith(config, "-scene", dropScene, "-headless", "-render", "null", "-frames", "100"); got.code != exitSuccess || frames != 3 {
		t.Errorf("exit code %d after %d frames, want 0 after 3\n%s", got.code, frames, got.stderr)
	}
}

func TestOnlyARunInRealTimeOnAHostSounds(t *testing.T) {
	for flag, want := range map[string]int{"-hud": 1, "-mute": 0, "-frames=0": 0} {
		opened, config := 0, stockConfig()
		config.OpenHost = func(window.Config) (sandbox.Host, error) { return newHost(t, func(*host) {}), nil }
		config.OpenAudio = func() (driver.Backend, error) { opened++; return memory.New(), nil }
		if got := runWith(config, "-scene", dropScene, "-render", "null", flag); got.code != exitSuccess || opened != want {
			t.Errorf("%s: exit code %d with %d audio backends, want %d\n%s", flag, got.code, opened, want, got.stderr)
		}
	}
}

func TestASceneFileMayHoldAnimationAndSound(t *testing.T) {
	path := tempFile(t, "scene.json")
	text := `{"version": 1, "entities": [{"components": {"Animator": {"sheet": "lost.json"}, "AudioSource": {"sound": "lost.wav"}}}]}`
	put(t, path, text)
	got := runSandbox("-scene", path, "-headless", "-render", "null", "-frames", "2")
	if wantText(t, got.stderr, "lost.json", "lost.wav"); got.code != exitSuccess {
		t.Errorf("exit code %d", got.code)
	}
}
