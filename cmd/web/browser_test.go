//go:build browser

package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/internal/webtest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func shows(t *testing.T, page *webtest.Page, path, title, text string) {
	t.Helper()
	page.Navigate(path)
	page.Wait(fmt.Sprintf("document.title == %q", title))
	if shown := webtest.Eval[string](page, "document.body.innerText"); !strings.Contains(shown, text) || strings.Contains(page.Console(), "Uncaught") {
		t.Errorf("%s shows %q, want %q", path, shown, text)
	}
}

// The README's first program is examples/boxes, as the test of the docs' snippets holds.
func TestFirstProgramRunsInABrowser(t *testing.T) {
	site := webtest.Build(t, "../../examples/boxes")
	page := webtest.Open(t, site)
	page.Navigate("/")
	box, ground := color.RGBA{0xf2, 0x9e, 0x4c, 255}, color.RGBA{0x39, 0x46, 0x5e, 255}
	page.Until("boxes lie on the ground", func() bool {
		shot := page.Screenshot()
		webtest.Keep(t, "boxes", shot)
		onGround := shot.SubImage(image.Rect(50, 312, 590, 322))
		return shot.RGBAAt(320, 333) == ground && webtest.Differing(onGround, image.NewUniform(box), 0) < 0.9
	})

	page.Preload("HTMLCanvasElement.prototype.getContext = () => null")
	shows(t, page, "/", "failed", "this browser has no WebGL2")
}

func TestBreakoutIsSmallEnoughInABrowser(t *testing.T) {
	webtest.CheckSize(t, webtest.Build(t, "../../examples/breakout"), 4.8)
}

func TestFilesAndFailuresInABrowser(t *testing.T) {
	root, downloads := t.TempDir(), t.TempDir()
	site := filepath.Join(root, "game")
	must(t, build("./testdata/program", site), os.Mkdir(filepath.Join(site, "art"), 0o755),
		os.WriteFile(filepath.Join(site, "art", "a #1.txt"), []byte("fox"), 0o644), os.WriteFile(filepath.Join(root, "secret.txt"), nil, 0o644))
	page := webtest.Open(t, root)

	shows(t, page, "/game/?save", "done", "<nil> <nil> <nil>\nclose /.home/.config/game/keys.json: No space left")
	shows(t, page, "/game/?load", "done", "<nil> map[jump:[J]] [- keys.json] <nil>")
	shows(t, page, "/game/?read", "done", `"fox" false;"fox" false;"" true;"" false;"" true;`)

	page.Do("Browser.setDownloadBehavior", webtest.Params{"behavior": "allow", "downloadPath": downloads})
	shows(t, page, "/game/?download", "done", "<nil>")
	page.Until("the file is downloaded", func() bool {
		text, _ := os.ReadFile(filepath.Join(downloads, "shot.png"))
		return string(text) == "pixels"
	})

	shows(t, page, "/game/?fatal", "failed", "exit status 1.\n\n<b>no level</b>")
	shows(t, page, "/game/?panic", "failed", "panic: out of cheese")
	must(t, os.Remove(filepath.Join(site, "game.wasm")))
	page.Do("Network.clearBrowserCache", nil)
	shows(t, page, "/game/", "failed", "game.wasm: 404")
}

func TestOwnPageIsKeptForUseInABrowser(t *testing.T) {
	site := t.TempDir()
	own := filepath.Join(site, "index.html")
	must(t, os.WriteFile(own, []byte("mine"), 0o644), build("./testdata/program", site))
	if text, _ := os.ReadFile(own); string(text) != "mine" {
		t.Errorf("the page is now %q", text)
	}
	if err := build("../../ecs/geom", site); err == nil || !strings.Contains(err.Error(), "func main") {
		t.Errorf("building a library: %v", err)
	}
}
