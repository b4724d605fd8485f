package main

import (
	"fmt"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

// A peer runs at most maxPrediction frames beyond the last move that it has of the other.
const frameTime, maxPrediction = time.Second / 60, 12

// peer is one player's machine. It guesses that the other goes on as last heard, and
// goes back to correct the frames in which that was wrong.
type peer struct {
	frame  *sync.Frame
	match  *Match
	player int
	// By frame: the moves of both, the guess that was used for the other's, and the hash that followed.
	mine, theirs, guessed []Move
	hashes                []uint64

	acknowledged, rollbacks int
}

// packet repeats all that the other may lack, so that loss and order do not matter.
type packet struct {
	first int
	moves []Move
	// Heard is how many of the receiver's moves have arrived. Hash follows the first settled frames, for which no guess remains.
	heard, settled int
	hash           uint64
}

func newPeer(player int) (*peer, error) {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{Physics: box2d.New(), History: maxPrediction})
	if err != nil {
		return nil, err
	}
	p := &peer{frame: frame, match: ecs.WriteResource[Match](frame.World()), player: player}
	err = build(frame)
	p.hashes = append(p.hashes, frame.Hash())
	return p, err
}

// advance runs the next frame, unless the other player has fallen too far behind.
func (p *peer) advance(move Move) error {
	if len(p.mine)-len(p.theirs) >= maxPrediction {
		return nil
	}
	p.mine = append(p.mine, move)
	return p.simulate(len(p.mine) - 1)
}

func (p *peer) simulate(frame int) error {
	var guess Move
	if len(p.theirs) > 0 {
		guess = p.theirs[min(frame, len(p.theirs)-1)]
	}
	p.match.Moves[p.player], p.match.Moves[1-p.player] = p.mine[frame], guess
	err := p.frame.Simulate(frameTime, nil)
	p.guessed, p.hashes = append(p.guessed[:frame], guess), append(p.hashes[:frame+1], p.frame.Hash())
	return err
}

// correct runs the frames from one on again.
func (p *peer) correct(from int) error {
	p.rollbacks++
	err := p.frame.Restore(uint64(from))
	for frame := from; frame < len(p.mine) && err == nil; frame++ {
		err = p.simulate(frame)
	}
	return err
}

func (p *peer) receive(in packet) error {
	known := len(p.theirs)
	p.theirs = append(p.theirs, in.moves[min(known-in.first, len(in.moves)):]...)
	p.acknowledged = max(p.acknowledged, in.heard)
	for frame := known; frame < p.settled(); frame++ {
		if p.guessed[frame] != p.theirs[frame] {
			if err := p.correct(frame); err != nil {
				return err
			}
		}
	}
	if in.settled <= p.settled() && in.hash != p.hashes[in.settled] {
		return fmt.Errorf("the peers disagree after %d frames; find out why with sync.Config.CheckRollback", in.settled)
	}
	return nil
}

func (p *peer) settled() int { return min(len(p.mine), len(p.theirs)) }

func (p *peer) packet() packet {
	return packet{p.acknowledged, p.mine[p.acknowledged:], len(p.theirs), p.settled(), p.hashes[p.settled()]}
}
