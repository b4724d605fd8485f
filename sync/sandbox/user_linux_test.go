//go:build cgo

package sandbox_test

import (
	"image"
	"image/color"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// user works the real window, and after each action waits for what it should bring about.
type user struct {
	*screen
	t *testing.T
}

func (u user) do(args ...string) {
	u.t.Helper()
	if err := u.xdotool(args...); err != nil {
		u.t.Fatalf("xdotool %v: %v", args, err)
	}
}

func (u user) pointAt(at geom.Vec2) {
	pixel := dropPixel(at, u.size)
	u.do("mousemove", strconv.Itoa(int(pixel.X)), strconv.Itoa(int(pixel.Y)))
}

func (u user) await(what string, holds func() bool) {
	u.t.Helper()
	eventually(u.t, "the window to show "+what, holds)
}

func (u user) awaitTitle(pattern string) {
	u.t.Helper()
	u.await(pattern, func() bool { return u.xdotool("search", "--name", pattern) == nil })
}

// awaitBoxAt looks below the centre, which the HUD marks.
func (u user) awaitBoxAt(at geom.Vec2) {
	u.t.Helper()
	p := dropPixel(at.Sub(geom.V(0, 0.35)), u.size)
	u.await("the box", func() bool { return pixel(u.picture(u.t), int(p.X), int(p.Y)) == color.NRGBA{R: 255, A: 255} })
}

func TestDraggingPausingEditingAndSwappingEndUpInTheSavedWorld(t *testing.T) {
	dragPauseEditAndSwap(t, process, sandbox.Engines()[1])
}

func dragPauseEditAndSwap(t *testing.T, process func(*testing.T, []string, ...string) *exec.Cmd, nextEngine string) {
	u, saved := user{startScreen(t, image.Pt(900, 300)), t}, tempFile(t, "world.json")
	cmd := process(t, u.env, "-scene", dropScene, "-size", "900x300", "-save", saved)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}

	landed, lifted, placed := geom.V(2, 0.5), geom.V(-4, 5), geom.V(-7, 7)
	u.awaitBoxAt(landed)
	u.pointAt(landed)
	u.do("mousedown", "1")
	u.awaitTitle("playing . holding .*box")
	u.pointAt(lifted)
	u.awaitBoxAt(lifted)
	u.do("key", "p")
	u.awaitTitle("paused . holding")
	u.pointAt(placed)
	u.awaitBoxAt(placed)
	u.do("mouseup", "1")
	u.awaitTitle("paused$")

	// The line has the letters that restart, spawn, delete and resume.
	u.do("type", "/box:Transform.Position.X=-10")
	u.do("key", "Return")
	u.awaitBoxAt(geom.V(-10, placed.Y))

	u.do("key", "F2")
	u.awaitTitle("physics " + nextEngine + " .*paused")
	u.do("key", "Escape")
	if err := cmd.Wait(); err != nil || strings.Count(stderr.String(), "sandbox:") != 1 { // for the file that it wrote
		t.Fatalf("%v\n%s", err, &stderr)
	}

	w := readWorld(t, saved)
	if at := boxPosition(w); at.X != -10 || math.Abs(at.Y-placed.Y) > 0.2 {
		t.Errorf("the box was saved at %v, want x = -10 and y near %v", at, placed.Y)
	}
	if w.Len() != 3 || ecs.TypeOf[physics.Joint](w).InUse() {
		t.Errorf("the saved world has more or less than the camera, the floor and the box:\n%s", readText(t, saved))
	}
}
