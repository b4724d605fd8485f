package main

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// The court is centred on the origin, and measured in metres.
const (
	halfWidth, halfHeight = 10.0, 7.5
	columns               = 10
)

var (
	night, floor, steel = render.Hex(0x0b0e17), render.Hex(0x151b2c), render.Hex(0x4a5a80)
	rowColors           = []uint32{0xef476f, 0xf78c4b, 0xffd166, 0x06d6a0, 0x3fa7f5} // from the top

	brickShape  = geom.Box(1.8, 0.6)
	brickPrefab = &ecs.Prefab{Name: "brick", Components: []any{
		Brick{}, physics.Solid(brickShape), render.Sprite{Shape: brickShape},
	}}
)

// Brick is the component of what the ball breaks.
type Brick struct{ Points int }

func spawnCourt(w *ecs.World) {
	const x, y = halfWidth, halfHeight
	walls := geom.Chain(geom.V(-x, -y), geom.V(-x, y), geom.V(x, y), geom.V(x, -y)) // open below
	w.Spawn(render.Fill(geom.Box(2*x, 2*y), floor).WithOrder(-1))
	w.Spawn(physics.Solid(walls), render.Outline(walls, steel, 0.12))
}

func spawnBricks(w *ecs.World) {
	for row, rgb := range rowColors {
		tint := ecs.Override(func(s *render.Sprite) { s.Color = render.Hex(rgb) })
		for column := range columns {
			at := transform.At((float64(column)-(columns-1)/2.0)*1.95, 5.5-float64(row)*0.75)
			w.Instantiate(brickPrefab, at, tint, Brick{Points: 10 * (len(rowColors) - row)})
		}
	}
}
