package render

import (
	"iter"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Views reads the cameras of the latest picture, which is the one that the user
// pointed at. There are none until one has been drawn.
type Views struct{ latest ecs.Resource[latestViews] }

type latestViews struct {
	ecs.Wiring
	list []View
}

// ViewsOf returns the views of the scope's world.
func ViewsOf(s ecs.Scope) Views { return Views{ecs.ReadResource[latestViews](s)} }

// WorldAt returns the point of the world under a point of the screen, such as the
// cursor, and false if no view is there.
func (v Views) WorldAt(point geom.Vec2) (geom.Vec2, bool) {
	if view, ok := v.At(point); ok {
		return view.ScreenToWorld(point), true
	}
	return geom.Vec2{}, false
}

// All yields the views in the order drawn.
func (v Views) All() iter.Seq[View] { return slices.Values(v.latest.Get().list) }

// Of returns a camera's view, and false if it was not drawn.
func (v Views) Of(camera ecs.Entity) (View, bool) {
	for _, view := range v.latest.Get().list {
		if view.Entity == camera {
			return view, true
		}
	}
	return View{}, false
}

// At returns the topmost view at a point of the screen, and false if there is none.
func (v Views) At(point geom.Vec2) (View, bool) {
	for _, view := range slices.Backward(v.latest.Get().list) {
		if view.Camera.Target == "" && view.Contains(point) {
			return view, true
		}
	}
	return View{}, false
}
