package main

import (
	"errors"

	"github.com/tandem2d/tandem/ecs/random"
)

// link stands in for a network. Each packet is lost, or takes its own number of frames, so some overtake others.
type link struct {
	peers         [2]*peer
	delay, jitter int
	loss          float64
	dice          random.Source

	now     int
	arrival map[int][]letter // by frame
}

type letter struct {
	packet
	to *peer
}

// carry takes a packet from each peer, and delivers those that are due in this frame.
func (l *link) carry() (err error) {
	for i, p := range l.peers {
		if l.dice.Float64() >= l.loss {
			due := l.now + l.delay + l.dice.IntN(l.jitter+1)
			l.arrival[due] = append(l.arrival[due], letter{p.packet(), l.peers[1-i]})
		}
	}
	for _, letter := range l.arrival[l.now] {
		err = errors.Join(err, letter.to.receive(letter.packet))
	}
	delete(l.arrival, l.now)
	l.now++
	return err
}

// playOut has two bots play until both peers have settled so many frames.
func (l *link) playOut(frames int) (err error) {
	for err == nil && min(l.peers[0].settled(), l.peers[1].settled()) < frames {
		err = l.carry()
		for _, p := range l.peers {
			if len(p.mine) < frames {
				err = errors.Join(err, p.advance(chase(p.frame.World(), p.player)))
			}
		}
	}
	return err
}
