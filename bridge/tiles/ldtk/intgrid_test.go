package ldtk_test

import (
	"fmt"
	"image"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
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
	g := load(t, project(groundDefs, room("A", ground), room("B", ground)), ldtk.Config{Collision: func(v ldtk.Value) ldtk.Collision {
		asked = append(asked, v)
		return ldtk.Sensor
	}})
	want(t, "values", asked, []ldtk.Value{{"Ground", 1, "rock", ""}, {"Ground", 7, "water", "wet"}, {"Ground", 3, "", ""}})
	grid := get[tiles.Layer](g, "Ground")
	water := grid.Get(image.Pt(1, 2))
	want(t, "cells", []any{water.ID(), grid.TileDef(water).Class, grid.TileDef(water).Colliders[0].Sensor, grid.Get(image.Pt(0, 0)).ID()}, []any{7, "water", true, 0})
}

func TestIntGridValuesCollideAsTheCallerSays(t *testing.T) {
	shelf := layer("Ground", "IntGrid").with(obj{"__pxTotalOffsetY": side, "intGridCsv": []int{
		0, 0, 0, 0, 0,
		0, 1, 0, 0, 0,
		0, 0, 0, 0, 0,
		0, 0, 0, 0, 0,
	}})
	for how, stops := range map[ldtk.Collision][2]bool{ldtk.Solid: {true, true}, ldtk.OneWay: {true, false}, ldtk.Sensor: {}, ldtk.Passable: {}} {
		for i, speed := range []float64{-8, 8} {
			g := load(t, project(groundDefs, room("A", shelf)), ldtk.Config{Collision: func(ldtk.Value) ldtk.Collision { return how }})
			const middle = -2.5 // of the cell
			g.w.Spawn(ecs.Name("ball"), transform.At(1.5, middle-speed/8), physics.Dynamic(), physics.Solid(geom.Circle(0.25)), physics.Velocity{Linear: geom.V(0, speed)})
			frame, err := sync.New(g.w, sync.Config{Physics: box2d.New()})
			must(t, err)
			for range 20 {
				must(t, frame.Simulate(time.Second/60, nil))
			}
			want(t, fmt.Sprint("collision ", how, " stops a ball at ", speed), (get[transform.Transform](g, "ball").Position.Y-middle)*speed < 0, stops[i])
			must(t, frame.Close())
		}
	}
}
