//go:build browser

package main

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/webtest"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// ownClock makes the page's time pass only in step, 17 ms to a frame, so that keys do the same on any machine.
const ownClock = `{
	let now = 0, due;
	performance.now = () => now, Date.now = () => 1e6;
	requestAnimationFrame = callback => { due = callback; return 1; };
	var waiting = () => due, step = async frames => {
		while (frames--) {
			const callback = due;
			due = null, now += 17;
			callback(now);
			await new Promise(go => setTimeout(go));
		}
	};
}`

// press holds a key for some frames.
type press struct {
	key    input.Key
	code   string
	frames int
	held   bool // on to the end
}

var (
	leaveMenu = []press{{input.KeySpace, "Space", 5, false}}
	runOff    = []press{{input.KeyRight, "ArrowRight", 50, true}, {input.KeySpace, "Space", 20, false}}
	jumpOn    = []press{{input.KeyD, "KeyD", 30, false}, {input.KeySpace, "Space", 15, false}}
)

// twin is the same game in this process, on the software renderer.
type twin struct {
	player
	picture image.RGBA
}

func (w *twin) Run(frame func(time.Duration, *input.State, image.Point) error) error {
	w.frame = frame
	w.step(1, 0)
	w.use(&w.player)
	return nil
}

func (w *twin) Show(picture *image.RGBA) error {
	w.picture = *picture
	w.picture.Pix = slices.Clone(picture.Pix)
	return nil
}

func (w *twin) step(frames int, elapsed time.Duration) {
	for range frames {
		if err := w.frame(elapsed, &w.in, image.Pt(640, 360)); err != nil {
			w.Fatal(err)
		}
		w.in.ClearEvents()
	}
}

func TestPlayInABrowser(t *testing.T) {
	page := webtest.Open(t, webtest.Build(t, "."), "--autoplay-policy=document-user-activation-required")
	t.Run("sound", func(t *testing.T) { hasSound(t, page.For(t)) })
	t.Run("keys and a lost context", func(t *testing.T) {
		isolateSaves(t)
		w, c := &twin{player: player{T: t, Window: sandbox.WindowOf(ecs.NewWorld())}}, config()
		w.use = func(*player) { playSideBySide(w, page.For(t)) }
		setUp := c.Setup
		c.Setup = func(frame *sync.Frame) error { w.World = frame.World(); return setUp(frame) }
		c.OpenHost = func(window.Config) (sandbox.Host, error) { return w, nil }
		if code := sandbox.Run(c, []string{"-render", "soft", "-mute"}, os.Stdout, os.Stderr); code != 0 {
			t.Errorf("exit code %d", code)
		}
	})
}

func playSideBySide(w *twin, page *webtest.Page) {
	step := func(frames int) {
		page.Run(fmt.Sprintf("step(%d)", frames))
		w.step(frames, 17*time.Millisecond)
	}
	play := func(moves []press) {
		for _, m := range moves {
			page.KeyDown(m.code, "")
			w.in.Press(m.key)
			if step(m.frames); !m.held {
				page.KeyUp(m.code)
				w.in.Release(m.key)
			}
		}
	}
	compare := func(moment string) {
		page.Wait("waiting()")
		shot := page.Screenshot()
		webtest.Keep(w.T, moment, shot)
		if share := webtest.Differing(shot, &w.picture, 4); share > 0.001 {
			webtest.Keep(w.T, moment+"-soft", &w.picture)
			w.Errorf("%s: %.2f%% of the pixels differ from the software renderer's", moment, 100*share)
		}
	}

	page.Preload(ownClock)
	page.Navigate("/?mute")
	page.Wait("globalThis.waiting?.()")
	step(2)
	compare("menu")
	start := w.hero()
	play(leaveMenu)
	play(runOff)
	compare("running")

	restore := page.LoseContext()
	step(1) // which the page puts off
	restore()
	compare("restored")
	play(jumpOn)
	compare("later")
	if w.hero().X < start.X+5 || w.progress().Coins == 0 {
		w.Errorf("the hero went from %v to %v, and took %d coins", start, w.hero(), w.progress().Coins)
	}
	if strings.Contains(page.Console(), "platformer:") || strings.Contains(page.Console(), "INVALID") {
		w.Error("the game or the browser complained")
	}
}

// hasSound listens to the samples on their way to the device.
func hasSound(t *testing.T, page *webtest.Page) {
	page.Preload(`{
		var loudest = 0, device;
		const post = MessagePort.prototype.postMessage;
		MessagePort.prototype.postMessage = function (data, ...rest) {
			if (data instanceof Float32Array) loudest = Math.max(loudest, ...data);
			post.call(this, data, ...rest);
		};
		AudioContext = class extends AudioContext { constructor(options) { super(options); device = this; } };
	}`)
	page.Navigate("/?scene=cavern")
	page.Wait("globalThis.device")
	if state := webtest.Eval[string](page, "device.state"); state != "suspended" {
		t.Errorf("before any click the device is %s", state)
	}
	page.Mouse("mousePressed", "left", 5, 5)
	page.Mouse("mouseReleased", "left", 5, 5)
	page.Wait(`device.state == "running" && loudest > 0.01`)
	page.SetHidden(true)
	page.Wait(`device.state == "suspended"`)
	page.SetHidden(false)
	page.Wait(`device.state == "running"`)
}
