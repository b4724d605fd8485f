package ecs_test

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
)

func Example() {
	w := ecs.NewWorld()
	ship := w.Spawn(ecs.Name("ship"), Position{}, Velocity{X: 2})

	q := ecs.NewQuery(w)
	positions, velocities := ecs.Write[Position](q), ecs.Read[Velocity](q)
	for batch := range q.Batches() {
		p, v := positions.Of(batch), velocities.Of(batch) // plain slices
		for i := range p {
			p[i].X += v[i].X
		}
	}
	fmt.Println(w.Describe(ship), positions.MustGet(ship))
	// Output: entity 1 "ship" {2 0}
}

func ExampleComponent() {
	w := ecs.NewWorld()
	e := w.Spawn()

	healths := ecs.Component[Health](w)
	fmt.Println(healths.Add(e, Health{10})) // true
	fmt.Println(healths.Add(e, Health{99})) // false: it has one, which stays
	healths.Edit(e).Points--
	fmt.Println(healths.Get(e)) // {9} true
	// Output:
	// true
	// false
	// {9} true
}

func ExampleQuery_Changes() {
	w := ecs.NewWorld()
	a, b := w.Spawn(Health{10}), w.Spawn(Health{20})

	q := ecs.NewQuery(w)
	healths := ecs.Read[Health](q)
	changes := q.Changes()
	report := func() {
		for change, batch := range changes.Drain() {
			fmt.Println(change, batch.Entities(), healths.Of(batch))
		}
	}
	report() // added [entity 1 entity 2] [{10} {20}]

	ecs.Write[Health](w).Edit(a).Points--
	w.Destroy(b)
	report() // removed [entity 2] [], then changed [entity 1] [{9}]
	// Output:
	// added [entity 1 entity 2] [{10} {20}]
	// removed [entity 2] []
	// changed [entity 1] [{9}]
}

func ExampleSpawner_SpawnMany() {
	w := ecs.NewWorld()
	positions := ecs.Write[Position](w)

	sparks := ecs.NewSpawner(w, Position{}, Velocity{Y: 1})
	sparks.SpawnMany(1000, func(batch ecs.Batch) {
		p := positions.Of(batch)
		for i := range p {
			p[i].X = float64(i)
		}
	})
	fmt.Println(w.Len())
	// Output: 1000
}

type Torch struct{ Fuel float64 }

func (Torch) Declare(t *ecs.Type) {
	w := t.World()
	t.SetDefault(Torch{Fuel: 60})
	t.Require(ecs.TypeOf[Position](w))
	t.OnRemoved(func(e ecs.Entity) {
		fmt.Println("dark at", ecs.Read[Position](w).MustGet(e))
	})
}

func ExampleDeclarer() {
	w := ecs.NewWorld()
	w.Destroy(w.Spawn(Torch{}))
	// Output: dark at {0 0}
}

type Hit struct{ Damage int }

func ExampleSubscribeTo() {
	w := ecs.NewWorld()
	door := w.Spawn()

	ecs.SubscribeTo(w, door, func(hit Hit) { fmt.Println("crack", hit.Damage) })
	ecs.SenderOf[Hit](w).SendTo(door, Hit{3})
	w.Deliver() // a frame does this after each phase and step
	// Output: crack 3
}

type Aim struct{ From ecs.Entity }

func ExamplePrefab() {
	w := ecs.NewWorld()

	turret := &ecs.Prefab{Name: "turret", Components: []any{Health{20}, Aim{From: ecs.Ref("hull")}}}
	tank := &ecs.Prefab{ID: "hull", Name: "tank", Tags: []string{"enemy"}, Children: []*ecs.Prefab{
		{Base: turret},
		{Base: turret, Name: "rear", Components: []any{ecs.Override(func(h *Health) { h.Points /= 2 })}},
	}}
	boss := w.Instantiate(tank, ecs.Name("boss"), Health{500})

	rear := w.FindDescendant(boss, "rear")
	fmt.Println(ecs.Read[Health](w).MustGet(rear), ecs.Read[Aim](w).MustGet(rear).From == boss)
	// Output: {10} true
}

func ExampleCommands() {
	w := ecs.NewWorld()
	e := w.Spawn()

	var commands ecs.Commands // a system has its own, which the schedule applies
	ecs.QueueAdd(&commands, e, Health{10})
	fmt.Println(ecs.Read[Health](w).Has(e))
	commands.Apply(w)
	fmt.Println(ecs.Read[Health](w).Has(e))
	// Output:
	// false
	// true
}

func ExampleNewInbox() {
	type Scored struct{ Points int }
	w := ecs.NewWorld()
	inbox, sender := ecs.NewInbox[Scored](w), ecs.SenderOf[Scored](w)
	for points := range 2 {
		sender.Send(Scored{points})
		w.Deliver()
	}
	for _, scored := range inbox.Read() {
		fmt.Println(scored.Points)
	}
	// Output:
	// 0
	// 1
}

func ExampleWorld_Wire() {
	w := ecs.NewWorld()
	type Tally struct {
		ecs.Wiring
		Hits int
	}
	w.Wire(func() {
		tally := ecs.WriteResource[Tally](w)
		ecs.Subscribe(w, func(ecs.Entity, Hit) { tally.Hits++ })
	})
	ecs.SenderOf[Hit](w).Send(Hit{3})
	w.Deliver()
	fmt.Println(ecs.ReadResource[Tally](w).Get().Hits)
	// Output: 1
}
