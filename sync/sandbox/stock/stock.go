// Package stock has the scenes of Tandem's own sandbox, for a program that tries a new
// backend on them. docs/demos.md shows each. What they hold may change between releases.
package stock

import (
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

// Scenes returns them all, the showcase first.
func Scenes() (all []sandbox.Scene) {
	for _, s := range scenes.All() {
		all = append(all, sandbox.Scene{
			Name: s.Name, Summary: s.Summary, Controls: s.Controls, Defaults: sandbox.Params(s.Defaults), MaxN: s.MaxN,
			Build: func(frame *sync.Frame, p sandbox.Params) error { return s.Build(frame, scenes.Params(p)) },
		})
	}
	return all
}
