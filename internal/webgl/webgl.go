//go:build js

// Package webgl keeps the current WebGL2 context. A browser has no such notion, and a
// renderer that is given no argument needs one to find the window's canvas.
package webgl

import "syscall/js"

// Context is a canvas's WebGL2RenderingContext.
type Context struct {
	js.Value
	losses int
	onLoss js.Func
}

var current *Context

// Current returns the context that was last opened or made current, or nil.
func Current() *Context { return current }

// Open makes a context for the canvas, and makes it current. It returns nil if the browser has no WebGL2.
func Open(canvas js.Value) *Context {
	// The renderer copies a finished picture to the canvas, which a multisampled one would refuse.
	value := canvas.Call("getContext", "webgl2", map[string]any{"alpha": false, "antialias": false, "depth": false})
	if !value.Truthy() {
		return nil
	}
	c := &Context{Value: value}
	c.onLoss = js.FuncOf(func(_ js.Value, event []js.Value) any {
		event[0].Call("preventDefault") // or the browser never gives the context back
		c.losses++
		return nil
	})
	canvas.Call("addEventListener", "webglcontextlost", c.onLoss)
	c.MakeCurrent()
	return c
}

// MakeCurrent makes c the context of the renderers that are made from now on.
func (c *Context) MakeCurrent() { current = c }

// Lost reports whether the browser has taken the context away, and not yet given it back.
func (c *Context) Lost() bool { return c.Call("isContextLost").Bool() }

// Losses counts how often the context has been lost. Whatever was made before the count last changed is gone.
func (c *Context) Losses() int { return c.losses }

// Close stops following the context.
func (c *Context) Close() {
	c.Get("canvas").Call("removeEventListener", "webglcontextlost", c.onLoss)
	c.onLoss.Release()
	if current == c {
		current = nil
	}
}
