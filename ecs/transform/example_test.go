package transform_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

func Example() {
	w := ecs.NewWorld()

	ship := w.Spawn(transform.At(10, 0).Scaled(2, 2))
	gun, err := transform.SpawnChild(w, ship, transform.At(1, 0))
	if err != nil {
		log.Fatal(err)
	}
	transform.PropagatorOf(w).Run()                               // a frame does this for you
	fmt.Println(ecs.Read[transform.World](w).MustGet(gun).Origin) // {12 0}
	// Output: {12 0}
}

func ExampleReparent() {
	w := ecs.NewWorld()
	cart, crate := w.Spawn(transform.At(10, 0)), w.Spawn(transform.At(12, 1))
	if err := transform.Reparent(w, crate, cart); err != nil {
		log.Fatal(err)
	}
	fmt.Println("on the cart:", ecs.Read[transform.Transform](w).MustGet(crate).Position)
	fmt.Println("in the world:", transform.Resolve(w, crate).Origin)
	// Output:
	// on the cart: {2 1}
	// in the world: {12 1}
}
