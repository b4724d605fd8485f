//go:build browser

package main

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/internal/webtest"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

// Renderers round differently, by up to closeEnough of 255 in a channel. A share of the
// pixels may be further off, where an edge or a ray of light passes through their centre.
const closeEnough, strayShare = 4, 0.001

func TestSandboxInABrowser(t *testing.T) {
	site := webtest.Build(t, ".")
	page := webtest.Open(t, site)
	t.Run("size", func(t *testing.T) { webtest.CheckSize(t, site, 6.5) })
	t.Run("query", func(t *testing.T) { takesQuery(t, page.For(t), site) })

	native := filepath.Join(t.TempDir(), "sandbox")
	run(t, "go", "build", "-tags", "ebiten", "-o", native, ".")
	for _, scene := range stock.Scenes() {
		t.Run("four renderers agree on "+scene.Name, func(t *testing.T) {
			flags := []string{"scene=" + scene.Name, "frames=20", "hud=false", "size=640x360"}
			if scene.Defaults.N > 210 {
				flags = append(flags, "n=210")
			}
			page.For(t).Navigate("/index.html?" + strings.Join(flags, "&"))
			page.Wait(`document.title == "done"`)
			pictures := map[string]*image.RGBA{"webgl2": page.Screenshot()}
			if strings.Contains(page.Console(), "sandbox:") {
				t.Error("the sandbox complained")
			}
			for _, renderer := range []string{"soft", "opengl", "ebiten"} {
				pictures[renderer] = screenshot(t, native, append(flags, "render="+renderer))
			}
			agree(t, pictures)
		})
	}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, out)
	}
}

func screenshot(t *testing.T, program string, flags []string) *image.RGBA {
	t.Helper()
	path := filepath.Join(t.TempDir(), "picture.png")
	args := []string{"-headless", "-screenshot", path}
	for _, flag := range flags {
		args = append(args, "-"+flag)
	}
	run(t, program, args...)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return webtest.Decode(t, file)
}

func agree(t *testing.T, pictures map[string]*image.RGBA) {
	t.Helper()
	want := pictures["soft"]
	if drawn := webtest.Differing(want, image.NewUniform(want.At(0, 0)), closeEnough); drawn < 0.01 {
		t.Errorf("only %.2f%% of the picture shows anything", 100*drawn)
	}
	for name, got := range pictures {
		webtest.Keep(t, name, got)
		share, report := webtest.Differing(want, got, closeEnough), t.Logf
		if share > strayShare {
			report = t.Errorf
		}
		report("on %s, %.4f%% of the pixels differ from soft's by over %d", name, 100*share, closeEnough)
	}
}

func takesQuery(t *testing.T, page *webtest.Page, site string) {
	const level = `{"version": 1, "entities": [{"name": "eye", "components": {"Camera": {"height": 9}}}]}`
	if err := os.WriteFile(filepath.Join(site, "my level.json"), []byte(level), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ query, title, shown, logged string }{
		{"scene=my+level.json&frames=2&render=soft&from=a-friend", "done", "", `"from" in the address is no flag`},
		{"scene=nothing", "failed", `unknown scene "nothing"`, ""},
		{"scene=my%20level.json&watch", "failed", "cannot watch files", ""},
		{"frames=2&warmup=0&profile&scene=joints", "done", "physics.step", ""},
	} {
		page.Navigate("/?" + c.query)
		page.Wait(fmt.Sprintf("document.title == %q", c.title))
		if shown := webtest.Eval[string](page, "document.body.innerText"); !strings.Contains(shown, c.shown) || !strings.Contains(page.Console(), c.logged) {
			t.Errorf("?%s shows %q", c.query, shown)
		}
	}
}
