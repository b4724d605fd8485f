package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/sync/profile"
)

// The clock stands still, so that a stall of the machine is no finding.
func TestTheProfileNamesTheSlowLineAndTheFixKeepsThePicture(t *testing.T) {
	synctest.Test(t, testSlowLine)
}

func testSlowLine(t *testing.T) {
	const side = 80
	play := func(fixed bool) (*game, profile.Report, profile.Counts) {
		g, err := newGame(side, fixed)
		must(t, err)
		t.Cleanup(func() { must(t, g.frame.Close()) })
		report, err := g.profile(5)
		must(t, err)
		return g, report, g.recorder.Last("render.push")
	}
	slow, before, slowPush := play(false)
	fast, after, fastPush := play(true)

	if f := before.Findings; len(f) != 1 || f[0].Kind != profile.IdleWrites || f[0].System != "cool" || f[0].Component != "Sprite" {
		t.Errorf("before the fix: %+v", f)
	}
	if len(after.Findings) != 0 {
		t.Errorf("after the fix: %+v", after.Findings)
	}
	if slowPush.Visited != side*side || fastPush.Visited != fastPush.Sent || fastPush.Sent != slowPush.Sent || fastPush.Sent == 0 {
		t.Errorf("render.push did %+v before the fix and %+v after", slowPush, fastPush)
	}
	if !bytes.Equal(pixels(t, slow), pixels(t, fast)) {
		t.Error("the fix changed the picture")
	}

	path := filepath.Join(t.TempDir(), "panel.png")
	must(t, fast.savePicture(path))
	if file, _ := os.ReadFile(path); !bytes.HasPrefix(file, []byte("\x89PNG")) {
		t.Error("no picture was written")
	}
}

func pixels(t *testing.T, g *game) []byte {
	t.Helper()
	must(t, g.frame.SetRender(soft.New()))
	must(t, g.play(1))
	picture, err := g.frame.Render().Picture()
	must(t, err)
	return picture.Pix
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
