package ldtk_test

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
)

var (
	groundDefs = obj{"layers": []obj{{
		"uid": 2, "gridSize": side, "intGridValuesGroups": []obj{{"uid": 1, "identifier": "wet"}},
		"intGridValues": []obj{
			{"value": 1, "identifier": "rock", "color": "#808080"}, {"value": 7, "identifier": "water", "groupUid": 1, "color": "#0000ff"}, {"value": 3},
		},
	}}}
	ground = layer("Ground", "IntGrid").with(obj{"intGridCsv": []int{
		0, 0, 0, 0, 0,
		0, 0, 0, 0, 3,
		7, 7, 0, 0, 0,
		1, 1, 1, 1, 1,
	}})
)

func TestIntGridValuesAreReadByCell(t *testing.T) {
	var asked []ldtk.Value
	g := load(t, project(groundDefs, room("A", ground), room("B", ground)), ldtk.Options{Collision: func(v ldtk.Value) ldtk.Collision {
		asked = append(asked, v)
		return ldtk.Sensor
	}})
	want(t, "values", asked, []ldtk.Value{{"Ground", 1, "rock", ""}, {"Ground", 7, "water", "wet"}, {"Ground", 3, "", ""}})
	grid := get[tiles.Layer](g, "Ground")
	water := grid.Get(image.Pt(1, 2))
	want(t, "cells", []any{water.ID(), grid.Def(water).Class, grid.Def(water).Colliders[0].Sensor, grid.Get(image.Pt(0, 0)).ID()}, []any{7, "water", true, 0})
}
