package physics_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// playTwoSeconds runs a world as a game's main loop would.
func playTwoSeconds(w *ecs.World) {
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	for i := 0; i < 100 && err == nil; i++ {
		err = frame.Tick(20*time.Millisecond, nil, image.Point{})
	}
	if err == nil {
		err = frame.Close()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// An entity can subscribe to its own contacts and overlaps.
func Example_contactHandlers() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	coin := w.Spawn(transform.At(0, 3), physics.Sensor(geom.Circle(0.2)))
	player := w.Spawn(transform.At(0, 5.5), physics.Dynamic(), physics.Solid(geom.Circle(0.5)))

	ecs.SubscribeTo(w, coin, func(enter contact.Enter) {
		if enter.OtherBody == player {
			fmt.Println("a coin")
			w.Destroy(coin)
		}
	})
	ecs.SubscribeTo(w, player, func(hit contact.Begin) {
		if hit.Normal.Y > 0.7 {
			fmt.Printf("landed at %.0f m/s\n", hit.Speed)
		}
	})

	playTwoSeconds(w)
	// Output:
	// a coin
	// landed at 10 m/s
}

// An inbox holds every pair's events until they are read, however many steps that takes.
func Example_contactBatch() {
	w := ecs.NewWorld()
	w.Spawn(ecs.Name("floor"), transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	w.Spawn(ecs.Name("gate"), transform.At(0, 3), physics.Sensor(geom.Box(2, 0.1)))
	w.Spawn(ecs.Name("ball"), transform.At(0, 5), physics.Dynamic(), physics.Solid(geom.Circle(0.5)))
	names := ecs.Read[ecs.Name](w)

	events := ecs.NewInbox[contact.Event](w) // in a system, from its set-up
	playTwoSeconds(w)
	for _, event := range events.Read() {
		fmt.Println(event.Kind, names.MustGet(event.Collider), names.MustGet(event.Other))
	}
	// Output:
	// entered gate ball
	// exited gate ball
	// began floor ball
}

func ExampleContacts() {
	w := ecs.NewWorld()
	w.Spawn(ecs.Name("floor"), transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	plate := w.Spawn(transform.At(0, 0.5), physics.Sensor(geom.Box(2, 0.5)))
	crate := w.Spawn(ecs.Name("crate"), transform.At(0, 2), physics.Dynamic(), physics.Solid(geom.Box(1, 1)))
	names := ecs.Read[ecs.Name](w)
	playTwoSeconds(w)

	contacts := physics.ContactsOf(w)
	for pair := range contacts.Overlapping(plate) {
		fmt.Println("on the plate:", names.MustGet(pair.OtherBody))
	}
	for pair := range contacts.Touching(crate) {
		fmt.Println("against the crate:", names.MustGet(pair.Other))
	}
	// Output:
	// on the plate: crate
	// against the crate: floor
}
