package sandbox

import (
	audiodriver "github.com/tandem2d/tandem/bridge/audio/driver"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/sync"
)

// Config is what a program brings to the sandbox. The zero value runs scene files and maps.
type Config struct {
	// Name is the program's, for its messages. The default is "sandbox".
	Name string
	// Title is the window's. By default that tells the scene, the backends and what time is doing.
	Title string
	// ToolsClosed starts with the tools closed, as a game for players does. Every key but the one
	// that opens them is then the game's, Escape too, and once open they keep the keys that they use.
	ToolsClosed bool
	// Scenes are built by code. The first is the default.
	Scenes []Scene

	// Registry loads and saves scene files. The default is [sync.NewRegistry]. The sandbox
	// adds the components of maps, animation and sound to it.
	Registry *scene.Registry
	// Scripts returns the classes to register in each new world. Those of -scripts replace them by name.
	Scripts func(*ecs.World) []script.Class
	// Setup is called on each new frame before its scene is loaded, be that code or a file.
	// It is the place for a game's systems and drawables.
	Setup func(*sync.Frame) error

	// Physics comes before box2d and null, and Renderers before opengl, soft and null. One of those
	// names with no Open stands for the built-in backend. The default is the first, and off screen
	// the first that is not OnHost. The build tag ebiten adds that renderer, which brings a window
	// of its own: after opengl or, without cgo, in its place.
	Physics   []Physics
	Renderers []Renderer
	// OpenHost opens what stands in for the desktop window. If that has an OpenGL context, name
	// opengl in Renderers; otherwise it is left out.
	OpenHost func(window.Config) (Host, error)
	// OpenAudio stands in for the speakers. It is called for each new frame, unless the run is
	// silent: off screen, or with -frames or -mute.
	OpenAudio func() (audiodriver.Backend, error)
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

// Physics is a physics backend, for -physics, list and F2.
type Physics struct {
	Name, Summary string
	// Open is called for each new frame and each swap.
	Open func() (physicsdriver.Backend, error)
}

// Renderer is a render backend, for -render, list and F3.
type Renderer struct {
	Name, Summary string
	// Open is called for each new frame and each swap.
	Open func() (renderdriver.Backend, error)
	// OnHost says that it draws straight onto the host, as OpenGL does into a window's context,
	// so one is opened even off screen. Any other is shown through its ReadPixels.
	OnHost bool
}
