//go:build cgo

package sandbox_test

import (
	"encoding/json"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

// buildOutside builds testdata/rockets as a module of its own, which sees none of Tandem's internal packages.
func buildOutside(t *testing.T) (program string) {
	t.Helper()
	const tandem = "github.com/tandem2d/tandem"
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	mod := strings.Replace(readText(t, root+"/go.mod"), "module "+tandem, "module example.com/rockets", 1)
	for name, text := range map[string]string{
		"go.mod":  mod + "require " + tandem + " v0.0.0\nreplace " + tandem + " => \"" + root + "\"\n",
		"go.sum":  readText(t, root+"/go.sum"),
		"main.go": readText(t, "testdata/rockets/main.go"),
	} {
		put(t, filepath.Join(dir, name), text)
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", "rockets", ".")
	build.Dir, build.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, "rockets")
}

func TestAGameOutsideTheCheckoutHasTheCommandsAndTheInspector(t *testing.T) {
	program, saved := buildOutside(t), tempFile(t, "level.json")
	output := func(args ...string) []byte {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil || stderr.Len() > 0 {
			t.Fatalf("rockets %v: %v\n%s", args, err, &stderr)
		}
		return out
	}
	wantText(t, string(output("list")), "  launch ", "one rocket", "  pyramid ", "vacuum    holds everything still\n  box2d")
	wantText(t, string(output("-version")), "rockets (unversioned), on Tandem v0.0.0")
	wantText(t, string(output("-h")), "rockets profile [flags]", "(default launch)", "(default vacuum)")

	u := user{startScreen(t, image.Pt(900, 300)), t}
	cmd := exec.CommandContext(t.Context(), program, "-size", "900x300", "-save", saved)
	cmd.Env = append(os.Environ(), u.env...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	u.awaitBoxAt(geom.V(1, 7))
	u.pointAt(geom.V(1, 7))
	u.do("mousedown", "1")
	u.awaitTitle("physics vacuum .* holding .*rocket")
	u.do("mouseup", "1")
	u.awaitTitle("playing$")
	u.do("type", "/nerve=3")
	u.do("key", "Return")
	u.await("the script's property to be edited", func() bool {
		u.do("key", "F6")
		text, _ := os.ReadFile(saved)
		return strings.Contains(string(text), `"nerve": 3`)
	})
	u.do("type", "/litres=-6")
	u.do("key", "Return")
	u.awaitBoxAt(geom.V(-6, 7))
	u.do("key", "Escape")
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	wantText(t, readText(t, saved), `"Fuel": {"litres": -6}`)

	var report jsonReport
	if err := json.Unmarshal(output("profile", "-json", "-scene", saved, "-frames", "3"), &report); err != nil {
		t.Fatal(err)
	}
	if report.Physics != "vacuum" || report.Entities != 2 || report.pass("gauge").Visited != 1 || report.pass("script.Pilot").Kind != "user" {
		t.Errorf("the saved level's report is %+v", report)
	}
}
