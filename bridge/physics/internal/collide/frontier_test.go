package collide_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
)

func TestFrontierYieldsTheNearestWithinReachAndSaysWhenItIsFull(t *testing.T) {
	var frontier collide.Frontier[int]
	held := 0
	for frontier.Push(held, 1/float64(held+1), 1) {
		held++
	}
	if !frontier.Push(-1, 2, 1) {
		t.Error("a node beyond reach needs room")
	}
	for want := held - 1; want >= 3; want-- {
		if got, ok := frontier.Pop(0.25); got != want || !ok {
			t.Fatalf("got %d, %v, want %d", got, ok, want)
		}
	}
	if got, ok := frontier.Pop(0.25); ok || held < 4 {
		t.Errorf("of %d nodes, got %d from beyond reach", held, got)
	}
}
