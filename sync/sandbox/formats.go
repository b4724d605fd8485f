package sandbox

import (
	_ "image/gif" // textures may be in any of these formats
	_ "image/jpeg"
	"slices"
	"strings"

	_ "golang.org/x/image/bmp" // and in these
	_ "golang.org/x/image/webp"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs/scene"
)

// registerOptional adds the components that sync.NewRegistry leaves out, unless the program has taken their names.
func registerOptional(r *scene.Registry) {
	add := func(alias string, register func(*scene.Registry)) {
		if !slices.ContainsFunc(r.Components(), func(c scene.Component) bool { return strings.EqualFold(c.Alias, alias) }) {
			register(r)
		}
	}
	add("TileLayer", tiles.Register)
	add("CustomProperties", level.Register)
	add("Animator", anim.Register)
	add("AudioSource", audio.Register)
}
