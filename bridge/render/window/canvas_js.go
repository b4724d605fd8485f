package window

import (
	"errors"
	"image"
	"image/draw"
	"math"
	"syscall/js"

	"github.com/tandem2d/tandem/bridge/render/internal/windowing"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/webgl"
)

// holderID names the element that the canvas fills. A page without one is filled whole.
const holderID = "tandem"

var global, document = js.Global(), js.Global().Get("document")

// canvasSurface is a canvas in a browser's page. The browser runs whenever the program blocks,
// and its animation frames stand in for vertical sync.
type canvasSurface struct {
	holder, canvas js.Value
	// field is an unseen text field with the keyboard's focus. Only there are accents composed.
	field   js.Value
	context *webgl.Context
	input   *input.State
	events  *eventQueue
	blitter blitter
	cursor  cursor
	canvasPads

	bounds            geom.Rect // in the page, in CSS pixels
	framebuffer       image.Point
	pixelRatio        float64
	offPage           bool
	drawable, damaged bool
	dragging          bool // a button went down over the canvas
	wantsFullscreen   bool

	requestFrame func() // asks for one call that clears awaitsFrame
	awaitsFrame  bool
}

// openSurface adds a canvas that feeds in. A page cannot be asked to close.
func openSurface(cfg Config, in *input.State, _ func()) (surface, error) {
	if !document.Truthy() {
		return nil, errors.New("there is no page; run the program in a browser, or draw off screen")
	}
	s := &canvasSurface{
		canvas: element("canvas", "display:block;width:100%;height:100%;touch-action:none;user-select:none;-webkit-user-select:none"),
		field:  element("textarea", "position:fixed;top:0;left:0;width:1px;height:1px;opacity:0;pointer-events:none"),
		input:  in, events: newEventQueue(), canvasPads: openPads(), offPage: cfg.Hidden,
	}
	if s.context = webgl.Open(s.canvas); s.context == nil {
		return nil, errors.New("this browser has no WebGL2; turn on its graphics acceleration, or try a newer one")
	}
	s.pace(cfg.Unpaced || cfg.Hidden)
	s.events.on(s.canvas, "webglcontextlost", nil)
	s.events.on(s.canvas, "webglcontextrestored", func(js.Value) { s.damaged = true })
	if s.offPage {
		s.resize(cfg.Size)
	} else {
		s.setTitle(cfg.Title)
		s.attach()
	}
	// A tab that was opened in the background has no size to tell yet.
	for s.measure(); !s.drawable; {
		s.waitEvents()
	}
	return s, nil
}

func element(tag, style string) js.Value {
	e := document.Call("createElement", tag)
	e.Get("style").Set("cssText", style)
	return e
}

func (s *canvasSurface) attach() {
	if s.holder = document.Call("getElementById", holderID); s.holder.IsNull() {
		s.holder = element("div", "position:fixed;inset:0")
		s.holder.Set("id", holderID)
		document.Get("body").Call("append", s.holder)
	}
	s.field.Set("inputMode", "none") // or a phone shows its keyboard
	s.holder.Call("replaceChildren", s.canvas, s.field)

	observer := global.Get("ResizeObserver").New(s.events.callback(func(js.Value) { s.events.add(nil) }))
	observer.Call("observe", s.canvas)
	s.events.onClose(func() { observer.Call("disconnect") })
	s.events.on(global, "resize", nil)
	s.events.on(global, "gamepadconnected", nil)
	s.listenToKeys()
	s.listenToPointers()
	s.listenToModes()
	s.takeFocus()
}

// pace chooses what ends the wait after a frame. A message comes at once, yet lets the page respond.
func (s *canvasSurface) pace(unpaced bool) {
	arrived := s.events.callback(func(js.Value) { s.awaitsFrame = false; s.events.wake() })
	if unpaced {
		channel := global.Get("MessageChannel").New()
		from, to := channel.Get("port1"), channel.Get("port2")
		to.Set("onmessage", arrived)
		s.requestFrame = func() { from.Call("postMessage", 0) }
		s.events.onClose(func() { to.Set("onmessage", nil) })
		return
	}
	var request js.Value
	s.requestFrame = func() { request = global.Call("requestAnimationFrame", arrived) }
	s.events.onClose(func() { global.Call("cancelAnimationFrame", request) })
}

// present waits for the browser to take the picture, or for the tab to be hidden, when it never would.
func (s *canvasSurface) present() {
	if s.damaged = false; !s.awaitsFrame {
		s.awaitsFrame = true
		s.requestFrame()
	}
	for s.awaitsFrame && !s.tabHidden() {
		s.events.wait()
	}
}

func (s *canvasSurface) tabHidden() bool { return !s.offPage && document.Get("hidden").Bool() }

func (s *canvasSurface) pollEvents() {
	// No event tells of a move to a screen with finer pixels.
	if s.events.pending() || s.pixelRatio != global.Get("devicePixelRatio").Float() {
		s.measure()
	}
	s.events.deliver()
	s.readPads()
}

func (s *canvasSurface) waitEvents() {
	s.events.waitForEvent()
	s.pollEvents()
}

func (s *canvasSurface) measure() {
	s.pixelRatio = global.Get("devicePixelRatio").Float()
	if !s.offPage {
		box := s.canvas.Call("getBoundingClientRect")
		s.bounds = geom.Rect{Min: vector(box, "left", "top"), Max: vector(box, "right", "bottom")}
		side := func(from, to float64) int {
			return min(int(math.Round(to*s.pixelRatio)-math.Round(from*s.pixelRatio)), windowing.MaxSide)
		}
		s.resize(image.Pt(side(s.bounds.Min.X, s.bounds.Max.X), side(s.bounds.Min.Y, s.bounds.Max.Y)))
	}
	s.drawable = hasArea(s.framebuffer) && !s.tabHidden() && !s.context.Lost()
}

// resize blanks the canvas, so it is done just before a frame and not when the page changes.
func (s *canvasSurface) resize(size image.Point) {
	if size != s.framebuffer && hasArea(size) {
		s.canvas.Set("width", size.X)
		s.canvas.Set("height", size.Y)
		s.damaged, s.cursor.jumped = true, true
	}
	s.framebuffer = size
}

func vector(object js.Value, x, y string) geom.Vec2 {
	return geom.V(object.Get(x).Float(), object.Get(y).Float())
}

// size is zero while the context is lost too, so that the game waits for a player who cannot see it.
func (s *canvasSurface) size() image.Point {
	if !s.drawable {
		return image.Point{}
	}
	return s.framebuffer
}

func (s *canvasSurface) setIcon(img image.Image) {
	link := document.Call("querySelector", "link[rel~=icon]")
	if link.IsNull() {
		link = document.Get("head").Call("appendChild", element("link", ""))
		link.Set("rel", "icon")
	}
	if img == nil {
		link.Set("href", "data:,")
		return
	}
	size := img.Bounds().Size()
	straight := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(straight, straight.Rect, img, img.Bounds().Min, draw.Src)
	pixels, canvas := global.Get("ImageData").New(size.X, size.Y), element("canvas", "")
	js.CopyBytesToJS(pixels.Get("data"), straight.Pix)
	canvas.Set("width", size.X)
	canvas.Set("height", size.Y)
	canvas.Call("getContext", "2d").Call("putImageData", pixels, 0, 0)
	link.Set("href", canvas.Call("toDataURL"))
}

// destroy leaves the canvas in the page, with its last picture.
func (s *canvasSurface) destroy() {
	s.setCursorMode(CursorNormal)
	s.setFullscreen(false)
	s.events.close()
	s.field.Call("remove")
	s.context.Close()
}

// refreshRate is above any display's, since a browser never fails to pace its animation frames.
func (*canvasSurface) refreshRate() int { return 1000 }

func (s *canvasSurface) wake()                 { s.events.add(nil) }
func (s *canvasSurface) needsFrame() bool      { return s.damaged }
func (s *canvasSurface) scale() float64        { return s.pixelRatio }
func (s *canvasSurface) setTitle(title string) { document.Set("title", title) }
func (s *canvasSurface) makeCurrent()          { s.context.MakeCurrent() }
func (s *canvasSurface) show(img *image.RGBA) error {
	return s.blitter.blit(s.context, img, s.framebuffer)
}
