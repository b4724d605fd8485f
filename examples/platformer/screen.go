package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// Menu is the resource that says what comes between spells of play.
type Menu struct {
	Open, Won bool
	Chosen    int
	Note      string
	Next      string // the level to go on to
}

var items = []string{"Play", "Load saved game", "New game", "Fullscreen", "Quit"}

func (g *game) menu(frame *sync.Frame) schedule.System {
	return schedule.Serial("menu", schedule.PostPhysics, func(w *ecs.World, _ *schedule.Context) {
		m, p, in := ecs.WriteResource[Menu](w), ecs.WriteResource[Progress](w), sync.ActionsOf(w)
		wasOpen := m.Open
		switch {
		case m.Next != "":
			next := Progress{Level: m.Next, Coins: p.Coins, Gems: p.Gems, Seconds: p.Seconds}
			m.Next = ""
			w.Report(errors.Join(g.enter(w, next), g.save(next)))
		case !m.Open:
			m.Open = in.Pressed("menu") || ecs.ReadResource[input.State](w).Peek().LostFocus()
		case in.Pressed("up"):
			m.Chosen = (m.Chosen + len(items) - 1) % len(items)
		case in.Pressed("down"):
			m.Chosen = (m.Chosen + 1) % len(items)
		case in.Pressed("menu") && !m.Won:
			*m = Menu{}
		case in.Pressed("jump"):
			audio.Play(w, audio.Once("coin.wav").On("menu"))
			g.choose(w, m)
		}
		if m.Open || wasOpen { // not in every frame, so that the tools can pause too
			frame.SetPaused(m.Open)
		}
	})
}

func (g *game) choose(w *ecs.World, m *Menu) {
	var err error
	switch item, window := items[m.Chosen], sandbox.WindowOf(w); {
	case item == "Fullscreen":
		window.SetFullscreen(!window.Fullscreen())
		return
	case item == "Quit":
		window.Stop()
	case item == "Load saved game":
		err = g.restore(w)
	case item == "New game", m.Won:
		err = g.enter(w, Progress{Level: "meadow"})
	}
	if m.Note = "No saved game could be read"; err == nil {
		*m = Menu{}
	}
	w.Report(err)
}

const allCoins, allGems = 105, 6
const coinCell, gemCell, heartCell, emptyCell = 17, 21, 23, 25 // of sprites.png

// hud draws in the camera's 320 x 180 pixels.
var hud = schedule.System{Name: "hud", Phase: schedule.Mirror, Setup: func(s *schedule.Setup) schedule.Run {
	screen, world, text := render.ScreenPen(s), ecs.ViewOf(s), []byte(nil)
	p, m := ecs.ReadResource[Progress](s).Peek(), ecs.ReadResource[Menu](s).Peek()
	return func(*schedule.Context) {
		pen := screen.Over(world.Find("camera"))
		for i := range hearts {
			if icon(pen, 2+12*float64(i), emptyCell); i < hearts-p.Wounds {
				icon(pen, 2+12*float64(i), heartCell)
			}
		}
		for i, count := range [...]int{p.Coins, p.Gems} {
			x := 246 + 38*float64(i)
			pen.Rect(geom.Rect{Min: geom.V(x+8, 5), Max: geom.V(x+32, 14)}, render.Ink{Color: render.Hex(0x22182e)})
			icon(pen, x, [...]int{coinCell, gemCell}[i])
			text = strconv.AppendInt(text[:0], int64(count), 10)
			pen.TextBytes(text, geom.V(x+23, 6), font(8, 0xfff6e6))
		}
		if m.Open {
			drawMenu(pen, m, p)
		}
	}
}}

func drawMenu(pen render.Pen, m *Menu, p *Progress) {
	title, note := "Ember", cmp.Or(m.Note, "Arrows run, space jumps")
	if m.Won {
		title, note = "Home!", fmt.Sprintf("%d/%d coins  %d/%d gems  %.0f s", p.Coins, allCoins, p.Gems, allGems, p.Seconds)
	}
	pen.Rect(geom.RectAround(geom.V(160, 86), geom.V(150, 116)), render.Ink{Color: render.Hex(0x22182e)})
	pen.Text(title, geom.V(160, 34), font(24, 0xf2803a))
	pen.Text(note, geom.V(160, 130), font(8, 0x5fd4f4))
	pen.Rect(geom.RectAround(geom.V(160, 69.5+11*float64(m.Chosen)), geom.V(100, 11)), render.Ink{Color: render.Hex(0xc2502c)})
	for i, item := range items {
		pen.Text(item, geom.V(160, 66+11*float64(i)), font(8, 0xfff6e6))
	}
}

func icon(pen render.Pen, x float64, cell int) {
	style := render.ImageStyle{Region: render.Cell(cell%8, cell/8, 16, 16), Filter: render.FilterNearest}
	pen.Image("sprites.png", geom.RectAround(geom.V(x+8, 9), geom.V(16, 16)), style)
}

func font(size float64, color uint32) render.TextStyle {
	return render.TextStyle{Font: "pixel", Size: size, Color: render.Hex(color), Align: render.AlignCenter, Crisp: true}
}
