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

func builtInPhysics() []Physics {
	return []Physics{
		{Name: "box2d", Summary: "Box2D in pure Go", Open: func() (physicsdriver.Backend, error) { return box2d.New(), nil }},
		{Name: null, Summary: "accepts every batch and moves nothing", Open: func() (physicsdriver.Backend, error) { return physicsdriver.Null{}, nil }},
	}
}

func builtInRenderers() []Renderer {
	return []Renderer{
		{Name: "opengl", Summary: "OpenGL 3.3; needs a display and a build with cgo", OnHost: true, Open: func() (renderdriver.Backend, error) { return opengl.New() }},
		{Name: "soft", Summary: "draws on the CPU in pure Go", Open: func() (renderdriver.Backend, error) { return soft.New(), nil }},
		{Name: null, Summary: "accepts every batch and draws nothing", Open: func() (renderdriver.Backend, error) { return renderdriver.Null{}, nil }},
	}
}

func joinBackends[T any](own, builtIn []Backend[T]) []Backend[T] {
	table := slices.Clone(own)
	for _, b := range builtIn {
		if at := indexOf(table, b.Name); at < 0 {
			table = append(table, b)
		} else if table[at].Open == nil {
			table[at] = b
		}
	}
	return table
}

func checkBackends[T any](field string, table []Backend[T]) error {
	for i, b := range table {
		if b.Name == "" || b.Open == nil || indexOf(table, b.Name) != i {
			return fmt.Errorf("Config.%s[%d] %q needs a name of its own and an Open", field, i, b.Name)
		}
	}
	return nil
}

func indexOf[T any](table []Backend[T], name string) int {
	return slices.IndexFunc(table, func(b Backend[T]) bool { return b.Name == name })
}

// names leaves out those that need a host, unless there is one.
func names[T any](table []Backend[T], hosted bool) (list []string) {
	for _, b := range table {
		if hosted || !b.OnHost {
			list = append(list, b.Name)
		}
	}
	return list
}

// choice is the backend in use, out of a table.
type choice[T any] struct {
	table []Backend[T]
	// Tried moves on past one that was refused, so that it does not block the way to the rest.
	inUse, tried int
}

func choose[T any](table []Backend[T], kind, name string) (choice[T], error) {
	at := indexOf(table, name)
	if at < 0 {
		return choice[T]{}, usagef("unknown %s backend %q; this build has %s", kind, name, strings.Join(names(table, true), ", "))
	}
	return choice[T]{table, at, at}, nil
}

func (c *choice[T]) current() *Backend[T] { return &c.table[c.inUse] }

// next opens the next backend that is not in use and offers it to adopt. If that
// succeeds it is the one in use.
func (c *choice[T]) next(adopt func(T) error) error {
	if c.tried = (c.tried + 1) % len(c.table); c.tried == c.inUse {
		c.tried = (c.tried + 1) % len(c.table)
	}
	opened, err := c.table[c.tried].Open()
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", c.table[c.tried].Name, err)
	}
	if err = adopt(opened); err == nil {
		c.inUse = c.tried
	}
	return err
}
