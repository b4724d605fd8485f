//go:build cgo

package soak_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// onEdge is how far from an edge, in metres, a point still counts as on it.
const onEdge = 0.03

// part is a tile's convex shape, in the space of the body that carries it.
type part struct {
	corners []geom.Vec2
	bounds  geom.Rect
	oneWay  bool
}

// depth is how far inside p a point is, and below 0 outside.
func (p *part) depth(point geom.Vec2) float64 {
	if !p.bounds.Grow(0.2).Contains(point) {
		return -0.2
	}
	depth, turn := math.Inf(1), p.corners[1].Sub(p.corners[0]).Cross(p.corners[2].Sub(p.corners[1]))
	for i, from := range p.corners {
		along := p.corners[(i+1)%len(p.corners)].Sub(from).Unit()
		depth = min(depth, math.Copysign(1, turn)*along.Cross(point.Sub(from)))
	}
	return depth
}

func partsOf(l *tiles.Layer, toBody geom.Affine) (parts []part) {
	for cell, tile := range l.All() {
		for _, c := range l.TileDef(tile).Colliders {
			corners, box := c.Shape.AppendPoints(nil), c.Shape.Bounds()
			if c.Shape.Kind() == geom.KindBox {
				corners = []geom.Vec2{box.Min, geom.V(box.Max.X, box.Min.Y), box.Max, geom.V(box.Min.X, box.Max.Y)}
			}
			at := toBody.Mul(l.Placement(cell, tile)).Mul(geom.Pose{Position: c.Position, Rotation: c.Rotation}.Affine())
			for i := range corners {
				corners[i] = at.Apply(corners[i])
			}
			if !c.Sensor {
				parts = append(parts, part{corners, box.Transform(at), c.OneWay})
			}
		}
	}
	return parts
}

// checkTerrain comes after the bodies and colliders have been checked.
func (a *audit) checkTerrain(e ecs.Entity) error {
	l := a.layers.Peek(e)
	if l == nil {
		return nil
	}
	tag, owner := l.Tilesets[0].TileDef(rockTile).Colliders[0].Group, a.ownerOf(e)
	outline, alone, carrier := a.shapesByTag[tag], !a.bodies.Has(owner), a.bodyOf[owner]
	if !a.w.Active(e) || !a.layers.Enabled(e) || l.NoCollision || l.Bounds().Empty() || !sane(l.Offset.X) || !placed(a.resolve(e)) ||
		!alone && (carrier == nil || carrier.Type == physicsdriver.DynamicBody) {
		return nil // any shapes of its own are left over in the totals
	}
	delete(a.shapesByTag, tag)
	a.terrains[e] = true
	if alone {
		a.bodyOf[e] = nil // it has one, but without a tag
	}
	if a.keepsOlderShape(owner) {
		return nil
	}
	toWorld := a.resolve(owner).Pose().Affine()
	toBody, _ := toWorld.Inverse()
	parts := partsOf(l, toBody.Mul(a.resolve(e).Affine))
	if err := checkSegments(outline, parts, l.Grid.Kind == tiles.Orthogonal); err != nil || !alone {
		return err // one that is carried may be on its way to a target
	}
	if err := a.checkExposedSides(outline, parts, toWorld); err != nil || len(parts) == 0 {
		return err
	}

	inside := parts[a.frames%len(parts)].corners
	point := toWorld.Apply(inside[0].Add(inside[1]).Add(inside[2]).Mul(1.0 / 3))
	found, err := a.queries.AtPoint(nil, point, physics.Filter{})
	if err == nil && !slices.ContainsFunc(found, func(f physics.Found) bool { return f.Collider == e }) {
		err = fmt.Errorf("a query at %v misses its tile", point)
	}
	return err
}

// checkSegments requires that each lies on a side of a tile. Where tiles fit together, none may lie on a join.
func checkSegments(outline []*physicsdriver.Shape, parts []part, fit bool) error {
	for _, shape := range outline {
		from, to := shape.Geometry.Points[0], shape.Geometry.Points[1]
		middle, across := from.Lerp(to, 0.5), to.Sub(from).Unit().Perp().Mul(onEdge)
		solidAt := func(point geom.Vec2) bool {
			return slices.ContainsFunc(parts, func(p part) bool { return !p.oneWay && p.depth(point) > 0 })
		}
		if !slices.ContainsFunc(parts, func(p part) bool { return math.Abs(p.depth(middle)) < onEdge }) ||
			fit && solidAt(middle.Add(across)) && solidAt(middle.Sub(across)) {
			return fmt.Errorf("its segment from %v to %v is no side of a tile", from, to)
		}
	}
	return nil
}

// checkExposedSides requires a segment on each side that a dynamic body is near.
func (a *audit) checkExposedSides(outline []*physicsdriver.Shape, parts []part, toWorld geom.Affine) error {
	for i, p := range parts {
		for j, from := range p.corners {
			point := from.Lerp(p.corners[(j+1)%len(p.corners)], 0.4)
			reached := slices.ContainsFunc(a.reaches, func(r geom.Rect) bool { return r.Contains(toWorld.Apply(point)) })
			covers := func(other part) bool { return !other.oneWay && other.depth(point) > -onEdge }
			if p.oneWay || !reached || slices.ContainsFunc(parts[:i], covers) || slices.ContainsFunc(parts[i+1:], covers) {
				continue
			}
			if a.tally["tile sides checked"]++; !slices.ContainsFunc(outline, func(s *physicsdriver.Shape) bool {
				from, to := s.Geometry.Points[0], s.Geometry.Points[1]
				return point.Sub(from).Len()+point.Sub(to).Len() < to.Sub(from).Len()+1e-3
			}) {
				return fmt.Errorf("a body is near the side of a tile at %v, which has no segment", toWorld.Apply(point))
			}
		}
	}
	return nil
}
