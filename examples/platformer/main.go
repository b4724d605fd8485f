// Platformer is a whole game on the sandbox's library: two levels made for Tiled, with
// animation, sound, a gamepad, a menu and a saved game.
//
// The arrows, A and D or a stick run. Space or a pad's bottom button jumps, and Escape or
// Start opens the menu. The key below Escape opens the tools, and -h lists the flags.
package main

import (
	"bytes"
	"embed"
	"errors"
	"image/png"
	"io/fs"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

//go:embed assets
var embedded embed.FS

var assets, _ = fs.Sub(embedded, "assets")

func main() { sandbox.Main(config()) }

func config() sandbox.Config {
	g := &game{registry: sync.NewRegistry()}
	scene.Register[Shuttle](g.registry, "Shuttle", "Game")
	scene.RegisterSection(g.registry, "progress", Progress{}, ecs.WriteResource[Progress])
	return sandbox.Config{
		Name: "platformer", Title: "Ember", ToolsClosed: true, Registry: g.registry,
		Scenes: []sandbox.Scene{g.scene("meadow", true), g.scene("cavern", false)},
		Setup:  g.setUp,
	}
}

// setUp also runs before a map that -scene names, so any map with these classes is a level.
func (g *game) setUp(frame *sync.Frame) error {
	w := frame.World()
	*ecs.WriteResource[input.Bindings](w) = input.Bindings{
		"left":  {input.KeyLeft, input.KeyA, input.PadLeft, input.PadLeftStickLeft},
		"right": {input.KeyRight, input.KeyD, input.PadRight, input.PadLeftStickRight},
		"up":    {input.KeyUp, input.KeyW, input.PadUp, input.PadLeftStickUp},
		"down":  {input.KeyDown, input.KeyS, input.PadDown, input.PadLeftStickDown},
		"jump":  {input.KeySpace, input.KeyEnter, input.PadSouth},
		"menu":  {input.KeyEscape, input.PadStart},
	}
	audio.SettingsOf(w).Bus("menu").RealTime = true
	render.TexturesOf(w).Preload("sprites.png", "tiles.png")
	font, _ := fs.ReadFile(assets, "pixel.ttf") // were one missing, its decoder would say so
	iconFile, _ := fs.ReadFile(assets, "icon.png")
	icon, iconErr := png.Decode(bytes.NewReader(iconFile))
	_, prefabsErr := g.registry.Load(w, assets, "prefabs.json")
	return errors.Join(iconErr, prefabsErr, sandbox.WindowOf(w).SetIcon(icon), render.AddFont(w, "pixel", font),
		frame.Systems().AddAll(shuttles, g.menu(frame), hud),
		script.Register(w,
			script.NewClass("Hero", func() *Hero { return &Hero{game: g, Speed: 7.5, Jump: 16} }),
			script.NewClass("Walker", func() *Walker { return &Walker{Speed: -2} }),
			script.NewClass("Stone", func() *Stone { return &Stone{} })))
}
