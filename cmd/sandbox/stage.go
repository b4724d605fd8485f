package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/zeroes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// stage is one scene in a world of its own. Restarting makes a new one, since
// that alone is sure to leave no system, resource or script behind.
type stage struct {
	world    *ecs.World
	frame    *sync.Frame
	renderer renderdriver.Backend
	// reloader is nil without -watch.
	reloader *reloader
	// zeroes is nil if only a built-in scene can edit the world.
	zeroes *zeroes.Watcher
}

// openStage loads a scene on the present backends. The recorder may be nil.
func (a *app) openStage(ctx context.Context, act act, recorder *profile.Recorder) (_ *stage, err error) {
	s := &stage{world: ecs.NewWorld()}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	s.world.SetErrorHandler(a.problems.warn)
	if a.watch {
		if s.reloader, err = newReloader(a.stderr); err != nil {
			return nil, err
		}
	}
	if err := a.loadScripts(ctx, s); err != nil {
		return nil, err
	}
	if a.window == nil && (!a.headless || a.render.needsGL) {
		if a.window, err = openWindow(a.options); err != nil {
			return nil, err
		}
	}
	if err := a.openFrame(s, recorder); err != nil {
		return nil, err
	}
	return s, a.loadScene(s, act)
}

func (a *app) openFrame(s *stage, recorder *profile.Recorder) error {
	engine, err := a.physics.open()
	if err != nil {
		return err
	}
	if s.renderer, err = a.render.open(); err != nil {
		return errors.Join(fmt.Errorf("%w; try -render soft", err), engine.Close())
	}
	s.frame, err = sync.New(s.world, sync.Config{
		Physics: engine, Render: s.renderer, Full: a.syncMode == "full", Workers: a.workers, Profile: recorder,
	})
	return err
}

func (a *app) loadScene(s *stage, act act) error {
	file, err := act.load(s.frame)
	if err != nil {
		return err
	}
	a.overrideSettings(s.world)
	if file != nil || a.scripts != "" || !a.headless {
		s.zeroes = zeroes.Watch(s.world)
	}
	if s.reloader == nil || file == nil {
		return nil
	}
	return s.reloader.watcher.File(act.name, func() error {
		defer a.overrideSettings(s.world)
		return file.Reload()
	})
}

// overrideSettings lays the flags over what the scene asks for.
func (a *app) overrideSettings(w *ecs.World) {
	if !a.sleep {
		physics.SettingsOf(w).NeverSleep = true
	}
}

// close also takes a stage that was only partly opened.
func (s *stage) close() (err error) {
	if s.frame != nil {
		err = s.frame.Close()
	}
	if s.reloader != nil {
		err = errors.Join(err, s.reloader.watcher.Close())
	}
	return err
}
