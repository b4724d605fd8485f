//go:build cgo

package sandbox_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/sync/sandbox"
)

func TestAnUnusableDisplayGivesAdvice(t *testing.T) {
	for _, c := range []struct{ env, args, problem, advice string }{
		{"DISPLAY=", "-frames 1", "no display", "sandbox -headless"},
		{"DISPLAY=", "profile -render opengl", "no display", "-render soft"},
		{"MESA_GL_VERSION_OVERRIDE=2.1", "-frames 1", "no OpenGL 3.3", "sandbox -headless"},
	} {
		cmd := process(t, []string{c.env}, strings.Fields(c.args)...)
		output, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != exitFailure || bytes.Count(output, []byte("\n")) != 2 {
			t.Errorf("%s sandbox %s: exit code %d\n%s", c.env, c.args, code, output)
		}
		wantText(t, string(output), c.problem, c.advice)
	}
}

// The X server's own pixels show that the picture is presented, which a screenshot cannot.
func TestTheScreenShowsTheSceneUntilTheUserQuits(t *testing.T) {
	for renderer, quit := range map[string]func(*screen, *exec.Cmd) error{
		"opengl": func(s *screen, _ *exec.Cmd) error { return s.xdotool("mousemove", "160", "100", "key", "Escape") },
		"soft":   func(_ *screen, cmd *exec.Cmd) error { return cmd.Process.Signal(os.Interrupt) },
	} {
		t.Run(renderer, func(t *testing.T) {
			s, saved := startScreen(t, image.Pt(320, 200)), tempFile(t, "world.json")
			cmd := process(t, s.env, "-scene", dropScene, "-render", renderer, "-size", "320x200", "-save", saved)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the box to land", func() bool { return pixel(s.picture(t), 200, 170) == color.NRGBA{R: 255, A: 255} })
			defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
			if err := quit(s, cmd); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); err != nil {
				t.Fatal(err)
			}
			if at := boxPosition(readWorld(t, saved)); at.Y > 1 { // as high as it can be and cover that pixel
				t.Errorf("the box was saved at %v, above where the screen showed it", at)
			}
		})
	}
}

func TestKeysSwapBackendsUnderTheRunningScene(t *testing.T) {
	s, saved := startScreen(t, image.Pt(320, 200)), tempFile(t, "world.json")
	cmd := process(t, s.env, "-scene", dropScene, "-size", "320x200", "-save", saved)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	press := func(key string) {
		if err := s.xdotool("mousemove", "160", "100", "key", key); err != nil {
			t.Fatal(err)
		}
	}
	await := func(physics, renderer string) {
		title := fmt.Sprintf("physics %s .* render %s ", physics, renderer)
		eventually(t, title, func() bool {
			showsBox := pixel(s.picture(t), 200, 170) == color.NRGBA{R: 255, A: 255}
			return showsBox == (renderer != "null") && s.xdotool("search", "--name", title) == nil
		})
	}
	await("box2d", "opengl")
	for _, renderer := range []string{"soft", "null", "opengl", "soft"} {
		press("F3")
		await("box2d", renderer)
	}
	for _, engine := range append(sandbox.Engines()[1:], "box2d") {
		press("F2")
		await(engine, "soft")
	}
	press("Escape")
	if err := cmd.Wait(); err != nil || strings.Count(stderr.String(), "sandbox:") != 1 { // for the file that it wrote
		t.Fatalf("%v\n%s", err, &stderr)
	}
	if at := boxPosition(readWorld(t, saved)); at.Y < 0 || at.Y > 1 {
		t.Errorf("the box was saved at %v, not on the floor", at)
	}
}

// screen is an X server of the test's own, so that its key presses reach nothing else.
type screen struct {
	ctx  context.Context
	env  []string
	dump string
	size image.Point
}

func startScreen(t *testing.T, size image.Point) *screen {
	t.Helper()
	dir := t.TempDir()
	// -r turns key repeat off, or a busy machine would type a letter twice.
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-noreset", "-r", "-nolisten", "tcp", "-fbdir", dir, "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y))
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("this test needs Xvfb, which `make test` installs: %v", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var number int
	if _, err := fmt.Fscanln(out, &number); err != nil {
		t.Fatal(err)
	}
	return &screen{t.Context(), []string{fmt.Sprint("DISPLAY=:", number)}, filepath.Join(dir, "Xvfb_screen0"), size}
}

func (s *screen) xdotool(args ...string) error {
	cmd := exec.CommandContext(s.ctx, "xdotool", args...)
	cmd.Env = append(os.Environ(), s.env...)
	return cmd.Run()
}

// picture decodes the server's XWD file: a header, a colour map, and BGRX pixels.
func (s *screen) picture(t *testing.T) image.Image {
	t.Helper()
	const headerSizeAt, colorCountAt, colorSize = 0, 76, 12
	data := []byte(readText(t, s.dump))
	data = data[binary.BigEndian.Uint32(data[headerSizeAt:])+colorSize*binary.BigEndian.Uint32(data[colorCountAt:]):]
	picture := image.NewNRGBA(image.Rectangle{Max: s.size})
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:], []byte{data[i+2], data[i+1], data[i], 255})
	}
	return picture
}
