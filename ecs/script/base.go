package script

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Self is any script: a pointer to a struct that embeds [Base] or [Parallel].
type Self interface{ context() *local }

// Serial is a script that embeds [Base].
type Serial interface {
	Self
	base() *Base
}

// Base is embedded by a serial script, whose hooks run alone and may do anything.
// It works from Attach to Detach.
type Base struct{ local }

// Parallel is embedded, instead of [Base], by a script whose Update and
// FixedUpdate run on all workers. It is the whole context of such a script, and
// offers the time and its own entity's components: no world, so no other entity,
// no structural change and no event. Its other hooks run one at a time.
type Parallel struct {
	_ struct{} // with the same fields as Base, a conversion would hand out the world
	local
}

func (*Parallel) parallel() {}

// local is the access that every script has.
type local struct {
	bound *instance `ecs:"shared"`
}

func (l *local) context() *local { return l }

func (l *local) instance() *instance {
	if l.bound == nil {
		panic("script: a script was used before it had an entity; move this from its constructor to Attach")
	}
	return l.bound
}

// Entity returns the script's entity.
func (l *local) Entity() ecs.Entity { return l.instance().entity }

// Time returns the clock as the running phase sees it.
func (l *local) Time() schedule.Time { return l.instance().runtime.time.Get() }

// Transform marks and returns the entity's Transform, which it must have. Write
// through the pointer straight away. Once the entity is destroyed, writes are lost.
func (l *local) Transform() *transform.Transform {
	in := l.instance()
	if t := in.runtime.transforms.Edit(in.entity); t != nil {
		return t
	}
	in.panicIfAlive(reflect.TypeFor[transform.Transform]())
	return new(transform.Transform)
}

// Position returns the entity's position in its parent's space, and marks nothing.
func (l *local) Position() geom.Vec2 {
	in := l.instance()
	if t := in.runtime.transforms.Peek(in.entity); t != nil {
		return t.Position
	}
	in.panicIfAlive(reflect.TypeFor[transform.Transform]())
	return geom.Vec2{}
}

// panicIfAlive explains a missing component, but lets a hook that has destroyed its own entity run to its end.
func (in *instance) panicIfAlive(component reflect.Type) {
	if in.runtime.world.Alive(in.entity) {
		panic(fmt.Sprintf("script: %v has no %s; give it one, or add script.Requires to the class", in.entity, component.Name()))
	}
}

// Get returns a copy of a component of the script's own entity, and whether it has one.
func Get[T any](s Self) (value T, ok bool) {
	in := s.context().instance()
	if p := ecs.Internals(plumbing.Key{}, in.runtime.world).Peek(reflect.TypeFor[T](), in.entity); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

// MustGet is [Get] for a component that the entity must have, such as one that the
// class [Requires]. Once the entity is destroyed, it returns the zero value.
func MustGet[T any](s Self) T {
	value, ok := Get[T](s)
	if !ok {
		s.context().instance().panicIfAlive(reflect.TypeFor[T]())
	}
	return value
}

// Edit marks and returns a component of the script's own entity, or returns nil
// if it has none. Write through the pointer straight away.
func Edit[T any](s Self) *T {
	in := s.context().instance()
	p := ecs.Internals(plumbing.Key{}, in.runtime.world).Edit(reflect.TypeFor[T](), in.entity)
	if p == nil {
		in.editWasNil = true
	}
	return (*T)(p)
}

func (b *Base) base() *Base { return b }

// World returns the script's world.
func (b *Base) World() *ecs.World { return b.instance().runtime.world }

// Input returns the keyboard, mouse, pads and touches. In FixedUpdate each press shows in exactly one step.
func (b *Base) Input() *input.State { return b.instance().runtime.input }

// Actions returns that input by the names in the world's [input.Bindings].
func (b *Base) Actions() input.Actions { return b.instance().runtime.actions }

// Drawn returns where an entity appears in this frame's picture, which is what a
// camera should follow. It is valid in Draw, and in an Update that is [AfterPhysics].
func (b *Base) Drawn(e ecs.Entity) geom.Affine { return b.instance().runtime.drawn.Affine(e) }

// Own cancels a subscription when the script is detached.
func (b *Base) Own(subscription *ecs.Subscription) {
	in := b.instance()
	in.own(subscription)
	in.runtime.expose(in) // its handler runs unseen
}

func (in *instance) own(subscription *ecs.Subscription) {
	if in.detached {
		subscription.Cancel()
		return
	}
	if len(in.subscriptions) == cap(in.subscriptions) { // so that a script that keeps subscribing and cancelling stays bounded
		in.subscriptions = slices.DeleteFunc(in.subscriptions, (*ecs.Subscription).Canceled)
	}
	in.runtime.touchStructure(in.entity)
	in.subscriptions = append(in.subscriptions, subscription)
}

// Subscribe is [ecs.Subscribe] for a script. The handler counts as one of its
// hooks: it misses what is delivered while the script is disabled or dormant,
// its panic fails the script, and it ends with Detach.
func Subscribe[T any](s Serial, handler func(to ecs.Entity, event T)) *ecs.Subscription {
	in := s.base().instance()
	subscription := ecs.Subscribe(in.runtime.world, func(to ecs.Entity, event T) {
		in.handle("an event handler", func() { handler(to, event) })
	})
	in.own(subscription)
	return subscription
}

// SubscribeTo is [Subscribe] for the events addressed to one entity.
func SubscribeTo[T any](s Serial, e ecs.Entity, handler func(event T)) *ecs.Subscription {
	return subscribeTo(s.base().instance(), e, "an event handler", handler)
}

func subscribeTo[T any](in *instance, e ecs.Entity, what string, handler func(T)) *ecs.Subscription {
	subscription := ecs.SubscribeTo(in.runtime.world, e, func(event T) {
		in.handle(what, func() { handler(event) })
	})
	in.own(subscription)
	return subscription
}
