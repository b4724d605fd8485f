package tiles

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxLength bounds every length, in pixels or metres, and minLength those that divide.
const maxLength, minLength = 1e6, 1e-6

const (
	wantLength = "be from 1e-6 to 1e6"
	wantVector = "be within ±1e6"
)

// fieldError is a field whose value cannot be used. Want completes "it must ...".
type fieldError struct {
	field string
	value any
	want  string
}

func (f *fieldError) Error() string {
	return fmt.Sprintf("%s is %v; it must %s", f.field, f.value, f.want)
}

func isLength(x float64) bool { return x >= minLength && x <= maxLength }

func isSize(v geom.Vec2) bool { return isLength(v.X) && isLength(v.Y) }

func inRange(v geom.Vec2) bool { return math.Abs(v.X) <= maxLength && math.Abs(v.Y) <= maxLength }

// checkPlacement returns what keeps a layer's tiles from being placed, or nil. Neither mirror takes such a layer.
func (l *Layer) checkPlacement() *fieldError {
	g := &l.Grid
	staggeredSide := g.CellSize.Y
	if g.StaggerColumns {
		staggeredSide = g.CellSize.X
	}
	switch {
	case g.Kind > Hexagonal:
		return &fieldError{"Grid.Kind", g.Kind, "be orthogonal, isometric, staggered or hexagonal"}
	case !isSize(g.CellSize):
		return &fieldError{"Grid.CellSize", g.CellSize, wantLength}
	case !isLength(g.scale()):
		return &fieldError{"Grid.PixelsPerMeter", g.PixelsPerMeter, wantLength + ", or 0"}
	case !(g.side() >= 0 && g.side() <= staggeredSide):
		return &fieldError{"Grid.Side", g.Side, fmt.Sprintf("be from 0 to the cell's %v pixels", staggeredSide)}
	case !inRange(l.Offset):
		return &fieldError{"Offset", l.Offset, wantVector}
	}
	return nil
}

func (d *TilesetDef) check() error {
	for _, field := range []struct {
		name         string
		value, least int
	}{
		{"TileWidth", d.TileWidth, 1}, {"TileHeight", d.TileHeight, 1},
		{"Margin", d.Margin, 0}, {"Spacing", d.Spacing, 0}, {"Columns", d.Columns, 0},
	} {
		if field.value < field.least || field.value > math.MaxUint16 {
			return &fieldError{field.name, field.value, fmt.Sprintf("be from %d to %d", field.least, math.MaxUint16)}
		}
	}
	if !inRange(d.Offset) {
		return &fieldError{"Offset", d.Offset, wantVector}
	}
	for _, id := range slices.Sorted(maps.Keys(d.Tiles)) {
		if err := d.checkTile(id); err != nil {
			return fmt.Errorf("tile %d: %w", id, err)
		}
	}
	return d.Properties.check()
}

func (d *TilesetDef) checkTile(id int) error {
	t := d.Tiles[id]
	wantID := func() string { return fmt.Sprintf("be from 0 to %d", MaxID) }
	switch {
	case id < 0 || id > MaxID:
		return &fieldError{"the id", id, wantID()}
	case t.Region != render.Region{} && min(t.Region.Width, t.Region.Height) == 0:
		return &fieldError{"Region", t.Region, "have a size"}
	case !isSize(d.size(&t)):
		return &fieldError{"Size", t.Size, wantLength}
	case !inRange(t.Offset):
		return &fieldError{"Offset", t.Offset, wantVector}
	}
	for i, f := range t.Frames {
		switch {
		case f.ID < 0 || f.ID > MaxID:
			return &fieldError{fmt.Sprintf("Frames[%d].ID", i), f.ID, wantID()}
		case !(f.Duration >= 0 && f.Duration <= maxLength):
			return &fieldError{fmt.Sprintf("Frames[%d].Duration", i), f.Duration, "be from 0 to 1e6"}
		}
	}
	for i, c := range t.Colliders {
		switch {
		case !inRange(c.Position):
			return &fieldError{fmt.Sprintf("Colliders[%d].Position", i), c.Position, wantVector}
		case !(math.Abs(c.Rotation) <= maxLength):
			return &fieldError{fmt.Sprintf("Colliders[%d].Rotation", i), c.Rotation, wantVector}
		}
	}
	return t.Properties.check()
}
