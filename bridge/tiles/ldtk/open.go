package ldtk

import (
	"io/fs"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Config says how a project is put into the world. With the zero Config nothing collides.
type Config struct {
	// TileHeight is the height of a cell of the project's grid in metres, 1 if left out.
	TileHeight float64
	// Smooth reads images with the linear filter, rather than the nearest, which suits pixel art.
	Smooth bool
	// Collision says how each value of each IntGrid layer collides. If it is nil, none does.
	Collision func(Value) Collision

	// ShowIntGrid draws the IntGrid layers that have no tileset, in their values' colours.
	ShowIntGrid bool
	// NoBackground leaves out the levels' background colours and images.
	NoBackground bool
	// NoParallax ignores the layers' parallax and the scaling that goes with it, as the editor's exports do.
	NoParallax bool
}

// Value is one of the values that an IntGrid layer's cells can hold.
type Value struct {
	Layer  string
	Number int
	// Name and Group are empty unless they have been given in the editor.
	Name, Group string
}

// Collision is how the cells of a [Value] collide.
type Collision uint8

const (
	// Passable cells have no collider.
	Passable Collision = iota
	// Solid cells stop everything.
	Solid
	// OneWay cells stop only what lands on them.
	OneWay
	// Sensor cells stop nothing, and notice what enters them.
	Sensor
)

// AllSolid is a [Config.Collision] that makes every value solid.
func AllSolid(Value) Collision { return Solid }

// OpenFile opens a project. Its separate level files are read when those levels are loaded, and its images when they are drawn.
//
// The registry says which components fields can set, and must have been given to [level.Register].
func OpenFile(registry *scene.Registry, name string, config Config) (*level.Project, error) {
	return level.Open(plumbing.Key{}, registry, nil, name, config.read)
}

// Open is [OpenFile] in a file system, which must also hold the level files and images.
func Open(registry *scene.Registry, fsys fs.FS, name string, config Config) (*level.Project, error) {
	if fsys == nil {
		return nil, draft.At(name, "", draft.ErrNilFS)
	}
	return level.Open(plumbing.Key{}, registry, fsys, name, config.read)
}
