package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// host is what all parts of a bridge need to know of the world and the backend.
type host struct {
	world    *ecs.World
	drawn    transform.Drawn
	info     driver.Info
	report   func(error)
	images   imageStore
	textures *textureCache
}

// flaw is what is wrong with one field of a component.
type flaw struct {
	field string
	value any
	want  string
}

func (h *host) reportFlaw(e ecs.Entity, component string, f flaw) {
	h.report(&ecs.FieldError{Entity: e, Name: h.world.Name(e), Component: component, Field: f.field, Value: f.value, Want: f.want})
}
