package main

import (
	"strconv"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/random"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Move is all that a player gives in one frame: a direction, from -1 to 1 on each axis.
type Move struct{ X, Y int8 }

// Match is the resource that holds the game's state. Nothing here knows of rollback.
type Match struct {
	Moves   [2]Move
	Players [2]ecs.Entity
	Ball    ecs.Entity
	Goals   [2]int
	Dice    random.Source
}

const width, height, thrust = 16, 9, 45

// build sets up a table on which two discs shove a ball into each other's goal.
func build(frame *sync.Frame) error {
	w := frame.World()
	m := ecs.WriteResource[Match](w)
	physics.SettingsOf(w).Gravity = geom.Vec2{}
	w.Spawn(transform.At(0, 0), render.Camera{Height: height + 3, Width: width + 2, Background: render.Hex(0x14303a)})
	label := w.Spawn(transform.At(0, height/2.0+0.9), render.Text{
		Content: "0 : 0", TextStyle: render.TextStyle{Size: 0.8, Align: render.AlignCenter, Anchor: render.AnchorMiddle},
	})
	for player, side := range []float64{-1, 1} {
		color := render.Hex([]uint32{0xf2803a, 0x5fd4f4}[player])
		wall(w, transform.At(0, side*height/2), geom.Box(width+0.4, 0.4))
		wall(w, transform.At(side*width/2, 0), geom.Box(0.4, height))
		m.Players[player] = disc(w, transform.At(side*5, 0), 0.7, color)
		mouth := geom.Box(0.8, 4)
		goal := w.Spawn(transform.At(side*(width/2-0.6), 0), physics.Collider{Shape: mouth, Sensor: true}, render.Fill(mouth, color.WithAlpha(70)))
		ecs.SubscribeTo(w, goal, func(e contact.Enter) {
			if e.OtherBody == m.Ball {
				m.Goals[1-player]++
				ecs.Write[render.Text](w).Edit(label).Content = strconv.Itoa(m.Goals[0]) + " : " + strconv.Itoa(m.Goals[1])
				kickOff(w, m)
			}
		})
	}
	kickOff(w, m)
	forces := physics.ForcesOf(w)
	return frame.Systems().Add(schedule.Serial("steer", schedule.Fixed, func(*ecs.World, *schedule.Context) {
		for player, move := range m.Moves {
			forces.Force(m.Players[player], geom.V(float64(move.X), float64(move.Y)).Mul(thrust))
		}
	}))
}

func kickOff(w *ecs.World, m *Match) {
	w.Destroy(m.Ball)
	m.Ball = disc(w, transform.At(0, m.Dice.Between(-3, 3)), 0.4, render.Hex(0xfff6e6))
}

func wall(w *ecs.World, at transform.Transform, shape geom.Shape) {
	w.Spawn(at, physics.Solid(shape), render.Fill(shape, render.Hex(0x4a6a74)))
}

func disc(w *ecs.World, at transform.Transform, radius float64, color render.Color) ecs.Entity {
	shape := geom.Circle(radius)
	return w.Spawn(at, physics.Body{LinearDamping: 6 * radius * radius},
		physics.Collider{Shape: shape, Density: 1, Restitution: 0.8}, render.Fill(shape, color))
}

// chase is a player that shoves the ball at the goal, by what its own peer shows.
func chase(w *ecs.World, player int) Move {
	if ecs.ReadResource[schedule.Time](w).Get().Frames/100%4 == uint64(2*player) {
		return Move{} // it dozes now and then, or two of them would never score
	}
	m, places := ecs.ReadResource[Match](w).Peek(), ecs.Read[transform.Transform](w)
	ball, goal := places.MustGet(m.Ball).Position, geom.V(width*(0.5-float64(player)), 0)
	to, aim := ball.Sub(places.MustGet(m.Players[player]).Position), goal.Sub(ball).Unit()
	if to.Unit().Dot(aim) < 0.7 { // not behind it yet
		to = to.Sub(aim.Mul(1.6))
	}
	axis := func(distance float64) int8 { return int8(min(max(3*distance, -1), 1)) }
	return Move{axis(to.X), axis(to.Y)}
}
