//go:build cgo && (linux || darwin || freebsd)

package sandbox_test

import (
	"bufio"
	"errors"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// walkerScript says in every frame what it is doing.
const walkerScript = `package walkers

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
)

type Walker struct {
	script.Base
	Speed float64 ` + "`script:\",unit=m/s\"`" + `
}

func (w *Walker) FixedUpdate(dt float64) {
	w.Transform().Position.X += w.Speed * dt
	fmt.Println("walking at", w.Speed)
}

func Classes(*ecs.World) []script.Class {
	return []script.Class{script.NewClass("Walker", func() *Walker { return &Walker{Speed: 1} })}
}
`

const walkerScene = `{"version": 1, "entities": [
	{"name": "box", "components": {"Transform": {}, "Scripts": {"Walker": {"speed": 6}}}}]}`

// follow starts cmd, and returns a function that reads its output up to a line that holds a text.
func follow(t *testing.T, cmd *exec.Cmd) (await func(text string)) {
	t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdout, cmd.Stderr = input, input
	if err := errors.Join(cmd.Start(), input.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = output.Close() })
	lines := bufio.NewScanner(output)
	return func(text string) {
		t.Helper()
		// The first build may have to compile every package that the scripts import.
		_ = output.SetReadDeadline(time.Now().Add(5 * time.Minute))
		var seen []string
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
			seen = slices.Compact(append(seen, lines.Text()))
		}
		t.Fatalf("%q never came (%v), only:\n%s", text, lines.Err(), strings.Join(seen, "\n"))
	}
}

func TestScriptsAndSceneReloadUnderARunningSandbox(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	script, level := filepath.Join(dir, "scripts/walker.go"), filepath.Join(dir, "level.json")
	put(t, script, walkerScript)
	put(t, level, walkerScene)
	cmd := process(t, []string{"TMPDIR=" + temp}, "-headless", "-size", "160x90", "-sleep=false",
		"-scene", "level.json", "-scripts", "scripts", "-watch", "-save", "level.json", "-screenshot", "last.png")
	cmd.Dir = dir
	await := follow(t, cmd)
	await("walking at 6")

	put(t, script, strings.NewReplacer("walking", "running", "Speed", "Pace", "unit=m/s", "was=speed").Replace(walkerScript))
	await("running at 6")

	put(t, script, strings.Replace(walkerScript, "* dt", "* tick", 1))
	await("scripts/walker.go:16:40: undefined: tick")
	await("running at 6")

	put(t, script, walkerScript)
	await("walking at 6")

	put(t, level, strings.Replace(walkerScene, "6", "7", 1))
	await("walking at 7")

	put(t, level, strings.Replace(walkerScene, "Transform", "Wings", 1))
	await(`unknown component "Wings"`)
	await("walking at 7")

	if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	wantText(t, readText(t, level), `"speed": 7`, `"neverSleep": true`)
	if w := readWorld(t, level); w.Len() != 1 || boxPosition(w).X <= 0 {
		t.Errorf("the saved world has %d entities, and the box at %v", w.Len(), boxPosition(w))
	}
	if !showsError(readPicture(t, filepath.Join(dir, "last.png"))) {
		t.Error("the picture does not show the scene's error")
	}
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func showsError(picture image.Image) bool {
	size := picture.Bounds().Size()
	for i := range size.X * size.Y {
		if c := pixel(picture, i%size.X, i/size.X); c.R > 200 && c.G < 120 {
			return true
		}
	}
	return false
}

func TestScriptsLoadBeforeTheFirstFrameOrFailTheRun(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "level.json", walkerScene)
	put(t, "scripts/walker.go", strings.Replace(walkerScript, "Println", "Sprint", 1))
	args := []string{"profile", "-scene", "level.json", "-scripts", "scripts", "-warmup", "0", "-frames", "10", "-save", "saved.json"}
	wantText(t, succeed(t, args...).stdout, "script.Walker")
	if x := boxPosition(readWorld(t, "saved.json")).X; math.Abs(x-1) > 1e-9 {
		t.Errorf("10 steps at 6 m/s led to x = %v", x)
	}

	put(t, "scripts/walker.go", walkerScript+"oops")
	got := runSandbox(args...)
	if got.code != exitFailure {
		t.Errorf("exit code %d", got.code)
	}
	wantText(t, got.stderr, "scripts/walker.go:23:1: syntax error")
}
