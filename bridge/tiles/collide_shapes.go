package tiles

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs/geom"
)

// solids is a tileset's colliders, made ready for the physics bridge.
type solids struct {
	ids  []int // of the tiles that have any, in order
	byID map[int][]solid
}

// solid is one collider, and its place in its tile's space.
type solid struct {
	physics.PartKind
	at geom.Affine
}

func solidsOf(d *TilesetDef) (s solids) {
	s.byID = map[int][]solid{}
	for id, tile := range d.Tiles {
		for _, c := range tile.Colliders {
			c = c.snapped(d.size(&tile))
			name := fmt.Sprintf("tile %d of tileset %q: Collider", id, cmp.Or(d.Name, d.Image))
			at := geom.Pose{Position: c.Position, Rotation: c.Rotation}.Affine()
			s.byID[id] = append(s.byID[id], solid{physics.PartKind{Name: name, Collider: c.Collider}, at})
		}
	}
	s.ids = slices.Sorted(maps.Keys(s.byID))
	return s
}

// snapped returns c with the corners that were drawn a little off, on the border of a tile or on
// whole pixels. Otherwise each join between two tiles would have a gap or a step.
func (c Collider) snapped(tile geom.Vec2) Collider {
	snap := func(p geom.Vec2) geom.Vec2 {
		p = p.Add(c.Position)
		return geom.V(snapTo(tile.X, p.X), snapTo(tile.Y, p.Y))
	}
	points := c.Shape.AppendPoints(nil)
	for i := range points {
		points[i] = snap(points[i])
	}
	to := c
	to.Position = geom.Vec2{}
	switch kind := c.Shape.Kind(); {
	case c.Rotation != 0:
		return c
	case kind == geom.KindBox:
		box := geom.Rect{Min: snap(c.Shape.Size().Mul(-0.5)), Max: snap(c.Shape.Size().Mul(0.5))}
		if size := box.Size(); size.X > 0 && size.Y > 0 {
			c.Shape, c.Position = geom.Box(size.X, size.Y), box.Center()
		}
		return c
	case kind == geom.KindPolygon:
		to.Shape = geom.Polygon(points...)
	case kind == geom.KindSegment, kind == geom.KindChain:
		to.Shape = geom.Chain(points...)
	case kind == geom.KindLoop:
		to.Shape = geom.Loop(points...)
	default:
		return c
	}
	return to
}

// snapTo snaps a coordinate along a side of some length. Small tiles get less leeway than half a pixel.
func snapTo(length, x float64) float64 {
	leeway, fromCorner := min(0.5, length/32), x+length/2
	switch whole := math.Round(fromCorner); {
	case math.Abs(math.Abs(x)-length/2) < leeway:
		return math.Copysign(length/2, x)
	case math.Abs(fromCorner-whole) < 0.4*leeway:
		return whole - length/2
	}
	return x
}
