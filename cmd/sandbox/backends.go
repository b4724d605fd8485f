package main

import (
	"fmt"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
)

// backend is a row of a backend table.
type backend[T any] struct {
	name, summary string
	// needsGL says that open wants a current OpenGL context.
	needsGL bool
	open    func() (T, error)
}

type (
	physicsBackend = backend[physicsdriver.Backend]
	renderBackend  = backend[renderdriver.Backend]
)

// The tables are fixed once main starts. A backend behind a build tag joins one
// from an init function, in a file with that tag.
var (
	physicsBackends = []physicsBackend{
		{name: "box2d", summary: "Box2D in pure Go", open: func() (physicsdriver.Backend, error) { return box2d.New(), nil }},
		{name: "null", summary: "accepts every batch and moves nothing", open: func() (physicsdriver.Backend, error) { return physicsdriver.Null{}, nil }},
	}
	renderBackends = []renderBackend{
		{name: "opengl", summary: "OpenGL 3.3; needs a display and a build with cgo", needsGL: true, open: func() (renderdriver.Backend, error) { return opengl.New() }},
		{name: "soft", summary: "draws on the CPU in pure Go", open: func() (renderdriver.Backend, error) { return soft.New(), nil }},
		{name: "null", summary: "accepts every batch and draws nothing", open: func() (renderdriver.Backend, error) { return renderdriver.Null{}, nil }},
	}
)

func findBackend[T any](table []backend[T], kind, name string) (backend[T], error) {
	var known []string
	for _, b := range table {
		if b.name == name {
			return b, nil
		}
		known = append(known, b.name)
	}
	return backend[T]{}, usagef("unknown %s backend %q; this build has %s", kind, name, strings.Join(known, ", "))
}

func describeBackends[T any](table []backend[T]) string {
	var text strings.Builder
	for _, b := range table {
		fmt.Fprintf(&text, "  %-10s%s\n", b.name, b.summary)
	}
	return text.String()
}
