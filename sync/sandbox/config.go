package sandbox

import (
	"cmp"
	"fmt"
	"image"
	"time"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/sync"
)

// Config is what a program brings to the sandbox. The zero value runs scene files and maps.
type Config struct {
	// Name is the program's, for its messages. The default is "sandbox".
	Name string
	// Scenes are built by code. The first is the default.
	Scenes []Scene

	// Registry loads and saves scene files. The default is [sync.NewRegistry]. The sandbox
	// adds the components of maps to it.
	Registry *scene.Registry
	// Scripts returns the classes to register in each new world. Those of -scripts replace them by name.
	Scripts func(*ecs.World) []script.Class
	// Setup is called on each new frame before its scene is loaded, be that code or a file.
	// It is the place for a game's systems and drawables.
	Setup func(*sync.Frame) error

	// Physics comes before box2d and null, and Renderers before opengl, soft and null. The default
	// is the first that can run. One of those names with no Open stands for the built-in backend.
	Physics   []Physics
	Renderers []Renderer
	// OpenHost opens what stands in for the desktop window.
	OpenHost func(window.Config) (Host, error)
}

// Scene is a recipe for a world and its systems.
type Scene struct {
	// Name is for -scene, and Summary for list.
	Name, Summary string
	// Controls names the keys that the scene reads, for the HUD.
	Controls string
	// Defaults stand in for the flags that are not given. The scene has no use for one that is 0 here.
	Defaults Params
	// MaxN, if above 0, is the largest -n.
	MaxN int
	// Build spawns the scene into the frame's world. It is called again for each restart.
	Build func(*sync.Frame, Params) error
}

// Params is the flags -n, -moving and -seed: a scene's size, how much of that keeps moving,
// and the seed of its random numbers.
type Params struct {
	N, Moving int
	Seed      uint64
}

// Backend is a named way to make a backend, for the flags, for list and for the keys that swap them.
type Backend[T any] struct {
	Name, Summary string
	// Open is called for each new frame and each swap.
	Open func() (T, error)
	// OnHost says that a renderer draws straight onto the host, as OpenGL does into a window's
	// context, so one is opened even off screen. Any other is shown through its ReadPixels.
	OnHost bool
}

type (
	// Physics is a choice for -physics.
	Physics = Backend[physicsdriver.Backend]
	// Renderer is a choice for -render.
	Renderer = Backend[renderdriver.Backend]
)

// Host is where the picture goes and the input comes from. [window.Window] is the default,
// and describes each method. Only Stop is called from another goroutine.
type Host interface {
	Run(tick func(elapsed time.Duration, in *input.State, size image.Point) error) error
	Show(picture *image.RGBA) error
	Scale() float64
	// SetTitle and Idle may do nothing.
	SetTitle(title string)
	Idle(limit time.Duration)
	Stop()
	Close()
}

// check finds the program's own mistakes, once the defaults are in.
func (c *Config) check() error {
	seen := map[string]bool{}
	for i, s := range c.Scenes {
		if s.Name == "" || s.Build == nil || seen[s.Name] {
			return fmt.Errorf("Config.Scenes[%d] %q needs a name of its own and a Build", i, s.Name)
		}
		seen[s.Name] = true
	}
	return cmp.Or(checkBackends("Physics", c.Physics), checkBackends("Renderers", c.Renderers))
}

func (c Config) withDefaults() Config {
	c.Name = cmp.Or(c.Name, "sandbox")
	if c.Registry == nil {
		c.Registry = sync.NewRegistry()
	}
	registerMaps(c.Registry)
	c.Physics, c.Renderers = joinBackends(c.Physics, builtInPhysics()), joinBackends(c.Renderers, builtInRenderers())
	if c.OpenHost == nil {
		c.OpenHost = func(config window.Config) (Host, error) { return window.Open(config) }
	}
	return c
}
