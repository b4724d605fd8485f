package contact_test

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

func Example() {
	w := ecs.NewWorld()
	vase, floor := w.Spawn(ecs.Name("vase")), w.Spawn(ecs.Name("floor"))
	ecs.SubscribeTo(w, vase, func(c contact.Begin) {
		if c.Speed > 3 {
			fmt.Println("the vase breaks on the", w.Name(c.Other))
			w.Destroy(c.Body)
		}
	})

	// In a game physics sends these. They are plain data, so a test can too.
	pair := contact.Pair{Collider: vase, Body: vase, Other: floor, OtherBody: floor}
	ecs.SenderOf[contact.Begin](w).SendTo(vase, contact.Begin{Pair: pair, Impact: contact.Impact{Speed: 5}})
	w.Deliver()
	// Output: the vase breaks on the floor
}
