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

// registerOptional adds the components that sync.NewRegistry leaves out. It passes over
// a package if the program has registered one of its types, or taken one of its aliases.
func registerOptional(r *scene.Registry) {
	core, taken := scene.NewRegistry().Components(), r.Components()
	clashes := func(c scene.Component) bool {
		return !slices.Contains(core, c) &&
			slices.ContainsFunc(taken, func(t scene.Component) bool { return t.Type == c.Type || strings.EqualFold(t.Alias, c.Alias) })
	}
	for _, register := range []func(*scene.Registry){tiles.Register, level.Register, anim.Register, audio.Register} {
		trial := scene.NewRegistry()
		if register(trial); !slices.ContainsFunc(trial.Components(), clashes) {
			register(r)
		}
	}
}
