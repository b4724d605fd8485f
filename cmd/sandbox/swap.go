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

// swapOnKeys comes before a frame, so that a new renderer has a picture to present.
// A refusal is printed each time, and does not fail the run.
func (a *app) swapOnKeys(in *input.State) {
	conclude := func(err error) {
		if err != nil {
			fmt.Fprintln(a.stderr, "sandbox:", err)
		}
		a.window.SetTitle(a.title())
	}
	if in.Pressed(nextPhysicsKey) {
		_, err := a.engines.next(&a.physics, a.frame.SetPhysics)
		conclude(err)
	}
	if in.Pressed(nextRendererKey) {
		renderer, err := a.renderers.next(&a.render, a.frame.SetRender)
		if err == nil {
			a.renderer = renderer
		}
		conclude(err)
	}
}

func (o *options) title() string {
	return fmt.Sprintf("Tandem: %s | physics %s (%v) | render %s (%v)", o.sceneName, o.physics.name, nextPhysicsKey, o.render.name, nextRendererKey)
}
