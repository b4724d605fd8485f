package scripts

import (
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/script"
)

// Gem is collected by the player who touches its sensor.
type Gem struct {
	script.Base
	Worth int `script:""`
}

// SensorEnter pays the player, and removes the gem.
func (g *Gem) SensorEnter(touch contact.Enter) {
	if player, ok := script.Find[*Player](g.World(), touch.OtherBody); ok {
		player.collect(g.Worth)
		g.World().Destroy(g.Entity())
	}
}
