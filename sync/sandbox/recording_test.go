package sandbox_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/replay"
	"github.com/tandem2d/tandem/sync/sandbox"
)

func wantFailure(t *testing.T, got outcome, code int, parts ...string) {
	t.Helper()
	if got.code != code {
		t.Errorf("the exit code is %d, want %d\n%s", got.code, code, got.stderr)
	}
	wantText(t, got.stderr, parts...)
}

func TestARecordingNeedsNoOtherFlagAndRepeatsInAnotherProcess(t *testing.T) {
	recording, first, again := tempFile(t, "run.rec"), tempFile(t, "first.json"), tempFile(t, "again.json")
	succeed(t, "-headless", "-render", "null", "-scene", "churn", "-n", "50", "-seed", "4", "-size", "64x36", "-frames", "40", "-record", recording, "-save", first)
	if out, err := process(t, nil, "-replay", recording, "-save", again).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if readText(t, first) != readText(t, again) {
		t.Error("the replay ended in another world")
	}
	succeed(t, "-replay", recording, "-rollback", "3", "-sync", "full", "-workers", "1")
	wantFailure(t, runSandbox("-replay", recording, "-physics", "null"), exitFailure, "at step 1,", `physics was "box2d", and is "null"`)
	wantFailure(t, runSandbox("-replay", recording, "-seed", "5"), exitFailure, "step 0", `-seed was "4", and is "5"`)
	wantFailure(t, runSandbox("-replay", recording, "-sleep=false"), exitFailure, `-sleep was not given, and is "false"`)
}

func TestAGameThatEndedItselfIsProfiledInBothModes(t *testing.T) {
	recording := tempFile(t, "run.rec")
	config := sandbox.Config{Setup: func(frame *sync.Frame) error {
		return frame.Systems().Add(schedule.Serial("quit", schedule.Fixed, func(w *ecs.World, c *schedule.Context) {
			if c.Time.Steps == 4 {
				sandbox.WindowOf(w).Stop()
			}
		}))
	}}
	wantFailure(t, runWith(config, "-scene", dropScene, "-headless", "-render", "null", "-frames", "30", "-record", recording), exitSuccess)
	got := runWith(config, "profile", "-replay", recording, "-compare", "-json")
	var both struct{ Dirty, Full struct{ Frames int } }
	if err := json.Unmarshal([]byte(got.stdout), &both); err != nil || both.Dirty.Frames != 5 || both.Full.Frames != 5 || got.stderr != "" {
		t.Errorf("the frames are %+v, want 5 in each mode; %v\n%s", both, err, got.stderr)
	}
}

func TestEditsWithTheMouseAndTheInspectorAreReplayedAndProfiled(t *testing.T) {
	recording, first, again := tempFile(t, "run.rec"), tempFile(t, "first.json"), tempFile(t, "again.json")
	frames := 0
	onHost(t, func(h *host) {
		h.press(input.KeyR, input.KeyP) // a new world, which runs
		h.pointAt(2, 7)
		h.input.Press(input.MouseLeft)
		h.advance(1)
		h.pointAt(4, 6)
		h.advance(20)
		h.input.Release(input.MouseLeft)
		h.press(input.KeyB)
		h.input.Type([]rune("/box:Transform.Rotation=0.5")...)
		h.advance(1)
		h.press(input.KeyEnter, input.Key5, input.Key7)
		h.advance(9)
		h.press(input.KeyComma, input.KeyComma, input.KeyP)
		h.advance(5)
		if frames = 46; boxPosition(h.frame.World()).X < 2.5 {
			t.Error("the drag did nothing")
		}
	}, "-record", recording, "-save", first)
	succeed(t, "-replay", recording, "-headless", "-save", again)
	if readText(t, first) != readText(t, again) {
		t.Error("the replay ended in another world")
	}
	var report struct{ Frames int }
	if err := json.Unmarshal([]byte(succeed(t, "profile", "-replay", recording, "-json").stdout), &report); err != nil || report.Frames != frames {
		t.Errorf("the profile has %d frames, want %d; %v", report.Frames, frames, err)
	}
}

func TestAReplayInAWindowKeepsThePaceOfItsRecording(t *testing.T) {
	const ms = time.Millisecond
	pass := func(h *host, times ...time.Duration) {
		for _, elapsed := range times {
			if err := h.tick(elapsed, &h.input, h.size); err != nil {
				t.Fatal(err)
			}
		}
	}
	recording := tempFile(t, "run.rec")
	onHost(t, func(h *host) { pass(h, 40*ms, 40*ms, 40*ms, time.Minute, 40*ms) }, "-record", recording)
	onHost(t, func(h *host) {
		want := func(when string, frames uint64, stopped bool) {
			t.Helper()
			if got := ecs.ReadResource[schedule.Time](h.frame.World()).Get().Frames - 1; got != frames || h.stopped != stopped {
				t.Errorf("%s, %d frames have run and stopped is %v; want %d and %v", when, got, h.stopped, frames, stopped)
			}
		}
		pass(h, 10*ms, 10*ms, 10*ms, 10*ms)
		want("on a faster display", 1, false)
		pass(h, 80*ms)
		want("on a slower one", 3, false)
		pass(h, 50*ms, 50*ms)
		want("in a long rest", 4, false)
		pass(h, 40*ms)
		want("a tenth of a second after it began", 5, false)
		pass(h, 40*ms)
		want("at the end", 5, true)
	}, "-replay", recording)
}

func TestAClickUnderANoticeThatOnlyTheLiveRunShowsIsReplayed(t *testing.T) {
	recording := tempFile(t, "run.rec")
	onHost(t, func(h *host) {
		h.press(input.KeyF12) // refused, as nothing is drawn; a replay ignores the key
		h.pointAt(-20, 1.5)
		h.press(input.KeyB)
		h.input.Press(input.MouseLeft)
		h.advance(1)
		h.pointAt(0, 8)
		h.advance(1)
		if w := h.frame.World(); ecs.Read[transform.Transform](w).MustGet(w.FindAll("box")[1]).Position.X < -1 {
			t.Error("the drag did nothing")
		}
	}, "-record", recording)
	succeed(t, "-replay", recording, "-headless", "-render", "null")
}

func TestAReplayCompilesTheScriptsOfItsRecordingOrThoseOfTheFlag(t *testing.T) {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	recorder, err := replay.NewRecorder(&file, frame, replay.Info{"program": "sandbox", "-scripts": "mods", "-headless": "true"})
	if err != nil || recorder.Close() != nil {
		t.Fatal("cannot record:", err)
	}
	recording := tempFile(t, "run.rec")
	put(t, recording, file.String())
	wantFailure(t, runSandbox("-replay", recording), exitFailure, "compiling "+filepath.Join(filepath.Dir(recording), "mods"))
	empty := t.TempDir()
	wantFailure(t, runSandbox("-replay", recording, "-scripts", empty), exitFailure, "compiling "+empty)
}

func TestARecordingMovesWithItsSceneAndTellsOfAnEditToIt(t *testing.T) {
	old, moved := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "moved")
	put(t, filepath.Join(old, "drop.json"), readText(t, dropScene))
	succeed(t, "profile", "-scene", filepath.Join(old, "drop.json"), "-warmup", "2", "-frames", "5", "-size", "8x8", "-record", filepath.Join(old, "run.rec"))
	if err := os.Rename(old, moved); err != nil {
		t.Fatal(err)
	}
	recording := filepath.Join(moved, "run.rec")
	succeed(t, "-replay", recording)
	put(t, filepath.Join(moved, "drop.json"), strings.Replace(readText(t, dropScene), "7", "8", 1))
	wantFailure(t, runSandbox("-replay", recording), exitFailure, "step 0", "the scene file's checksum was")

	whole := readText(t, recording)
	put(t, recording, whole[:len(whole)-20])
	wantFailure(t, runSandbox("-replay", recording), exitFailure, "run.rec", "truncated")
	wantFailure(t, runSandbox("-replay", dropScene), exitFailure, "not a Tandem recording")
	wantFailure(t, runSandbox("-replay", recording, "-record", recording), exitUsage, "leave one of the two out")
}

func TestRollbackPassesEveryStockSceneAndStopsAtADesync(t *testing.T) {
	for _, scene := range stockConfig().Scenes {
		args := []string{"-scene", scene.Name, "-headless", "-render", "null", "-frames", "30", "-rollback", "8"}
		if scene.Defaults.N > 30 {
			args = append(args, "-n", "30")
		}
		for _, engine := range sandbox.Engines() {
			succeed(t, append(args, "-physics", engine)...)
		}
	}
	config, runs := sandbox.Config{}, 0.0
	config.Setup = func(frame *sync.Frame) error {
		return frame.Systems().Add(schedule.Serial("drift", schedule.Fixed, func(w *ecs.World, _ *schedule.Context) {
			runs++
			ecs.Write[transform.Transform](w).Edit(w.Find("box")).Rotation = runs
		}))
	}
	got := runWith(config, "-scene", dropScene, "-headless", "-render", "null", "-frames", "30", "-rollback", "8")
	if wantFailure(t, got, exitFailure, "step 0", "Transform.Rotation", `system "drift"`); runs != 2 {
		t.Errorf("the system ran %v times, want the run to end after one frame and its repeat", runs)
	}
}
