//go:build js

package opengl

import (
	"bytes"
	"errors"
	"image"
	"strings"
	"syscall/js"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/webgl"
	"github.com/tandem2d/tandem/sync"
)

// ownContext is for a test that would spoil the shared one.
func ownContext(t *testing.T) *webgl.Context {
	t.Helper()
	context := webgl.Open(js.Global().Get("document").Call("createElement", "canvas"))
	t.Cleanup(context.Close)
	return context
}

// await runs cause, and returns once the browser has finished sending the event.
func await(context *webgl.Context, event string, cause func()) {
	sent := make(chan bool, 1)
	done := js.FuncOf(func(js.Value, []js.Value) any { sent <- true; return nil })
	defer done.Release()
	js.Global().Call("Function", "canvas", "event", "done", "canvas.addEventListener(event, () => setTimeout(done), {once: true})").
		Invoke(context.Get("canvas"), event, done)
	cause()
	<-sent
}

func TestALostContextIsRebuiltFromTheWorld(t *testing.T) {
	context, w := ownContext(t), ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	frame := must(sync.New(w, sync.Config{Render: must(New())}))
	w.Spawn(render.Camera{Height: 10}, render.PostEffect{Source: "vec4 effect(vec2 uv) { return source(uv).bgra; }"})
	w.Spawn(render.Fill(geom.Polygon(geom.V(-3, -2), geom.V(3, -2), geom.V(0, 1)), render.Hex(0xff8000)))
	w.Spawn(transform.At(-3, 3), render.Text{Content: "lost", TextStyle: render.TextStyle{Size: 2, Color: render.Hex(0xffffff)}})
	w.Spawn(transform.At(4, 2), render.Light{Radius: 12, Color: render.Hex(0xffffff), Intensity: 1})
	draw := func() []byte {
		if err := frame.Tick(0, nil, image.Pt(120, 80)); err != nil {
			t.Fatal(err)
		}
		return must(frame.Render().Picture()).Pix
	}
	add := func() ecs.Entity {
		return w.Spawn(transform.At(4, -3), render.Fill(geom.Circle(1), render.Hex(0x00ff00)))
	}
	disc := add()
	with := draw()
	w.Destroy(disc)
	without, loser := draw(), context.Call("getExtension", "WEBGL_lose_context")
	if bytes.Equal(with, without) {
		t.Fatal("the disc does not show")
	}

	await(context, "webglcontextlost", func() {
		loser.Call("loseContext")
		draw() // before the page has heard
	})
	disc = add()
	if _, err := New(); len(draw()) != 0 || err == nil {
		t.Errorf("a lost context has a picture, or takes a new renderer: %v", err)
	}
	await(context, "webglcontextrestored", func() { loser.Call("restoreContext") })
	if !bytes.Equal(draw(), with) {
		t.Error("the first picture after the loss differs")
	}

	w.Destroy(disc)
	await(context, "webglcontextlost", func() { loser.Call("loseContext") })
	await(context, "webglcontextrestored", func() { loser.Call("restoreContext") })
	if !bytes.Equal(draw(), without) {
		t.Error("the picture differs after a loss that no frame saw")
	}

	await(context, "webglcontextlost", func() { loser.Call("loseContext") })
	if err := frame.Close(); err != nil {
		t.Error(err)
	}
}

// spy returns a function that tells the calls into the context since it was last called, and the bytes of arrays that they sent.
func spy(context *webgl.Context) func() (calls []string, sent int) {
	log := js.Global().Call("Function", "gl", `
		const log = {calls: [], sent: 0};
		for (const name in gl) {
			const method = gl[name];
			if (typeof method == "function") gl[name] = (...args) => {
				log.calls.push(name);
				if (name == "texSubImage2D") log.sent += 16 * args[4] * args[5];
				return method.apply(gl, args);
			};
		}
		return log;`).Invoke(context.Value)
	return func() ([]string, int) {
		defer log.Set("sent", 0)
		return strings.Fields(log.Get("calls").Call("splice", 0).Call("join", " ").String()), log.Get("sent").Int()
	}
}

func TestASteadyFrameCrossesIntoJavaScriptAFixedNumberOfTimes(t *testing.T) {
	since := spy(ownContext(t))
	b := must(New())
	defer b.renderer.release()
	for _, c := range []struct{ rows, dirty int }{{4000, 1000}, {40_000, 1000}, {40_000, 10_000}} {
		batch, p := scattered(c.rows, c.dirty), gallery.New(8, 8)
		p.Draw(driver.Draw{}, make([]driver.Index, 4*c.dirty)...)
		for range 2 { // the first makes room
			since()
			must(b.Upload(batch))
			must(b.Submit(&p.Frame))
		}
		calls, sent := since()
		all, want := strings.Join(calls, " "), c.dirty*(sizeof.Instance+texelBytes+4*sizeof.Index)
		if len(calls) > 90 || sent < want || sent > want+want/100 || strings.Contains(all, "getError") || strings.Contains(all, "bufferSubData") {
			t.Errorf("%d of %d rows sent %d bytes, want about %d, in %d calls: %s", c.dirty, c.rows, sent, want, len(calls), all)
		}
	}
}

func TestAnEffectForTheDesktopAloneIsToldWhy(t *testing.T) {
	withBackend(t, func(b *Backend) {
		_, err := runEffect(b, "\nvec4 effect(vec2 uv) { return source(uv) * 2; }")
		if failure, _ := errors.AsType[*driver.EffectError](err); failure == nil || !strings.Contains(failure.Log, "0:2:") || !strings.Contains(failure.Log, "write 2.0") {
			t.Errorf("got error %v", err)
		}
	})
}

func TestNewWithoutAWindowSaysWhatToDo(t *testing.T) {
	webgl.Open(js.Global().Get("document").Call("createElement", "canvas")).Close()
	if _, err := New(); err == nil || !strings.Contains(err.Error(), "open a window first") {
		t.Errorf("got error %v", err)
	}
}
