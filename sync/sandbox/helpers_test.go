package sandbox_test

import (
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

// asSandboxEnv makes the test binary the sandbox itself.
const asSandboxEnv = "TANDEM_TEST_AS_SANDBOX"

// graceEnv gives that sandbox another grace period after a second interrupt.
const graceEnv = "TANDEM_TEST_GRACE"

// dropScene is a red 1 m box at (2, 7) over a floor, in a view 10 m high around (0, 4).
const dropScene = "testdata/drop.json"

func TestMain(m *testing.M) {
	if os.Getenv(asSandboxEnv) != "" {
		if grace, err := time.ParseDuration(os.Getenv(graceEnv)); err == nil {
			sandbox.SetGrace(grace)
		}
		sandbox.Main(stockConfig())
	}
	gltest.Main(m)
}

type outcome struct {
	code           int
	stdout, stderr string
}

const exitSuccess, exitFailure, exitUsage = 0, 1, 2

func stockConfig() sandbox.Config { return sandbox.Config{Scenes: stock.Scenes()} }

func runSandbox(args ...string) outcome { return runWith(stockConfig(), args...) }

func runWith(config sandbox.Config, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := sandbox.Run(config, args, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	got := runSandbox(args...)
	if got.code != exitSuccess || strings.Contains(got.stderr, "warning") {
		t.Fatalf("sandbox %s: exit code %d\n%s", strings.Join(args, " "), got.code, got.stderr)
	}
	return got
}

// process returns the sandbox as a program of its own.
func process(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(append(os.Environ(), asSandboxEnv+"=1"), env...)
	return cmd
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func tempFile(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(t.TempDir(), name)
}

// put writes a file and its folders. It renames the file into place, so that -watch never reads half of one.
func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path+"~", []byte(text), 0o600), os.Rename(path+"~", path)); err != nil {
		t.Fatal(err)
	}
}

// eventually waits for what another process or goroutine brings about. Its limit only ends a test that would hang.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for ", what)
		}
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readPicture(t *testing.T, path string) image.Image {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(readText(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func readWorld(t *testing.T, path string) *ecs.World {
	t.Helper()
	w := ecs.NewWorld()
	if _, err := sync.NewRegistry().LoadFile(w, path); err != nil {
		t.Fatal(err)
	}
	return w
}

// dropPixel returns where a point of dropScene is in a picture.
func dropPixel(at geom.Vec2, size image.Point) geom.Vec2 {
	return geom.V(float64(size.X)/2, float64(size.Y)/2).Add(geom.V(at.X, 4-at.Y).Mul(float64(size.Y) / 10))
}

func boxPosition(w *ecs.World) geom.Vec2 {
	return ecs.Read[transform.Transform](w).MustGet(w.Find("box")).Position
}

func pixel(picture image.Image, x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
}

// wantBoxAt checks that all the red in a picture of dropScene is one square metre around want.
func wantBoxAt(t *testing.T, picture image.Image, want geom.Vec2) {
	t.Helper()
	size := picture.Bounds().Size()
	var sum geom.Vec2
	var red float64
	for y := range size.Y {
		for x := range size.X {
			cover := float64(pixel(picture, x, y).R) / 255
			red += cover
			sum = sum.Add(geom.V(float64(x)+0.5-float64(size.X)/2, float64(size.Y)/2-float64(y)-0.5).Mul(cover))
		}
	}
	metre := float64(size.Y) / 10
	got, area := sum.Mul(1/red/metre).Add(geom.V(0, 4)), red/metre/metre
	if !(got.Sub(want).Len() < 0.01 && math.Abs(area-1) < 0.02) {
		t.Errorf("the picture has %.3f m² of box around %.3f; the world has 1 m² around %.3f", area, got, want)
	}
}
