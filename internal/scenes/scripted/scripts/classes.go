// Package scripts holds the behaviour of the level beside it. The sandbox loads
// it with -scripts, and a program can import it like any other package.
package scripts

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
)

// Classes lists the level's classes, with the defaults of their properties.
func Classes(w *ecs.World) []script.Class {
	queries, forces, hud := physics.QueriesOf(w), physics.ForcesOf(w), render.ScreenPen(w)
	return []script.Class{
		script.NewClass("Shuttle", func() *Shuttle { return &Shuttle{Period: 4} }),
		script.NewClass("Spin", func() *Spin { return &Spin{Speed: 1} }),
		script.NewClass("Ripple", func() *Ripple { return &Ripple{Period: 3} }, script.Requires[render.Water]()),
		script.NewClass("Gem", func() *Gem { return &Gem{Worth: 1} }),
		script.NewClass("Player", func() *Player {
			return &Player{Speed: 6, Jump: 2, Gravity: 30, Push: 12, queries: queries, forces: forces, hud: hud}
		}, script.Requires[physics.Mover](), script.Requires[physics.Body]()),
	}
}
