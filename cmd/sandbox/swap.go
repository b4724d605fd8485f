package main

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/ecs/input"
)

const (
	nextPhysicsKey  = input.KeyF2
	nextRendererKey = input.KeyF3
)

// cycle goes round a backend table. It moves on past a backend that was refused,
// so that one does not block the way to the rest.
type cycle[T any] struct {
	table []backend[T]
	tried string
}

// next opens the next backend that is not in use and offers it to adopt. If that
// succeeds it is the one in use, and is returned.
func (c *cycle[T]) next(inUse *backend[T], adopt func(T) error) (opened T, err error) {
	at := slices.IndexFunc(c.table, func(b backend[T]) bool { return b.name == c.tried }) + 1
	if c.table[at%len(c.table)].name == inUse.name {
		at++
	}
	row := c.table[at%len(c.table)]
	c.tried = row.name
	if opened, err = row.open(); err != nil {
		return opened, fmt.Errorf("cannot open %s: %w", row.name, err)
	}
	if err = adopt(opened); err == nil {
		*inUse = row
	}
	return opened, err
}

func (t *tool) nextPhysics() {
	_, err := t.engines.next(&t.physics, t.frame.SetPhysics)
	t.refuse(err)
}

// nextRenderer comes before a frame, so that the new renderer has a picture to present.
func (t *tool) nextRenderer() {
	renderer, err := t.renderers.next(&t.render, t.frame.SetRender)
	if t.refuse(err); err == nil {
		t.renderer = renderer
	}
}
