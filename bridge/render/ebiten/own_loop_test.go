package ebiten_test

import (
	"errors"
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	tandem "github.com/tandem2d/tandem/bridge/render/ebiten"
)

// ownLoopEnv makes the test binary the example's game, since a process has only one loop.
const ownLoopEnv = "TANDEM_TEST_OWN_LOOP"

// watched ends the game after its first picture.
type watched struct{ *game }

func (w watched) Draw(screen *ebiten.Image) {
	if w.game.Draw(screen); w.err != nil {
		return
	}
	w.err = ebiten.Termination
	over := false
	for x := 300; x < 340; x++ {
		over = over || screen.At(x, 178) == color.RGBA{R: 255, G: 255, B: 255, A: 255}
	}
	if under, ball := screen.At(10, 10), screen.At(320, 240); !over || under != (color.RGBA{B: 128, A: 255}) || ball != (color.RGBA{R: 255, A: 255}) {
		w.err = fmt.Errorf("the text shows: %t, the backdrop is %v and the ball %v", over, under, ball)
	}
}

func playOwnLoop() error {
	g := newGame()
	_, early := g.renderer.ReadPixels(driver.Screen)
	_, outside := tandem.Open(tandem.Config{})
	fmt.Println(errors.Join(early, outside))
	ebiten.SetWindowVisible(false)
	return ebiten.RunGame(watched{g})
}
