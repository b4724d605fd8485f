package render

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
)

func (b *Bridge) addSight() {
	b.sight.link, b.sight.drawables = ecs.WriteResource[sightLink](b.host.world), &b.drawables
	b.sight.components = newViewerReader(&b.host)
	b.hooks.closing = append(b.hooks.closing, b.sight.close)
}

// OnDraw has draw called every frame, after the cull and the drawables. A [Sight]
// already describes the picture being made, so an overlay that shows who sees
// what is not a frame behind. It must not change the world.
func (b *Bridge) OnDraw(draw func(*Canvas)) *ecs.Subscription {
	return b.drawables.after.Add(func() {
		b.host.try(culprit{format: "an OnDraw function"}, func() { draw(&b.canvas) })
	})
}

// OnPush has observe called in every frame, with the entity of each retained record
// that the backend is about to get, in no particular order. The sequence costs
// nothing unless it is read, and is valid only during the call, which must not change the world.
func (b *Bridge) OnPush(observe func(pushed iter.Seq[ecs.Entity])) *ecs.Subscription {
	var rows []driver.Range
	pushed := func(yield func(ecs.Entity) bool) {
		t := b.drawables.table
		rows = t.dirty.appendRanges(rows[:0])
		for _, run := range rows {
			for row := run.First; row < run.First+run.Count; row++ {
				if !yield(t.objects[row].entity) {
					return
				}
			}
		}
	}
	return b.hooks.pushed.Add(func() {
		b.host.try(culprit{format: "an OnPush observer"}, func() { observe(pushed) })
	})
}
