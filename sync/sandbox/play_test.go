package sandbox_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/scenes"
)

func TestEachFrameIsOneStepDrawnAtTheSimulatedPose(t *testing.T) {
	for _, frames := range []int{0, 1, 45} {
		saved, shot := tempFile(t, "world.json"), tempFile(t, "shot.png")
		got := succeed(t, "-headless", "-scene", dropScene, "-frames", fmt.Sprint(frames), "-size", "320x200", "-hud=false", "-save", saved, "-screenshot", shot)

		fallen := 10.0 / 60 / 60 * float64(frames*(frames+1)) / 2
		at, picture := boxPosition(readWorld(t, saved)), readPicture(t, shot)
		if math.Abs(at.Y-(7-fallen)) > 1e-9 || picture.Bounds().Size() != image.Pt(320, 200) || got.stdout != "" {
			t.Errorf("after %d frames the box is at %v, want y = %v; picture %v, output %q", frames, at, 7-fallen, picture.Bounds(), got.stdout)
		}
		wantBoxAt(t, picture, at)
	}
}

func TestZeroFramesRunNoSystem(t *testing.T) {
	save := func(moving string) string {
		path := tempFile(t, "world.json")
		succeed(t, "-headless", "-scene", "field", "-n", "20", "-moving", moving, "-frames", "0", "-size", "16x9", "-save", path)
		return readText(t, path)
	}
	if save("0") != save("20") {
		t.Error("sprites moved")
	}
}

func TestEverySceneSavesLoadsAndLooksTheSame(t *testing.T) {
	for _, s := range scenes.All() {
		t.Run(s.Name, func(t *testing.T) {
			files := func(args ...string) (saved, shot string) {
				saved, shot = tempFile(t, "world.json"), tempFile(t, "shot.png")
				got := runSandbox(append(args, "-headless", "-hud=false", "-size", "160x90", "-save", saved, "-screenshot", shot)...)
				unbound := 0 // a file names its script classes, but does not hold them
				if args[1] != s.Name {
					unbound = strings.Count(got.stderr, "no such class")
				}
				if got.code != exitSuccess || strings.Count(got.stderr, "warning") != unbound {
					t.Fatalf("exit code %d\n%s", got.code, got.stderr)
				}
				return saved, shot
			}
			args := []string{"-scene", s.Name, "-frames", "3"}
			if s.MaxN > 0 {
				args = append(args, "-n", "12")
			}
			saved, shot := files(args...)
			savedAgain, shotAgain := files("-scene", saved, "-frames", "0")
			if readText(t, saved) != readText(t, savedAgain) {
				t.Error("the scene file changed")
			}
			if readText(t, shot) != readText(t, shotAgain) {
				t.Error("the picture changed")
			}
		})
	}
}

func TestOnlyTheSeedChangesTheOutcome(t *testing.T) {
	save := func(args ...string) string {
		path := tempFile(t, "world.json")
		succeed(t, append(args, "-headless", "-render", "null", "-n", "30", "-frames", "60", "-save", path)...)
		return readText(t, path)
	}
	first := save("-workers", "1")
	if first != save("-workers", "4", "-sync", "full") {
		t.Error("workers or the sync mode changed the world")
	}
	if first == save("-seed", "2") {
		t.Error("the seed changed nothing")
	}
}

func TestNullPhysicsMovesNothing(t *testing.T) {
	saved := tempFile(t, "world.json")
	succeed(t, "-headless", "-scene", dropScene, "-physics", "null", "-render", "null", "-frames", "10", "-save", saved)
	if at := boxPosition(readWorld(t, saved)); at != geom.V(2, 7) {
		t.Errorf("the box moved to %v", at)
	}
}

func TestAValueOutOfRangeIsAWarning(t *testing.T) {
	path := tempFile(t, "level.json")
	level := strings.Replace(readText(t, dropScene), `"Collider": {`, `"Collider": {"friction": -1, `, 1)
	put(t, path, level)
	for _, frames := range []string{"0", "5"} {
		got := runSandbox("-headless", "-scene", path, "-size", "16x9", "-frames", frames)
		if got.code != exitSuccess || strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("%s frames: exit code %d\n%s", frames, got.code, got.stderr)
		}
		wantText(t, got.stderr, "warning", `"floor"`, "Friction is -1")
	}
}

func TestAFlagThatTheSceneIgnoresIsAWarning(t *testing.T) {
	got := runSandbox("-headless", "-scene", dropScene, "-n", "5", "-size", "16x9", "-frames", "0")
	if got.code != exitSuccess {
		t.Errorf("exit code %d", got.code)
	}
	wantText(t, got.stderr, "-n has no effect")
}
