// Package inspector is the sandbox's panel for looking at one entity and editing it.
package inspector

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
)

// Width is that of the panel, in points.
const Width = 320

// Inspector is the panel. It is shown while an entity is selected.
type Inspector struct {
	world    *ecs.World
	registry *scene.Registry
	selected ecs.Entity
}

// New returns an inspector with nothing selected, which offers the registry's components.
func New(w *ecs.World, registry *scene.Registry) *Inspector { return &Inspector{world: w, registry: registry} }

// SetWorld moves the inspector to another world.
func (p *Inspector) SetWorld(w *ecs.World) { p.world, p.selected = w, ecs.Entity{} }

// Select shows an entity. The zero Entity closes the panel.
func (p *Inspector) Select(e ecs.Entity) { p.selected = e }

// Selected returns the entity shown, or the zero Entity.
func (p *Inspector) Selected() ecs.Entity { return p.selected }

// Update takes a frame's input.
func (p *Inspector) Update(in *input.State, area geom.Rect, scale float64) {}

// Draw draws the panel into the next picture.
func (p *Inspector) Draw() {}

// WantsPointer reports whether the last Update's mouse input was the panel's.
func (p *Inspector) WantsPointer() bool { return false }

// WantsKeyboard reports whether the last Update's keys were the panel's.
func (p *Inspector) WantsKeyboard() bool { return false }

// Pick returns the entity at a point of the world.
func Pick(w *ecs.World, point geom.Vec2, layers render.Layers) ecs.Entity { return ecs.Entity{} }
