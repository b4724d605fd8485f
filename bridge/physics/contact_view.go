package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/ecs"
)

// contactView shows the mirror to the contact tracker. It implements [contacts.Mirror].
type contactView struct{ *mirror }

func (v contactView) ColliderOf(e ecs.Entity) contacts.ColliderID { return v.colliders.IDOf(e) }

func (v contactView) Collider(id contacts.ColliderID) contacts.Collider {
	c := v.colliders.Peek(id)
	return contacts.Collider{Entity: c.entity, Shapes: c.shapes, Reshaped: c.cutAt == v.step-1, Senses: c.senses()}
}

func (v contactView) AppendColliders(ids []contacts.ColliderID, body driver.BodyID) []contacts.ColliderID {
	for c := range v.colliders.on(v.bodies.Peek(body)) {
		ids = append(ids, c.id)
	}
	return ids
}

func (v contactView) Shape(id driver.ShapeID) *contacts.Shape { return v.colliders.shapes.Peek(id) }

func (v contactView) FindPiece(bounds *contacts.Shape, probe driver.Probe, test contacts.PieceTest) (found bool) {
	terrain := &v.colliders.PeekOf(bounds.Collider).terrain.placedTerrain
	v.terrains.parts.near(v.shared, terrain, probe, goOn, func(piece *terrainPiece) float64 {
		if found = test.Accepts(&piece.Shape); found {
			return stop
		}
		return goOn
	})
	return found
}

func (v contactView) Body(id driver.BodyID) contacts.Body {
	r := v.bodies.Peek(id)
	return contacts.Body{Entity: r.entity, Dynamic: r.Type == driver.DynamicBody}
}

func (v contactView) Path(id driver.BodyID) contacts.Path { return v.bodies.pathOf(v.bodies.Peek(id)) }

// pathOf returns how a body moved in the last step.
func (m *bodyMirror) pathOf(r *bodyRecord) contacts.Path {
	if r.movedAt == m.step {
		if motion := m.components.motions.Peek(r.entity); motion != nil {
			return contacts.Path{From: motion.From, To: r.Pose}
		}
	}
	return contacts.Path{From: r.Pose, To: r.Pose}
}

func (v contactView) JointFilters(a, b driver.BodyID) bool {
	return v.joints.filters(v.bodies.Peek(a), v.bodies.Peek(b))
}
