package reload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
)

// entryPoint is the function that a folder of scripts must have.
const entryPoint = "Classes"

type classList = func(*ecs.World) []script.Class

// Load compiles the scripts in dir and registers their classes with a world. It
// waits for the compiler, unless ctx ends. On an error the world keeps the classes
// that it had.
func Load(ctx context.Context, w *ecs.World, dir string) error {
	b, err := newBuilder(dir)
	if err != nil {
		return err
	}
	return (&library{builder: b, world: w}).prepare(ctx)()
}

// Scripts is [Load], and from then on compiles the scripts again whenever a Go file
// in dir is saved, added or deleted. [Watcher.Apply] then replaces the classes, and
// unregisters those that have gone.
//
// A mistake in the scripts is no reason to stop watching, so the outcome of the
// first build too is a result of the next Apply. An error means that there is
// nothing to watch, or that this program cannot load scripts.
func (w *Watcher) Scripts(ctx context.Context, world *ecs.World, dir string) error {
	b, err := newBuilder(dir)
	if err != nil {
		return err
	}
	l := &library{builder: b, world: world}
	t := &target{given: dir, isFolder: true, prepare: l.prepare}
	if err := w.watch(t); err != nil {
		return err
	}
	outcome := l.prepare(ctx)()
	if errors.Is(outcome, ErrUnavailable) || ctx.Err() != nil {
		w.forget(t)
		return cmp.Or(ctx.Err(), outcome)
	}
	t.ready = func() error { return outcome }
	w.running.Go(func() { w.serve(t) })
	return nil
}

// library is a folder of scripts and the classes that it has given a world.
type library struct {
	*builder
	world *ecs.World
	names []string
	// earlier are the classes that the world had before, such as a version of the
	// same scripts that is compiled in. One comes back if the folder drops its name.
	earlier []script.Class
}

// prepare compiles the scripts, without touching the world, and returns the
// function that installs them or says why it cannot.
func (l *library) prepare(ctx context.Context) func() error {
	symbol, err := l.build(ctx, entryPoint)
	list, ok := symbol.(classList)
	if err == nil && !ok {
		err = fmt.Errorf("%s: the scripts must list their classes in `func %s(w *ecs.World) []script.Class`", l.dir.given, entryPoint)
	}
	if err != nil {
		return func() error { return err }
	}
	return func() error { return l.install(list) }
}

func (l *library) install(list classList) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			where, _ := l.dir.lineOnStack()
			err = fmt.Errorf("%s: panic while listing the classes: %v", where, cause)
		}
	}()
	classes := slices.Clip(list(l.world))
	var names, gone []string
	for _, class := range classes {
		names = append(names, class.Name())
	}
	if l.names == nil {
		l.earlier = script.Classes(l.world)
	}
	for _, name := range l.names {
		if slices.Contains(names, name) {
			continue
		}
		if i := slices.IndexFunc(l.earlier, func(c script.Class) bool { return c.Name() == name }); i >= 0 {
			classes = append(classes, l.earlier[i])
		} else {
			gone = append(gone, name)
		}
	}
	l.world.Defer(func() {
		if err = script.Register(l.world, classes...); err == nil {
			script.Unregister(l.world, gone...)
			l.names = names
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", l.dir.given, err)
	}
	return nil
}
