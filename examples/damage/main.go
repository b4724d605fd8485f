// Damage is a duel in text. It shows typed events, armour, regeneration and
// death, in a system that arrives with its component.
package main

import (
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
)

// Attack hurts its target every so many fixed steps.
type Attack struct {
	Target ecs.Entity
	Kind   Kind
	Amount float64
	Every  uint64
}

func setUpAttacks(s *schedule.Setup) schedule.Run {
	attackers := ecs.NewQuery(s)
	attacks, damages := ecs.Read[Attack](attackers), ecs.SenderOf[Damage](s)
	return func(c *schedule.Context) {
		for batch := range attackers.Batches() {
			for i, attack := range attacks.Of(batch) {
				if (c.Time.Steps+1)%attack.Every == 0 {
					damages.SendTo(attack.Target, Damage{attack.Kind, attack.Amount, batch.Entities()[i]})
				}
			}
		}
	}
}

func duel() *ecs.Prefab {
	return &ecs.Prefab{Children: []*ecs.Prefab{
		{ID: "knight", Name: "knight", Components: []any{
			Health{Points: 100, Max: 100},
			Armour{Absorbs: [kinds]float64{Physical: 0.5}},
			Attack{Target: ecs.Ref("troll"), Kind: Fire, Amount: 30, Every: 90},
		}},
		{ID: "troll", Name: "troll", Components: []any{
			Health{Points: 120, Max: 120, Regeneration: 10, Delay: 0.5},
			Attack{Target: ecs.Ref("knight"), Kind: Physical, Amount: 20, Every: 60},
		}},
	}}
}

func run(out io.Writer) error {
	w := ecs.NewWorld()
	w.Instantiate(duel())
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		return err
	}
	defer func() { _ = frame.Close() }() // without backends it cannot fail

	var result string
	ecs.Subscribe(w, func(_ ecs.Entity, death Died) {
		left := ecs.Read[Health](w).MustGet(death.By).Points
		result = fmt.Sprintf("the %s slays the %s, with %.0f health left", w.Name(death.By), death.Name, left)
	})
	err = frame.Systems().Add(schedule.System{Name: "attacks", Phase: schedule.Fixed, Setup: setUpAttacks})
	for err == nil && result == "" {
		err = frame.Tick(time.Second/60, nil, image.Point{})
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "After %.1f s %s.\n", ecs.ReadResource[schedule.Time](w).Get().Elapsed, result)
	return err
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
