package ebiten_test

import (
	"image/color"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/tandem2d/tandem/bridge/render"
	tandem "github.com/tandem2d/tandem/bridge/render/ebiten"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync"
)

type game struct {
	frame    *sync.Frame
	renderer *tandem.Backend
	input    tandem.Input
	err      error // of Draw, which cannot return one
}

func (g *game) Update() error {
	if g.err != nil {
		return g.err
	}
	return g.frame.Simulate(time.Second/time.Duration(ebiten.TPS()), g.input.Read())
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{B: 128, A: 255}) // under Tandem's picture
	if g.err = g.frame.Draw(screen.Bounds().Size()); g.err == nil {
		screen.DrawImage(g.renderer.Image(), nil)
	}
	ebitenutil.DebugPrintAt(screen, "over it", 300, 170)
}

func (*game) Layout(int, int) (int, int) { return 640, 360 }

func newGame() *game {
	w := ecs.NewWorld()
	g := &game{renderer: tandem.NewTransparent()}
	g.frame, g.err = sync.New(w, sync.Config{Render: g.renderer})
	w.Spawn(render.Camera{Height: 10, Background: render.RGBA(0, 0, 0, 0)})
	w.Spawn(render.Fill(geom.Circle(3), render.Hex(0xff0000)))
	return g
}

// Keep an ebiten.Game of your own, and draw over and under Tandem.
func Example_ownGame() {
	if err := ebiten.RunGame(newGame()); err != nil {
		log.Fatal(err)
	}
}
