package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// host is what all parts of a bridge need to know of the world and the backend.
type host struct {
	world     *ecs.World
	drawn     transform.Drawn
	modifiers modifiers
	info      driver.Info
	report    func(error)
	images    imageStore
	textures  *textureCache
	panics    panics
	// misplaced is whose Transform has been reported in this frame. An entity has
	// a row for each of its components, and each of those finds the flaw.
	misplaced map[ecs.Entity]bool
}

// note tells the profiler of something that can cause a hitch.
func (h *host) note(event plumbing.Event, name string) {
	ecs.Internals(plumbing.Key{}, h.world).Meter().Events.Note(event, 1, name)
}

func (h *host) reportFlaw(e ecs.Entity, component string, f flaw) {
	if component == "Transform" {
		if h.misplaced[e] {
			return
		}
		h.misplaced[e] = true
	}
	h.report(f.errorFor(h.world.View, e, component))
}
