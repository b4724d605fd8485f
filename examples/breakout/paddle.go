package main

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

const paddleWidth, paddleHeight = 3.2, 0.45

var (
	paddleShape  = geom.Capsule(paddleWidth, paddleHeight)
	paddlePrefab = &ecs.Prefab{Name: "paddle", Components: []any{
		transform.At(0, -6.5), physics.Kinematic(), physics.Solid(paddleShape),
		render.Fill(paddleShape, render.Hex(0xcfe0ff)), script.Use("Paddle"),
	}, Children: []*ecs.Prefab{
		// Until the serve the ball is only a sprite, which is drawn with its parent.
		{Name: "held ball", Components: []any{transform.At(0, 0.5), render.Sprite{Shape: ballShape}}},
	}}
)

// Paddle is the script that follows the keys and the mouse.
type Paddle struct {
	script.Base
	Speed float64 `script:",unit=m/s"`
}

// FixedUpdate moves the paddle once a step, which is smooth at any frame rate.
func (p *Paddle) FixedUpdate(dt float64) {
	in, x := p.Input(), p.Position().X
	x += (in.Axis(input.KeyLeft, input.KeyRight) + in.Axis(input.KeyA, input.KeyD)) * p.Speed * dt
	if cursor, ok := render.ViewsOf(p.World()).WorldAt(in.Cursor()); ok && in.Motion() != (geom.Vec2{}) {
		x = cursor.X // a mouse at rest must not fight the keys
	}
	const reach = halfWidth - paddleWidth/2 // walls do not stop a kinematic body
	p.Transform().Position.X = min(max(x, -reach), reach)
}
