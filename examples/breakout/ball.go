package main

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
)

const (
	ballSpeed = 12
	serveTilt = 0.3  // radians from the vertical
	maxTilt   = 1.1  // any flatter, and the ball would go from wall to wall for ever
	minTilt   = 0.12 // any steeper, and it would meet a wall too slowly to bounce
)

var (
	ballShape  = geom.Circle(0.22)
	ballPrefab = &ecs.Prefab{Name: "ball", Tags: []string{"ball"}, Components: []any{
		physics.Dynamic(), physics.Collider{Shape: ballShape, Restitution: 1},
		render.Sprite{Shape: ballShape}, script.Use("Ball"),
	}}
)

// Ball is the script that steers and breaks bricks. Physics does the bouncing.
type Ball struct {
	script.Base
	match *Match
}

func (b *Ball) Ready() { b.fly(serveTilt, 1) }

func (b *Ball) FixedUpdate(float64) {
	// Corners flatten the path and a moving paddle adds speed, so correct both in each step.
	v := script.MustGet[physics.Velocity](b).Linear
	b.fly(math.Atan2(v.X, math.Abs(v.Y)), v.Y)
	if b.Position().Y < -halfHeight {
		b.World().Destroy(b.Entity())
	}
}

func (b *Ball) ContactBegin(hit contact.Begin) {
	w := b.World()
	if brick, ok := ecs.Read[Brick](w).Get(hit.Other); ok {
		b.match.Score += brick.Points
		w.Destroy(hit.Other)
	} else if paddle, ok := script.Find[*Paddle](w, hit.Other); ok {
		// The player aims: the further from the middle, the flatter.
		offset := b.Position().X - paddle.Position().X
		b.fly(maxTilt*offset/(paddleWidth/2), 1)
	}
}

// fly sends the ball off at full speed: tilted to the right, and up or down by the sign of y.
func (b *Ball) fly(tilt, y float64) {
	sin, cos := math.Sincos(math.Copysign(min(max(math.Abs(tilt), minTilt), maxTilt), tilt))
	script.Edit[physics.Velocity](b).Linear = geom.V(sin, math.Copysign(cos, y)).Mul(ballSpeed)
}
