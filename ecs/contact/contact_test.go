package contact_test

import (
	"fmt"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

func TestFlipSwapsTheSides(t *testing.T) {
	w := ecs.NewWorld()
	wheel, car, kerb, road := w.Spawn(), w.Spawn(), w.Spawn(), w.Spawn()
	got := contact.Pair{Collider: wheel, Body: car, Other: kerb, OtherBody: road}.Flip()
	if want := (contact.Pair{Collider: kerb, Body: road, Other: wheel, OtherBody: car}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestKindsHaveNames(t *testing.T) {
	got := fmt.Sprintf("%v", []contact.Kind{0, contact.KindBegin, contact.KindEnd, contact.KindEnter, contact.KindExit, 5})
	if want := "[Kind(0) began ended entered exited Kind(5)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
