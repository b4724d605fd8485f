// Package webtest drives headless Chromium, against a loopback server of its own.
//
// Tests that use it have the build tag "browser" and InABrowser in their names, and fail without chromium
// on PATH. Tests that are themselves built for js/wasm run in it through the command wasmexec.
package webtest

import (
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"
	"time"
)

// patience only turns a hang into a failure that shows the console.
const patience = 5 * time.Minute

// Page is a test's tab. Any failure ends the test, and logs the console.
type Page struct {
	tb      testing.TB
	browser *Browser
	console strings.Builder
}

// Open serves a folder to a new browser, whose blank tab measures 640x360.
func Open(tb testing.TB, dir string, flags ...string) *Page {
	tb.Helper()
	p := &Page{tb: tb}
	var err error
	p.browser, err = Launch(http.FileServer(http.Dir(dir)), &p.console, flags...)
	p.must(err)
	tb.Cleanup(p.browser.Close)
	return p.For(tb)
}

// For hands the tab on to a subtest, at its first size, since a browser is slow to start.
func (p *Page) For(tb testing.TB) *Page {
	tb.Helper()
	p.tb = tb
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("the console:\n%s", p.Console())
		}
		p.console.Reset()
	})
	p.Resize(640, 360, 1)
	return p
}

func (p *Page) must(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

// Navigate goes to a path, such as "/?scene=pyramid", and forgets the console.
func (p *Page) Navigate(path string) {
	p.tb.Helper()
	p.Do("Page.navigate", Params{"url": "about:blank"})
	p.console.Reset()
	p.must(p.browser.Navigate(path))
}

// Preload runs a script before those of each later page, until the test ends.
func (p *Page) Preload(script string) {
	p.tb.Helper()
	var added struct{ Identifier string }
	p.Do("Page.enable", nil)
	p.must(p.browser.Call("Page.addScriptToEvaluateOnNewDocument", Params{"source": script}, &added))
	p.tb.Cleanup(func() { p.Do("Page.removeScriptToEvaluateOnNewDocument", Params{"identifier": added.Identifier}) })
}

// Console returns what the page and the browser had logged by the last call.
func (p *Page) Console() string { return p.console.String() }

// Do runs a method of the DevTools protocol.
func (p *Page) Do(method string, params Params) {
	p.tb.Helper()
	p.must(p.browser.Call(method, params, nil))
}

// Run runs JavaScript, and awaits it.
func (p *Page) Run(script string) {
	p.tb.Helper()
	p.must(p.browser.Eval(script, nil))
}

// Eval returns the awaited value of a JavaScript expression.
func Eval[T any](p *Page, expression string) (value T) {
	p.tb.Helper()
	p.must(p.browser.Eval(expression, &value))
	return value
}

// Wait returns once a JavaScript expression is true.
func (p *Page) Wait(condition string) {
	p.tb.Helper()
	p.Until(condition, func() bool { return Eval[bool](p, "Boolean("+condition+")") })
}

// Until calls done until it reports true. It gives up if the page's program fails.
func (p *Page) Until(what string, done func() bool) {
	p.tb.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		hopeless := Eval[bool](p, `document.title == "failed"`) || time.Since(start) > patience
		if done() {
			return
		} else if hopeless {
			p.tb.Fatalf("this never came true: %s", what)
		}
	}
}

// SetHidden minimises the browser's window, or restores it.
func (p *Page) SetHidden(hidden bool) {
	p.tb.Helper()
	var window struct{ WindowID int }
	p.must(p.browser.Call("Browser.getWindowForTarget", nil, &window))
	state := map[bool]string{true: "minimized", false: "normal"}[hidden]
	p.Do("Browser.setWindowBounds", Params{"windowId": window.WindowID, "bounds": Params{"windowState": state}})
	p.Wait(fmt.Sprint("document.hidden == ", hidden))
}

// LoseContext takes the canvas's context away, and returns the function that gives it back.
func (p *Page) LoseContext() (restore func()) {
	p.tb.Helper()
	after := func(event, call string) {
		p.Run(`new Promise(done => {
			const canvas = document.querySelector("canvas");
			globalThis.loser ??= canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
			canvas.addEventListener("` + event + `", () => setTimeout(done), {once: true});
			loser.` + call + `();
		})`)
	}
	after("webglcontextlost", "loseContext")
	return func() { after("webglcontextrestored", "restoreContext") }
}

// Resize sets the size of the page in CSS pixels, and how many of the screen's make one.
func (p *Page) Resize(width, height int, scale float64) {
	p.tb.Helper()
	p.Do("Emulation.setDeviceMetricsOverride", Params{"width": width, "height": height, "deviceScaleFactor": scale, "mobile": false})
}

// KeyDown presses the key with a KeyboardEvent.code, which types text unless that is empty.
func (p *Page) KeyDown(code, text string) {
	p.tb.Helper()
	p.Do("Input.dispatchKeyEvent", Params{"type": "keyDown", "code": code, "key": text, "text": text})
}

// KeyUp releases a key.
func (p *Page) KeyUp(code string) {
	p.tb.Helper()
	p.Do("Input.dispatchKeyEvent", Params{"type": "keyUp", "code": code})
}

// Mouse sends "mouseMoved", "mousePressed" or "mouseReleased", with a button such as "left" or "none".
func (p *Page) Mouse(event, button string, x, y float64) {
	p.tb.Helper()
	p.Do("Input.dispatchMouseEvent", Params{"type": event, "button": button, "x": x, "y": y, "clickCount": 1})
}

// Touch sends "touchStart", "touchMove" or "touchEnd" for one finger.
func (p *Page) Touch(event string, id int, x, y float64) {
	p.tb.Helper()
	p.Do("Input.dispatchTouchEvent", Params{"type": event, "touchPoints": []Params{{"id": id, "x": x, "y": y}}})
}

// Screenshot returns what the user sees, in the screen's pixels.
func (p *Page) Screenshot() *image.RGBA {
	p.tb.Helper()
	var shot struct{ Data []byte }
	p.must(p.browser.Call("Page.captureScreenshot", Params{"optimizeForSpeed": true}, &shot))
	// Chromium scales the page for the shot, and replies before the page is back. Input could overtake
	// that and land in the wrong place, but a script cannot.
	p.Run("0")
	return Decode(p.tb, shot.Data)
}
