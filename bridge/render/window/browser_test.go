//go:build browser

package window_test

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/webtest"
)

// probe is a page that runs testdata/probe.
type probe struct {
	*testing.T
	*webtest.Page
}

func (p probe) order(what string) {
	p.Page.Run(fmt.Sprintf("probe.orders.push(%q)", what))
	p.Wait("!probe.orders.length")
}

// expect waits for as many events as are wanted. Their order within a frame is lost.
func (p probe) expect(want ...string) {
	p.Helper()
	p.Wait(fmt.Sprint("probe.events.length >= ", len(want)))
	got := webtest.Eval[[]string](p.Page, "probe.events.splice(0)")
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		p.Errorf("the events are %q, want %q", got, want)
	}
}

func (p probe) click(button string, x, y float64) {
	p.Mouse("mousePressed", button, x, y)
	p.Mouse("mouseReleased", button, x, y)
}

// waitForPicture looks for red above blue, from corner to corner.
func (p probe) waitForPicture() {
	p.Until("the picture fills the page", func() bool {
		shot := p.Screenshot()
		return shot.RGBAAt(0, 0) == color.RGBA{R: 255, A: 255} && shot.RGBAAt(shot.Rect.Dx()-1, shot.Rect.Dy()-1) == color.RGBA{B: 255, A: 255}
	})
}

func TestCanvasInABrowser(t *testing.T) {
	site := webtest.Build(t, "./testdata/probe")
	const embedding = `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0"><script defer src="wasm_exec.js"></script>
		<script defer src="tandem.js"></script><div id="tandem" style="margin: 20px 40px; width: 200px; height: 100px"></div><input>`
	if err := os.WriteFile(filepath.Join(site, "embedding.html"), []byte(embedding), 0o644); err != nil {
		t.Fatal(err)
	}
	page := webtest.Open(t, site)
	for _, c := range []struct { // in one order, since they share a tab
		name string
		test func(probe)
	}{
		{"follows the page's size", followsSize}, {"keys and text", takesKeys}, {"mouse and wheel", takesMouse}, {"touches", takesTouches},
		{"pads", takesPads}, {"fullscreen", goesFullscreen}, {"cursor modes", capturesCursor}, {"capture by a key", capturesOnAKey},
		{"hidden tab", restsWhileHidden},
		{"lost context", restsWhileLost}, {"idle", idles}, {"in a page of one's own", isEmbedded}, {"title, icon and end", ends},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := probe{t, page.For(t)}
			p.Navigate("/")
			p.Wait("globalThis.probe?.frames")
			if c.test(p); strings.Contains(p.Console(), "Uncaught") || strings.Contains(p.Console(), "INVALID") {
				t.Error("the browser complained")
			}
		})
	}
}

func followsSize(p probe) {
	for _, c := range []struct {
		width, height int
		scale         float64
		want          string
	}{{640, 360, 1, "(640,360) 1"}, {300, 400, 1, "(300,400) 1"}, {300, 400, 2, "(600,800) 2"}, {200, 100, 1.5, "(300,150) 1.5"}} {
		p.Resize(c.width, c.height, c.scale)
		p.Wait(fmt.Sprintf("probe.size == %q", c.want))
		p.waitForPicture()
	}
	p.Mouse("mouseMoved", "none", 100, 20)
	p.Wait(`probe.cursor == "150,30"`)
	p.expect()
}

func takesKeys(p probe) {
	p.KeyDown("KeyQ", "a") // as on a French keyboard
	p.expect("+Q", "typed a")
	p.KeyDown("KeyQ", "a")
	p.expect("again Q", "typed a")
	p.KeyDown("MetaLeft", "")
	p.KeyUp("MetaLeft")
	p.expect("+LeftSuper", "-LeftSuper", "-Q")

	p.Do("Input.imeSetComposition", webtest.Params{"text": "´", "selectionStart": 1, "selectionEnd": 1})
	p.Do("Input.insertText", webtest.Params{"text": "é"})
	p.Do("Input.insertText", webtest.Params{"text": "🦊"})
	p.expect("typed é", "typed 🦊")

	p.Page.Run(`addEventListener("keydown", event => (globalThis.kept ??= []).push(event.defaultPrevented))`)
	p.KeyDown("Tab", "")
	p.Do("Input.dispatchKeyEvent", webtest.Params{"type": "keyDown", "code": "KeyJ", "key": "j", "modifiers": 2})
	p.expect("+Tab", "+J")
	if kept := webtest.Eval[[]bool](p.Page, "kept"); !slices.Equal(kept, []bool{true, false}) {
		p.Errorf("Tab and Ctrl-J were kept from the browser: %v", kept)
	}
	p.KeyUp("Tab")
	p.KeyUp("KeyJ")
	p.expect("-Tab", "-J")

	codes := strings.Fields(`ArrowLeft ArrowRight ArrowUp ArrowDown PageUp PageDown Home End Space Enter Escape Tab Backspace Insert Delete
		Quote Backslash Comma Equal Backquote BracketLeft Minus Period BracketRight Semicolon Slash ShiftLeft ShiftRight ControlLeft ControlRight
		AltLeft AltRight MetaLeft MetaRight CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
		NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter Lang1`)
	for i := range 26 {
		codes = append(codes, fmt.Sprintf("Key%c", 'A'+i), fmt.Sprint("Digit", i), fmt.Sprint("Numpad", i), fmt.Sprint("F", i))
	}
	p.Page.Run(fmt.Sprintf(`for (const code of %q.split(" ")) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {code}))`, strings.Join(codes, " ")))
	var all []string
	for key := input.KeyA; !key.OnPad(); key++ {
		all = append(all, "+"+key.String())
	}
	p.expect(all...)
}

func takesMouse(p probe) {
	p.Mouse("mouseMoved", "none", 10, 20)
	p.Wait(`probe.cursor == "10,20"`)
	p.Mouse("mouseMoved", "none", 15, 18)
	p.expect("moved 5,-2")
	for _, button := range []string{"Left", "Right", "Middle", "Back", "Forward"} {
		p.click(strings.ToLower(button), 15, 18)
		p.expect("+Mouse"+button, "-Mouse"+button)
	}
	p.Mouse("mousePressed", "left", 15, 18)
	p.Do("Input.dispatchMouseEvent", webtest.Params{"type": "mousePressed", "button": "right", "buttons": 3, "x": 15, "y": 18})
	p.expect("+MouseLeft", "+MouseRight")
	p.Do("Input.dispatchMouseEvent", webtest.Params{"type": "mouseWheel", "buttons": 3, "x": 15, "y": 18, "deltaX": 50, "deltaY": -200})
	p.expect("scrolled -0.5,2")
}

func takesTouches(p probe) {
	p.Do("Emulation.setTouchEmulationEnabled", webtest.Params{"enabled": true, "maxTouchPoints": 5})
	defer p.Do("Emulation.setTouchEmulationEnabled", webtest.Params{"enabled": false})
	p.Touch("touchStart", 1, 10, 20)
	p.Touch("touchStart", 2, 300, 200)
	p.expect("touched 10,20", "touched 300,200")
	p.Touch("touchMove", 1, 100, 90)
	p.Touch("touchEnd", 1, 100, 90)
	p.expect("lifted 100,90")
	p.Do("Input.dispatchTouchEvent", webtest.Params{"type": "touchCancel", "touchPoints": []any{}})
	p.expect("canceled")
}

func takesPads(p probe) {
	p.Page.Run(`var pad = {id: "pad", mapping: "standard", axes: [0, -1, 0, 0], buttons: Array.from({length: 17}, () => ({pressed: false, value: 0}))};
		var wheel = {id: "wheel", mapping: "", axes: [], buttons: [{pressed: true, value: 1}]};
		pad.buttons[6].value = 0.5, pad.buttons[7].value = 1;
		navigator.getGamepads = () => [wheel, null, pad]`)
	p.Wait(`probe.pad == "0,1 true 1"`)
	for i, name := range strings.Fields("South East West North LeftBumper RightBumper - - Back Start LeftStickClick RightStickClick Up Down Left Right Guide") {
		if name != "-" {
			p.Page.Run(fmt.Sprintf("pad.buttons[%d].pressed = true", i))
			p.expect("+Pad" + name)
			p.Page.Run(fmt.Sprintf("pad.buttons[%d].pressed = false", i))
			p.expect("-Pad" + name)
		}
	}
	p.Page.Run("pad = null")
	p.expect("unplugged")
}

func goesFullscreen(p probe) {
	p.order("fullscreen") // which must wait for a click
	p.click("left", 5, 5)
	p.Wait("document.fullscreenElement && probe.fullscreen")
	p.waitForPicture()
	p.order("windowed")
	p.Wait("!document.fullscreenElement && !probe.fullscreen")

	p.order("fullscreen")
	p.KeyDown("Space", " ")
	p.Wait("document.fullscreenElement")
	p.Page.Run("document.exitFullscreen()") // as Escape does
	p.Wait("!probe.fullscreen")
}

func capturesCursor(p probe) {
	const style = `getComputedStyle(document.querySelector("canvas")).cursor`
	p.Mouse("mouseMoved", "none", 50, 50)
	p.order("hide")
	p.Wait(style + ` == "none" && probe.cursor == "50,50"`)
	p.order("capture")
	p.click("left", 50, 50)
	p.Wait("document.pointerLockElement")
	p.Page.Run(`document.pointerLockElement.dispatchEvent(new PointerEvent("pointermove", {bubbles: true, button: -1, movementX: 900}))`)
	p.Wait(`probe.events.some(event => event.startsWith("moved")) && probe.cursor == "50,50"`)
	p.order("free")
	p.Wait("!document.pointerLockElement && " + style + ` == "auto"`)
}

func capturesOnAKey(p probe) {
	p.Page.Run(`var asked = 0; document.querySelector("canvas").requestPointerLock = () => { asked++ }`)
	p.order("capture")
	for _, c := range []struct {
		code, text string
		want       int
	}{{"Space", " ", 1}, {"Escape", "", 0}} {
		p.Page.Run("asked = 0")
		p.KeyDown(c.code, c.text)
		p.Wait(fmt.Sprintf(`probe.events.includes("+%s")`, c.code))
		if got := webtest.Eval[int](p.Page, "asked"); got != c.want {
			p.Errorf("%s asked for the mouse %d times, want %d", c.code, got, c.want)
		}
	}
}

// restsDuring checks that there are no frames from the call of pause to that of its result, and that no time passes.
func (p probe) restsDuring(pause func() (resume func())) {
	resume := pause()
	// Each skip moves the program's clock on and wakes it. The first ends any sleep after the last frame.
	p.Page.Run(`var start = {frames: probe.frames}, skipped = 0, realNow = performance.now.bind(performance);
		performance.now = () => realNow() + skipped`)
	for _, skip := range []time.Duration{time.Second, time.Hour, time.Second} {
		p.Page.Run(fmt.Sprintf(`skipped += %d; dispatchEvent(new Event("resize"))`, skip.Milliseconds()))
	}
	if more := webtest.Eval[int](p.Page, "probe.frames - start.frames"); more > 0 {
		p.Errorf("%d frames ran", more)
	}
	resume()
	p.Wait("probe.frames > start.frames + 1")
	if !webtest.Eval[bool](p.Page, fmt.Sprint("probe.played < ", time.Hour.Milliseconds())) {
		p.Error("the rest counted as elapsed")
	}
	p.waitForPicture()
}

func restsWhileHidden(p probe) {
	p.restsDuring(func() func() { p.SetHidden(true); return func() { p.SetHidden(false) } })
	p.expect("blurred")
}

func restsWhileLost(p probe) {
	p.restsDuring(func() func() {
		restore := p.LoseContext()
		// The rest begins once the last frame has been presented, which a busy machine can put off.
		p.Page.Run("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
		return restore
	})
}

func idles(p probe) {
	p.order("idle")
	p.Page.Run("var before = probe.frames")
	p.KeyDown("KeyA", "")
	p.expect("+A")
	p.Resize(100, 100, 1)
	p.Wait(`probe.size == "(100,100) 1"`)
	p.LoseContext()()
	p.waitForPicture()
	if more := webtest.Eval[int](p.Page, "probe.frames - before"); more > 10 {
		p.Errorf("%d frames ran for four events", more)
	}
}

func isEmbedded(p probe) {
	p.Navigate("/embedding.html")
	p.Wait(`globalThis.probe?.size == "(200,100) 1"`)
	p.Mouse("mousePressed", "left", 45, 25)
	p.expect("+MouseLeft")
	p.Mouse("mouseMoved", "left", 30, 25)
	p.Mouse("mouseReleased", "left", 30, 25)
	p.expect("moved -15,0", "-MouseLeft")
	p.Wait(`probe.cursor == "-10,5"`)

	p.KeyDown("KeyA", "")
	p.click("left", 20, 150) // on the page's own field
	p.KeyDown("KeyB", "b")
	p.expect("+A", "-A", "blurred")
	p.Wait(`!probe.focused && document.querySelector("input").value == "b"`)
	p.click("left", 45, 25)
	p.Wait("probe.focused")
}

func ends(p probe) {
	p.order("icon")
	p.Wait(`document.title == "Probe" && document.querySelector("link[rel=icon]").href.startsWith("data:image/png")`)
	p.order("stop")
	p.Wait(`document.title == "done"`)
	p.waitForPicture()
	p.KeyUp("KeyA")
	p.Wait(`document.body.innerText.includes("has ended")`)
}
