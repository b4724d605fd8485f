package tiles_test

import (
	"image"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func everyGrid() map[string]tiles.Grid {
	cell := geom.V(8, 4)
	return map[string]tiles.Grid{
		"orthogonal":        {CellSize: cell},
		"isometric":         {CellSize: cell, Kind: tiles.Isometric},
		"staggered rows":    {CellSize: cell, Kind: tiles.Staggered, StaggerEven: true},
		"staggered columns": {CellSize: cell, Kind: tiles.Staggered, StaggerColumns: true},
		"hexagonal rows":    {CellSize: cell, Kind: tiles.Hexagonal, Side: 2},
		"hexagonal columns": {CellSize: cell, Kind: tiles.Hexagonal, Side: 4, StaggerColumns: true, StaggerEven: true},
	}
}

func TestALayerHoldsWhatAMapWouldAndItsCopiesKeepTheirOwn(t *testing.T) {
	l, model, random := tiles.NewLayer(), map[image.Point]tiles.Tile{}, rand.New(rand.NewPCG(1, 2))
	for range 200 {
		before, held := l, maps.Clone(model)
		corner := image.Pt(random.IntN(80)-40, random.IntN(80)-40)
		area, tile := image.Rectangle{corner, corner.Add(image.Pt(random.IntN(20), random.IntN(20)))}, tiles.Empty
		if random.IntN(2) == 0 {
			tile = tiles.TileOf(random.IntN(3), random.IntN(9)).WithFlip(tiles.Flip(random.IntN(8)))
		}
		l.Fill(area, tile)
		for i := range area.Dx() * area.Dy() {
			model[corner.Add(image.Pt(i%area.Dx(), i/area.Dx()))] = tile
		}
		maps.DeleteFunc(model, func(_ image.Point, tile tiles.Tile) bool { return tile == tiles.Empty })
		var bounds image.Rectangle
		for cell := range model {
			bounds = bounds.Union(image.Rectangle{cell, cell.Add(image.Pt(1, 1))})
		}
		if !maps.Equal(maps.Collect(l.All()), model) || l.Get(corner) != model[corner] || l.Bounds() != bounds {
			t.Fatalf("after filling %v, the layer or its bounds %v differ from the map", area, l.Bounds())
		}
		if !maps.Equal(maps.Collect(before.All()), held) {
			t.Fatalf("filling %v changed a copy", area)
		}
	}
}

func TestCellsEndAtMaxCell(t *testing.T) {
	l, last := tiles.NewLayer(), image.Pt(tiles.MaxCell-1, -tiles.MaxCell)
	l.Set(last, redTile)
	beyond := last.Add(image.Pt(1, 0))
	if l.Set(beyond, tiles.Empty); l.Get(last) != redTile || l.Get(beyond) != tiles.Empty {
		t.Errorf("the last cell holds %v, and the next %v", l.Get(last), l.Get(beyond))
	}
	defer func() {
		if recover() == nil {
			t.Error("a tile beyond the last cell did not panic")
		}
	}()
	l.Set(beyond, redTile)
}

func TestPointsNearACellsCenterAreInIt(t *testing.T) {
	placed := transform.At(3, -7).Turned(1).Scaled(2, -0.5).Affine()
	for name, grid := range everyGrid() {
		l := tiles.NewLayer()
		l.Grid, l.Offset = grid, geom.V(0.3, 9)
		for i := range 49 {
			cell := image.Pt(i%7-3, i/7-3)
			for _, off := range []geom.Vec2{{}, {X: 0.95}, {X: -0.95}, {Y: 0.45}, {Y: -0.45}} {
				if got := l.CellAt(placed, l.Center(placed, cell).Add(placed.ApplyVector(off))); got != cell {
					t.Errorf("%s: the point %v from the centre of %v is in %v", name, off, cell, got)
				}
			}
		}
	}
}
