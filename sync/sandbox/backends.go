package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
)

const null = "null"

// backend is a [Physics] or a [Renderer].
type backend[T any] struct {
	name, summary string
	open          func() (T, error)
	onHost        bool
	host          *hostKind // nil for the window
}

// physicsTable returns the program's own backends, and then the built-in ones.
func physicsTable(c *Config) (table []backend[physicsdriver.Backend]) {
	for _, p := range c.Physics {
		table = append(table, backend[physicsdriver.Backend]{p.Name, p.Summary, p.Open, false, nil})
	}
	return joinBackends(table, slices.Insert([]backend[physicsdriver.Backend]{
		{name: "box2d", summary: "Box2D in pure Go", open: func() (physicsdriver.Backend, error) { return box2d.New(), nil }},
		{name: null, summary: "accepts every batch and moves nothing", open: func() (physicsdriver.Backend, error) { return physicsdriver.Null{}, nil }},
	}, 1, taggedPhysics()...))
}

func rendererTable(c *Config) (table []backend[renderdriver.Backend]) {
	for _, r := range c.Renderers {
		table = append(table, backend[renderdriver.Backend]{r.Name, r.Summary, r.Open, r.OnHost, nil})
	}
	builtIn := []backend[renderdriver.Backend]{
		{name: "opengl", summary: "OpenGL 3.3, which needs a display and a build with cgo; in a browser WebGL2", onHost: true, open: func() (renderdriver.Backend, error) { return opengl.New() }},
		{name: "soft", summary: "draws on the CPU in pure Go", open: func() (renderdriver.Backend, error) { return soft.New(), nil }},
		{name: null, summary: "accepts every batch and draws nothing", open: func() (renderdriver.Backend, error) { return renderdriver.Null{}, nil }},
	}
	if c.OpenHost == nil {
		builtIn = withEbiten(builtIn)
	} else if indexOf(table, "opengl") < 0 { // only the window is known to have a context
		builtIn = builtIn[1:]
	}
	return joinBackends(table, builtIn)
}

func joinBackends[T any](table, builtIn []backend[T]) []backend[T] {
	for _, b := range builtIn {
		if at := indexOf(table, b.name); at < 0 {
			table = append(table, b)
		} else if table[at].open == nil {
			table[at] = b
		}
	}
	return table
}

func checkBackends[T any](field string, table []backend[T]) error {
	for i, b := range table {
		if b.name == "" || b.open == nil || indexOf(table, b.name) != i {
			return fmt.Errorf("sandbox.Config.%s[%d] %q needs a name of its own and an Open", field, i, b.name)
		}
	}
	return nil
}

func indexOf[T any](table []backend[T], name string) int {
	return slices.IndexFunc(table, func(b backend[T]) bool { return b.name == name })
}

// names leaves out those that need a host, unless there is one.
func names[T any](table []backend[T], hosted bool) (list []string) {
	for _, b := range table {
		if hosted || !b.onHost {
			list = append(list, b.name)
		}
	}
	return list
}

// choice is the backend in use, out of a table.
type choice[T any] struct {
	table []backend[T]
	// Tried moves on past one that was refused, so that it does not block the way to the rest.
	inUse, tried int
}

func choose[T any](table []backend[T], kind, name string) (choice[T], error) {
	at := indexOf(table, name)
	if at < 0 {
		return choice[T]{}, usagef("unknown %s backend %q; this build has %s", kind, name, strings.Join(names(table, true), ", "))
	}
	return choice[T]{table, at, at}, nil
}

func (c *choice[T]) current() *backend[T] { return &c.table[c.inUse] }

// next opens the next backend that is not in use and offers it to adopt. If that
// succeeds it is the one in use.
func (c *choice[T]) next(adopt func(T) error) error {
	if c.tried = (c.tried + 1) % len(c.table); c.tried == c.inUse {
		c.tried = (c.tried + 1) % len(c.table)
	}
	opened, err := c.table[c.tried].open()
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", c.table[c.tried].name, err)
	}
	if err = adopt(opened); err == nil {
		c.inUse = c.tried
	}
	return err
}
