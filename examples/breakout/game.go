package main

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// newGame builds the game on any renderer, so that a test needs no window.
func newGame(renderer driver.Backend, quit func()) (*sync.Frame, error) {
	w := ecs.NewWorld()
	physics.SettingsOf(w).Gravity = geom.Vec2{}

	match := ecs.WriteResource[Match](w)
	err := script.Register(w,
		script.NewClass("Rules", func() *Rules { return &Rules{match: match, quit: quit} }),
		script.NewClass("Paddle", func() *Paddle { return &Paddle{Speed: 20} }),
		script.NewClass("Ball", func() *Ball { return &Ball{match: match} }),
		script.NewClass("HUD", func() *HUD { return &HUD{match: match} }),
	)
	if err != nil {
		return nil, err
	}

	spawnCourt(w)
	w.Instantiate(paddlePrefab)
	w.Spawn(transform.At(0, 0.7), render.Camera{Width: 2*halfWidth + 1, Height: 2*halfHeight + 2.4, Background: night})
	w.Spawn(script.Use("Rules").And("HUD"))
	return sync.New(w, sync.Config{Physics: box2d.New(), Render: renderer})
}
