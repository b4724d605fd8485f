package scripts

import (
	"math"
	"strconv"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
)

// drownDepth is how far the player may fall below the banks, in metres.
const drownDepth = 6

// Player runs with the arrow keys or A and D, and jumps with Space.
type Player struct {
	script.Base
	Speed   float64    `script:",unit=m/s"`
	Jump    float64    `script:",unit=m"`
	Gravity float64    `script:",unit=m/s²"`
	Push    float64    `script:",unit=N"`
	Respawn geom.Vec2  `script:",unit=m"`
	Label   ecs.Entity `script:""`
	Goal    int        `script:""`

	queries physics.Queries
	forces  physics.Forces
	hud     render.Pen
	score   int
}

// FixedUpdate steers and moves the character.
func (p *Player) FixedUpdate(dt float64) {
	keys, mover := p.Input(), script.Edit[physics.Mover](p)
	run := max(-1, min(1, keys.Axis(input.KeyLeft, input.KeyRight)+keys.Axis(input.KeyA, input.KeyD)))
	mover.Velocity.X = run * p.Speed
	mover.Velocity.Y -= p.Gravity * dt
	if mover.OnGround() && keys.Pressed(input.KeySpace) {
		mover.Velocity.Y = math.Sqrt(2 * p.Gravity * p.Jump)
	}

	to, err := p.queries.Move(mover, p.Entity(), p.Position(), dt)
	if err != nil {
		p.World().Report(err)
	}
	if wall, blocked := mover.Wall(); blocked {
		p.forces.Force(wall.Body, geom.V(run*p.Push, 0))
	}
	p.Transform().Position = to
	if to.Y < -drownDepth {
		mover.Velocity = geom.Vec2{}
		p.Transform().Position = p.Respawn
		script.Edit[physics.Body](p).Teleport = true
	}
}

// collect adds to the score, and shows it.
func (p *Player) collect(worth int) {
	p.score += worth
	if label := ecs.Write[render.Text](p.World()).Edit(p.Label); label != nil {
		label.Content = "Gems: " + strconv.Itoa(p.score)
	}
}

// Draw announces the win, if the level has a goal.
func (p *Player) Draw() {
	if picture := p.hud.PictureSize(); p.Goal > 0 && p.score >= p.Goal {
		p.hud.Text("All found!", picture.Mul(0.5), render.TextStyle{Size: picture.Y / 10, Color: render.Hex(0xffe08a), Align: render.AlignCenter})
	}
}
