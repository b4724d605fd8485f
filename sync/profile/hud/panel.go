// Package hud draws a live profile over a game's picture.
package hud

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync/profile"
)

// Width is that of a panel in pixels, at a scale of 1.
const Width = 384

// Panel shows a recorder's latest frames.
type Panel struct {
	recorder *profile.Recorder
	pen      render.Pen
}

// New returns a panel for the recorder, which should be the one in the frame's Config.
func New(scope ecs.Scope, recorder *profile.Recorder) *Panel {
	return &Panel{recorder: recorder, pen: render.ScreenPen(scope)}
}

// Draw puts the panel into the next picture, and returns the pixels that it covers.
func (p *Panel) Draw(topLeft geom.Vec2, scale float64) geom.Rect {
	box := geom.Rect{Min: topLeft, Max: topLeft.Add(geom.V(Width, 100).Mul(scale))}
	p.pen.Rect(box, render.Ink{Color: render.Hex(0x141922)})
	for age, m := range p.recorder.History() {
		x := box.Max.X - float64(age)*scale
		p.pen.Line(geom.V(x, box.Max.Y), geom.V(x, box.Max.Y-min(m.Duration.Seconds()*3000, 100)*scale), render.Ink{})
	}
	return box
}
