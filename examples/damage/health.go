package main

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// Kind is a type of damage.
type Kind uint8

// The kinds of damage.
const (
	Physical Kind = iota
	Fire
	Poison
	kinds
)

// Damage is an event addressed to whoever is hurt.
type Damage struct {
	Kind   Kind
	Amount float64
	By     ecs.Entity
}

// Died is an event that the health system broadcasts.
type Died struct {
	Name string // the entity is gone by the time anyone hears
	By   ecs.Entity
}

// Armour takes a fraction off each kind of damage.
type Armour struct{ Absorbs [kinds]float64 }

// Health makes an entity mortal. It comes back at Regeneration points a second
// once the entity has gone unhurt for Delay seconds.
type Health struct{ Points, Max, Regeneration, Delay float64 }

// Declare names the default system, so a game only has to use the component.
func (Health) Declare(t *ecs.Type) {
	t.SetDefault(Health{Points: 100, Max: 100})
	schedule.SetDefaultSystem(t, schedule.System{Name: "health", Phase: schedule.PostPhysics, Setup: setUpHealth})
}

// wound is what the processor keeps for each mortal.
type wound struct{ age float64 }

type healthSystem struct {
	view    ecs.View
	healths ecs.Writer[Health]
	armours ecs.Reader[Armour]
	wounds  *schedule.Processor[wound]
	damages *ecs.Inbox[Damage]
	deaths  ecs.Sender[Died]
}

func setUpHealth(s *schedule.Setup) schedule.Run {
	mortals := ecs.NewQuery(s)
	ecs.WithEnabled[Health](mortals) // disabling Health makes an entity invulnerable
	h := &healthSystem{
		view:    ecs.ViewOf(s),
		healths: ecs.Write[Health](mortals),
		armours: ecs.Read[Armour](s),
		wounds:  schedule.NewProcessor(s, mortals, schedule.Tracking[wound]{}),
		damages: ecs.NewInbox[Damage](s),
		deaths:  ecs.SenderOf[Died](s),
	}
	return func(c *schedule.Context) {
		h.regenerate(c.Time.Delta)
		for victim, damage := range h.damages.Read() {
			h.hurt(victim, damage, c.Commands)
		}
	}
}

func (h *healthSystem) regenerate(dt float64) {
	for e, wound := range h.wounds.All() {
		wound.age += dt
		// Looking before editing leaves the healthy unmarked, so health bars have nothing to redraw.
		if health := h.healths.Peek(e); health.Points < health.Max && health.Regeneration > 0 && wound.age > health.Delay {
			h.healths.Edit(e).Points = min(health.Points+health.Regeneration*dt, health.Max)
		}
	}
}

func (h *healthSystem) hurt(victim ecs.Entity, damage Damage, commands *ecs.Commands) {
	wound := h.wounds.Data(victim)
	if wound == nil || h.healths.Peek(victim).Points <= 0 {
		return
	}
	if h.armours.Enabled(victim) {
		damage.Amount *= 1 - h.armours.Peek(victim).Absorbs[damage.Kind]
	}
	health := h.healths.Edit(victim)
	health.Points, wound.age = health.Points-damage.Amount, 0
	if health.Points <= 0 {
		h.deaths.Send(Died{h.view.Name(victim), damage.By})
		commands.Destroy(victim)
	}
}
