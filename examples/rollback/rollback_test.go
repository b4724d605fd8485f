package main

import (
	"strings"
	"testing"
)

func TestThePeersEndAsAMatchThatNeverGuessed(t *testing.T) {
	const frames = 1500
	l, err := connect(3, 6, 0.3)
	if err == nil {
		err = l.playOut(frames)
	}
	if err != nil {
		t.Fatal(err)
	}
	left, right := l.peers[0], l.peers[1]
	referee, err := newPeer(0)
	referee.theirs = right.mine
	for frame := 0; frame < frames && err == nil; frame++ {
		err = referee.advance(left.mine[frame])
	}
	if want := referee.frame.Hash(); err != nil || left.frame.Hash() != want || right.frame.Hash() != want {
		t.Errorf("the hashes are %x and %x, want %x; %v", left.frame.Hash(), right.frame.Hash(), want, err)
	}
	if goals := left.match.Goals; goals[0]+goals[1] < 2 || min(left.rollbacks, right.rollbacks) < 30 {
		t.Errorf("too little happened: goals %v, with %d and %d rollbacks", goals, left.rollbacks, right.rollbacks)
	}
}

func TestAPeerThatCheatsIsNoticed(t *testing.T) {
	l, err := connect(1, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	l.peers[1].match.Goals[1] = 9
	if err := l.playOut(60); err == nil || !strings.Contains(err.Error(), "disagree after 1 frames") {
		t.Errorf("the error is %v", err)
	}
}
