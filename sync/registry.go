package sync

import (
	"io/fs"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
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
	scene.Register[render.Text](r, "Text", "Rendering")
	scene.Register[render.Camera](r, "Camera", "Rendering")
	scene.Register[render.Light](r, "Light", "Rendering")
	scene.Register[render.Ambient](r, "Ambient", "Rendering")
	scene.Register[render.NoCasting](r, "NoCasting", "Rendering")
	scene.Register[render.NoLighting](r, "NoLighting", "Rendering")
	scene.Register[render.Water](r, "Water", "Rendering")
	scene.Register[render.PostEffect](r, "PostEffect", "Rendering")
	scene.Register[render.Viewer](r, "Viewer", "Rendering")

	scene.RegisterLater[render.YSort](plumbing.Key{}, r, "YSort", "Rendering")
	scene.RegisterLater[render.Repeat](plumbing.Key{}, r, "Repeat", "Rendering")
	scene.RegisterLater[render.NineSlice](plumbing.Key{}, r, "NineSlice", "Rendering")
	scene.RegisterLater[render.Parallax](plumbing.Key{}, r, "Parallax", "Rendering")
	scene.RegisterLater[render.NoParallax](plumbing.Key{}, r, "NoParallax", "Rendering")
	scene.RegisterLater[render.Follow](plumbing.Key{}, r, "Follow", "Rendering")
	scene.RegisterLater[render.PixelPerfect](plumbing.Key{}, r, "PixelPerfect", "Rendering")
	scene.FindAssets(plumbing.Key{}, r, func(w *ecs.World, name string) (fs.FileInfo, error) {
		file, err := render.OpenAsset(w, name)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // nothing was read
		return file.Stat()
	})
	return r
}
