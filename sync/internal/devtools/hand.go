package devtools

import (
	"cmp"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/inspector"
)

const (
	// dragSlop is how many pixels the cursor may wander in a click, which must move nothing.
	dragSlop = 3
	// dropOrder puts what the user spawns in front of a scene's backdrop.
	dropOrder = 10
)

// tether marks the hand's mouse joint.
type tether struct{}

// hand drags an entity: by a mouse joint while time runs, and by its Transform while it stands still.
type hand struct {
	world  *ecs.World
	views  render.Views
	bodies ecs.Reader[physics.Body]
	joints ecs.Writer[physics.Joint]
	locals ecs.Writer[transform.Transform]

	held, camera ecs.Entity
	// grip is in the space of what is held, and target in the world.
	grip, target geom.Vec2
	// pressedAt is a pixel. Dragging says that the cursor has left it.
	pressedAt geom.Vec2
	dragging  bool
	// joint exists only while a body is being pulled.
	joint ecs.Entity
}

func newHand(w *ecs.World) *hand {
	return &hand{
		world: w, views: render.ViewsOf(w),
		bodies: ecs.Read[physics.Body](w), joints: ecs.Write[physics.Joint](w), locals: ecs.Write[transform.Transform](w),
	}
}

// under returns what the last picture shows at a pixel, or the body that it is part of.
func (h *hand) under(pixel geom.Vec2) ecs.Entity {
	view, ok := h.views.At(pixel)
	if !ok {
		return ecs.Entity{}
	}
	return h.bodyOf(inspector.Pick(h.world, view.ScreenToWorld(pixel), view))
}

func (h *hand) bodyOf(part ecs.Entity) ecs.Entity {
	return cmp.Or(h.bodies.InParents(part), part)
}

// grab takes hold of what is at a pixel, and returns the very part that was hit.
func (h *hand) grab(pixel geom.Vec2) (part ecs.Entity) {
	h.release()
	view, ok := h.views.At(pixel)
	if !ok {
		return part
	}
	h.camera, h.target, h.pressedAt = view.Entity, view.ScreenToWorld(pixel), pixel
	part = inspector.Pick(h.world, h.target, view)
	body := h.bodyOf(part)
	if toLocal, ok := transform.Resolve(h.world, body).Inverse(); ok {
		h.held, h.grip = body, toLocal.Apply(h.target)
	}
	return part
}

// follow brings what is held to the cursor, and lets go with the button.
func (h *hand) follow(in *input.State, halted bool) {
	view, ok := h.views.Of(h.camera)
	if !ok || !h.world.Alive(h.held) {
		h.release()
		return
	}
	if h.dragging = h.dragging || in.Cursor().Sub(h.pressedAt).Len() > dragSlop; h.dragging {
		h.drag(view.ScreenToWorld(in.Cursor()), in, halted)
	}
	if !in.Down(input.MouseLeft) {
		h.release()
	}
}

func (h *hand) drag(to geom.Vec2, in *input.State, halted bool) {
	before := h.target
	h.target = to
	if body := h.bodies.Peek(h.held); !halted && body != nil && body.Type == physics.DynamicBody && in.Down(input.MouseLeft) {
		h.pull()
	} else if h.dropJoint(); halted && h.target != before && in.Motion() != (geom.Vec2{}) {
		h.place()
	}
}

func (h *hand) pull() {
	if joint := h.joints.Edit(h.joint); joint != nil {
		joint.Target = h.target
		return
	}
	h.joint = h.world.Spawn(ecs.Name("mouse"), scene.Transient{}, tether{}, physics.Joint{Type: physics.MouseJoint, B: h.held, AnchorB: h.grip, Target: h.target})
}

func (h *hand) place() {
	toParent, ok := transform.Resolve(h.world, h.world.Parent(h.held)).Inverse()
	if ok && h.locals.Has(h.held) {
		shift := toParent.ApplyVector(h.target.Sub(h.gripInWorld()))
		local := h.locals.Edit(h.held)
		local.Position = local.Position.Add(shift)
	}
}

func (h *hand) gripInWorld() geom.Vec2 { return transform.Resolve(h.world, h.held).Apply(h.grip) }

func (h *hand) dropJoint() {
	if h.world.Alive(h.joint) {
		h.world.Destroy(h.joint)
	}
	h.joint = ecs.Entity{}
}

// dropTethers destroys the joint of a drag that going back has brought to life again.
func (h *hand) dropTethers() {
	q := ecs.NewQuery(h.world)
	ecs.With[tether](q)
	h.world.DestroyAll(q)
}

// release leaves nothing of the hand in the world.
func (h *hand) release() {
	h.dropJoint()
	h.held, h.dragging = ecs.Entity{}, false
}

// drop spawns a dynamic body at a pixel.
func (h *hand) drop(pixel geom.Vec2, name ecs.Name, shape geom.Shape, color uint32) {
	if view, ok := h.views.At(pixel); ok {
		at, sprite := view.ScreenToWorld(pixel), render.Fill(shape, render.Hex(color)).WithOrder(dropOrder)
		sprite.Layers = view.Camera.Layers
		h.world.Spawn(name, transform.AtPoint(at), physics.Dynamic(), physics.Solid(shape), sprite)
	}
}
