package sync

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// NewRegistry returns a scene registry that knows every built-in component and
// the "physics" section. Register a game's own components on it.
func NewRegistry() *scene.Registry {
	r := scene.NewRegistry()
	scene.RegisterSection(r, "physics", physics.DefaultSettings(), physics.SettingsOf)

	scene.Register[physics.Body](r, "Body", "Physics")
	scene.Register[physics.Collider](r, "Collider", "Physics")
	scene.Register[physics.Velocity](r, "Velocity", "Physics")
	scene.Register[physics.GravityScale](r, "GravityScale", "Physics")
	scene.Register[physics.ConstantForce](r, "ConstantForce", "Physics")
	scene.Register[physics.Joint](r, "Joint", "Physics")
	scene.Register[physics.Mover](r, "Mover", "Physics")
	physics.AdjustSaves(plumbing.Key{}, r)

	scene.Register[render.Sprite](r, "Sprite", "Rendering")
	scene.Register[render.YSort](r, "YSort", "Rendering")
	scene.Register[render.Repeat](r, "Repeat", "Rendering")
	scene.Register[render.NineSlice](r, "NineSlice", "Rendering")
	scene.Register[render.Parallax](r, "Parallax", "Rendering")
	scene.Register[render.NoParallax](r, "NoParallax", "Rendering")
	scene.Register[render.Text](r, "Text", "Rendering")
	scene.Register[render.Camera](r, "Camera", "Rendering")
	scene.Register[render.Follow](r, "Follow", "Rendering")
	scene.Register[render.PixelPerfect](r, "PixelPerfect", "Rendering")
	scene.Register[render.Light](r, "Light", "Rendering")
	scene.Register[render.Ambient](r, "Ambient", "Rendering")
	scene.Register[render.NoCasting](r, "NoCasting", "Rendering")
	scene.Register[render.NoLighting](r, "NoLighting", "Rendering")
	scene.Register[render.Water](r, "Water", "Rendering")
	scene.Register[render.PostEffect](r, "PostEffect", "Rendering")
	scene.Register[render.Viewer](r, "Viewer", "Rendering")
	return r
}
