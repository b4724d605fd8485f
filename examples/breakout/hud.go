package main

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
)

var banners = map[Phase]struct{ title, hint string }{
	Serving: {"", "Move with the mouse or ← →, serve with a click or Space"},
	Won:     {"YOU WIN", "Click or press Space to play again"},
	Lost:    {"GAME OVER", "Click or press Space to try again"},
}

// HUD is the script that shows the match. It draws in metres, to scale with the court.
type HUD struct {
	script.Base
	match *Match
	pen   render.Pen
}

func (h *HUD) Attach() { h.pen = render.WorldPen(h.World()) }

func (h *HUD) Draw() {
	const top = halfHeight + 0.8
	h.text(fmt.Sprint("SCORE ", h.match.Score), geom.V(-halfWidth, top), 0.8, render.AlignLeft)
	h.text(fmt.Sprint("LIVES ", h.match.Lives), geom.V(halfWidth, top), 0.8, render.AlignRight)
	banner := banners[h.match.Phase]
	h.text(banner.title, geom.V(0, -0.5), 2, render.AlignCenter)
	h.text(banner.hint, geom.V(0, -2.5), 0.55, render.AlignCenter)
}

func (h *HUD) text(s string, at geom.Vec2, size float64, align render.Align) {
	h.pen.Text(s, at, render.TextStyle{Size: size, Align: align, Anchor: render.AnchorMiddle})
}
