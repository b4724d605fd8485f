// Rollback is a two-player physics game whose peers predict and correct each other over a bad link.
//
// The window shows the left player's machine, steered with W, A, S and D. The right player is a bot
// on the other machine, until the arrows take over. With -frames N two bots play off screen.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/input"
)

func main() {
	frames := flag.Int("frames", 0, "play so many frames off screen, and print each peer's hash")
	delay := flag.Uint("delay", 3, "the frames that a packet takes at least")
	jitter := flag.Uint("jitter", 4, "the frames that it may take more")
	loss := flag.Float64("loss", 0.2, "the share of packets that is lost, below 1")
	if flag.Parse(); !(*loss < 1) {
		log.Fatal("-loss must be below 1, or nothing arrives")
	}
	l, err := connect(int(*delay), int(*jitter), *loss)
	if err == nil && *frames > 0 {
		err = l.playOut(*frames)
		for _, p := range l.peers {
			fmt.Printf("goals %v after %d rollbacks, hash %016x\n", p.match.Goals, p.rollbacks, p.frame.Hash())
		}
	} else if err == nil {
		err = play(l)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func connect(delay, jitter int, loss float64) (*link, error) {
	left, leftErr := newPeer(0)
	right, rightErr := newPeer(1)
	return &link{peers: [2]*peer{left, right}, delay: delay, jitter: jitter, loss: loss, arrival: map[int][]letter{}}, errors.Join(leftErr, rightErr)
}

func play(l *link) error {
	win, err := window.Open(window.Config{Title: "Rollback"})
	if err != nil {
		return err
	}
	defer win.Close()
	renderer, err := opengl.New()
	if err != nil {
		return err
	}
	left, right := l.peers[0], l.peers[1]
	if err := left.frame.SetRender(renderer); err != nil {
		return err
	}
	var owed time.Duration
	human := false
	return win.Run(func(elapsed time.Duration, in *input.State, size image.Point) (err error) {
		near, far := moveOf(in, input.KeyA, input.KeyD, input.KeyS, input.KeyW), moveOf(in, input.KeyLeft, input.KeyRight, input.KeyDown, input.KeyUp)
		if human = human || far != (Move{}); !human {
			far = chase(right.frame.World(), right.player)
		}
		for owed = min(owed+elapsed, 4*frameTime); owed >= frameTime && err == nil; owed -= frameTime {
			err = errors.Join(l.carry(), left.advance(near), right.advance(far))
		}
		return errors.Join(err, left.frame.Draw(size))
	})
}

func moveOf(in *input.State, left, right, down, up input.Key) Move {
	return Move{int8(in.Axis(left, right)), int8(in.Axis(down, up))}
}
