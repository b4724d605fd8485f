package input

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func wantTouches(t *testing.T, s *State, want ...Touch) {
	t.Helper()
	if !slices.Equal(s.Touches(), want) {
		t.Errorf("the touches are %+v, want %+v", s.Touches(), want)
	}
	s.ClearEvents()
}

func TestTouchesThroughTheirLives(t *testing.T) {
	var s State
	a, b := geom.V(10, 20), geom.V(13, 16)
	s.MoveTouch(7, a)
	wantTouches(t, &s, Touch{ID: 7, Position: a, Began: true})
	s.MoveTouch(0, a)
	s.MoveTouch(7, b)
	wantTouches(t, &s, Touch{ID: 7, Position: b, Motion: geom.V(3, -4)}, Touch{ID: 0, Position: a, Began: true})
	s.EndTouch(7)
	s.EndTouch(8)
	wantTouches(t, &s, Touch{ID: 7, Position: b, Ended: true}, Touch{ID: 0, Position: a})
	s.CancelTouch(0)
	wantTouches(t, &s, Touch{ID: 0, Position: a, Ended: true, Canceled: true})
	if s != (State{}) {
		t.Errorf("the touches left %+v", s.touches)
	}
}

func TestTwoTapsWithOneIDInOneFrameAreBothKept(t *testing.T) {
	var s State
	for x := range 2 {
		s.MoveTouch(0, geom.V(float64(x), 0))
		s.EndTouch(0)
	}
	wantTouches(t, &s, Touch{Began: true, Ended: true}, Touch{Position: geom.V(1, 0), Began: true, Ended: true})
}

func TestATouchThatEndedInAPauseIsCanceled(t *testing.T) {
	var frame, fixed State
	frame.MoveTouch(0, rest)
	fixed.Merge(&frame)
	fixed.ClearEvents()
	frame.EndTouch(0)
	frame.ClearEvents()
	frame.MoveTouch(0, geom.V(5, 5))
	fixed.Merge(&frame)
	wantTouches(t, &fixed, Touch{Ended: true, Canceled: true}, Touch{Position: geom.V(5, 5), Began: true})
}

func TestTouchesPastTheLimitAreLeftOut(t *testing.T) {
	var s State
	for id := range 50 {
		s.MoveTouch(id, rest)
	}
	if got := s.Touches(); len(got) != maxTouches || got[maxTouches-1].ID != maxTouches-1 {
		t.Errorf("kept %v", got)
	}
}
