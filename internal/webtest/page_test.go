//go:build browser

package webtest

import (
	"image/color"
	"os"
	"path/filepath"
	"testing"
)

func TestPageIsDrivenAndSeen(t *testing.T) {
	dir := t.TempDir()
	page := `<!doctype html><link rel="icon" href="data:,"><body style="background:red" onkeydown="console.log(event.code)">`
	if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte(page), 0o644); err != nil {
		t.Fatal(err)
	}
	p := Open(t, dir)
	p.Navigate("/")
	p.Wait(`document.readyState == "complete"`)
	p.KeyDown("KeyA", "a")
	if got := p.Screenshot().RGBAAt(639, 359); got != (color.RGBA{255, 0, 0, 255}) || p.Console() != "KeyA\n" {
		t.Errorf("the page is %v, and logged %q", got, p.Console())
	}
}
