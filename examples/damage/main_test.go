package main

import (
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

// The troll loses 30 and regains 10 every 1.5 s, so the sixth blow kills it;
// meanwhile the knight takes nine halved blows of 20.
func TestDuel(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	if want := "After 9.0 s the knight slays the troll, with 10 health left.\n"; out.String() != want {
		t.Errorf("output = %q, want %q", out.String(), want)
	}
}

func TestArmourRegenerationAndOneDeath(t *testing.T) {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	e := w.Spawn(Health{Points: 100, Max: 100, Regeneration: 10, Delay: 1}, Armour{Absorbs: [kinds]float64{Fire: 0.75}})
	healths, damages, deaths := ecs.Component[Health](w), ecs.SenderOf[Damage](w), ecs.NewInbox[Died](w)
	wait := func(frames int, points float64) {
		t.Helper()
		for range frames {
			if err := frame.Tick(time.Second/8, nil, image.Point{}); err != nil {
				t.Fatal(err)
			}
		}
		if health, _ := healths.Get(e); math.Abs(health.Points-points) > 1e-9 {
			t.Fatalf("health = %v, want %v", health.Points, points)
		}
	}

	damages.SendTo(e, Damage{Kind: Fire, Amount: 40})
	damages.SendTo(e, Damage{Kind: Poison, Amount: 20})
	wait(1, 70)
	wait(8, 70)
	wait(8, 80)
	wait(40, 100)

	healths.SetEnabled(e, false)
	damages.SendTo(e, Damage{Amount: 500})
	wait(1, 100)
	healths.SetEnabled(e, true)
	damages.SendTo(e, Damage{Amount: 500})
	damages.SendTo(e, Damage{Amount: 500})
	wait(2, 0)
	if w.Alive(e) || deaths.Len() != 1 {
		t.Errorf("alive = %v after %d deaths, want one death", w.Alive(e), deaths.Len())
	}
}
