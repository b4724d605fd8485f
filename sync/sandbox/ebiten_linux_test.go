//go:build cgo

package sandbox_test

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func goWithoutCgo(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestOnlyTheTagLinksEbitengine(t *testing.T) {
	for tags, want := range map[string]bool{"": false, "ebiten": true} {
		linked := goWithoutCgo(t, "list", "-deps", "-buildvcs=false", "-tags", tags, "../../cmd/sandbox", "../../examples/platformer")
		for _, module := range []string{"github.com/hajimehoshi/ebiten", "github.com/ebitengine/oto"} {
			if strings.Contains(linked, module) != want {
				t.Errorf("with the tags %q, linking %s is %t", tags, module, !want)
			}
		}
	}
}

func TestWithoutCgoEbitengineHostsTheSandbox(t *testing.T) {
	program := filepath.Join(t.TempDir(), "sandbox")
	goWithoutCgo(t, "build", "-buildvcs=false", "-tags", "ebiten", "-o", program, "../../cmd/sandbox")
	process := func(t *testing.T, env []string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Env = append(os.Environ(), env...)
		return cmd
	}

	t.Run("the mouse, keys and text reach the tools", func(t *testing.T) { dragPauseEditAndSwap(t, process, "null") })

	t.Run("renderers swap under its window", func(t *testing.T) {
		u := user{startScreen(t, image.Pt(320, 200)), t}
		cmd := process(t, u.env, "-scene", dropScene, "-size", "320x200", "-render", "soft", "-mute")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		landed := geom.V(2, 0.7)
		u.awaitBoxAt(landed)
		u.do("mousemove", "160", "100", "key", "F3")
		u.await("the null renderer's blank", func() bool { return pixel(u.picture(t), 200, 170).R == 0 })
		u.do("key", "F3")
		u.awaitTitle("render ebiten")
		u.awaitBoxAt(landed)
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err != nil {
			t.Fatal(err)
		}
	})

	t.Run("a profile that opens it twice leaves a screenshot", func(t *testing.T) {
		s, shot, saved := startScreen(t, image.Pt(320, 200)), tempFile(t, "shot.png"), tempFile(t, "world.json")
		out, err := process(t, s.env, "profile", "-compare", "-render", "ebiten", "-scene", dropScene, "-size", "320x200", "-warmup", "0", "-frames", "120",
			"-screenshot", shot, "-save", saved).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		wantText(t, string(out), "render ebiten", "render.submit")
		wantBoxAt(t, readPicture(t, shot), boxPosition(readWorld(t, saved)))
	})
}
