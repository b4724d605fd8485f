package render

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
)

// OnView has adjust called every frame for each camera's view, before anything is
// planned or culled. It may change the Pose and the Camera.Zoom, which must stay
// finite and above 0, so that an editor can look around without editing the world.
func (b *Bridge) OnView(adjust func(*View)) *ecs.Subscription {
	return b.cameras.adjusters.Add(func(view *View) {
		if before := *view; !b.host.try(callSite{entity: view.Entity, format: "an OnView function"}, func() { adjust(view) }) {
			*view = before
		}
	})
}

// BeforeGraph has prepare called every frame, once the views are final and before any
// effect injects. What pens draw in it shows in that frame's picture. An [Effect] hears
// nothing while no camera sees it, so this is where it can drop the last frame's state.
// It must change neither the views nor the world's entities.
func (b *Bridge) BeforeGraph(prepare func(views []View)) *ecs.Subscription {
	return b.beforeGraph.Add(func(views []View) {
		b.host.try(callSite{format: "a BeforeGraph function"}, func() { prepare(views) })
	})
}

// OnGraph has inject called every frame, after the effects, while the graph
// accepts passes. It is for what belongs to no component, such as a HUD.
func (b *Bridge) OnGraph(inject func(*Graph)) *ecs.Subscription { return b.injectors.Add(inject) }

// OnDraw has draw called every frame, after the cull and the drawables. A [Sight]
// already describes the picture being made, so an overlay that shows who sees
// what is not a frame behind. It must not change the world.
func (b *Bridge) OnDraw(draw func(*Canvas)) *ecs.Subscription {
	return b.drawables.after.Add(func() {
		b.host.try(callSite{format: "an OnDraw function"}, func() { draw(&b.canvas) })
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
				if !yield(t.objects.At(row).entity) {
					return
				}
			}
		}
	}
	return b.pushed.Add(func() {
		b.host.try(callSite{format: "an OnPush observer"}, func() { observe(pushed) })
	})
}
