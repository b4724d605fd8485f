package sandbox

import (
	"context"
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/zeroes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// stage is one scene in a world of its own. Restarting makes a new one, since
// that alone is sure to leave no system, resource or script behind.
type stage struct {
	world *ecs.World
	frame *sync.Frame
	// reloader is nil without -watch.
	reloader *reloader
	// zeroes is nil if only a built-in scene can edit the world.
	zeroes *zeroes.Watcher
}

// openStage loads a scene on the present backends. The recorder may be nil.
func (s *session) openStage(ctx context.Context, from source, recorder *profile.Recorder) (*stage, error) {
	st := &stage{world: ecs.NewWorld()}
	// A panic in a game's Build must not cost the world that is running.
	if err := guard(func() error { return s.fillStage(ctx, st, from, recorder) }); err != nil {
		return nil, errors.Join(err, st.close())
	}
	return st, nil
}

func (s *session) fillStage(ctx context.Context, st *stage, from source, recorder *profile.Recorder) (err error) {
	st.world.SetErrorHandler(s.problems.warn)
	if s.options.watch {
		if st.reloader, err = newReloader(s.log); err != nil {
			return err
		}
	}
	// The scripts come before the window opens, which would not respond while they compile.
	if err := s.loadScripts(ctx, st); err != nil {
		return err
	}
	if err := s.openHost(); err != nil {
		return err
	}
	if err := s.openFrame(st, recorder); err != nil {
		return err
	}
	return s.loadScene(st, from)
}

func (s *session) loadScripts(ctx context.Context, st *stage) (err error) {
	if s.config.Scripts != nil {
		err = script.Register(st.world, s.config.Scripts(st.world)...)
	}
	dir := s.options.scripts
	if err != nil || dir == "" {
		return err
	}
	s.log.Printf("compiling %s; the very first time can take a minute", dir)
	if st.reloader == nil {
		err = compileScripts(ctx, st.world, dir)
	} else {
		err = st.reloader.watchScripts(ctx, st.world, dir)
	}
	if err != nil {
		return fmt.Errorf("-scripts: %w", err)
	}
	return nil
}

func (s *session) openFrame(st *stage, recorder *profile.Recorder) error {
	engine, err := s.physics.current().open()
	if err != nil {
		return err
	}
	renderer, err := s.render.current().open()
	if err != nil {
		return errors.Join(fmt.Errorf("%w; try -render soft", err), engine.Close())
	}
	st.frame, err = sync.New(st.world, sync.Config{
		Physics: engine, Render: renderer, Full: s.options.sync == "full", Workers: s.options.workers, Profile: recorder,
		CheckRollback: s.options.rollback,
	})
	if err != nil {
		return err
	}
	tiles.Attach(st.frame)
	if s.game.Window = s.window(); s.options.replay != "" {
		s.game.Window = replayWindow{s.window(), &s.tape}
	}
	ecs.WriteResource[windowResource](st.world).Window = &s.game
	speakers, err := s.openAudio()
	if err != nil {
		return fmt.Errorf("cannot open the audio backend: %w; -mute runs without", err)
	}
	if err = audio.Attach(st.frame, speakers); err != nil || s.config.Setup == nil {
		return err
	}
	return s.config.Setup(st.frame)
}

func (s *session) loadScene(st *stage, from source) error {
	o := s.options
	overrideSettings := func() {
		if !o.sleep {
			physics.SettingsOf(st.world).NeverSleep = true
		}
	}
	loaded, err := from.load(st.frame)
	if err != nil {
		return err
	}
	overrideSettings()
	if loaded != nil || o.scripts != "" || !o.headless {
		st.zeroes = zeroes.Watch(st.world)
	}
	if st.reloader == nil || loaded == nil {
		return nil
	}
	return st.reloader.watchDocument(loaded, overrideSettings)
}

// close also takes a stage that was only partly opened.
func (st *stage) close() (err error) {
	if st.frame != nil {
		err = st.frame.Close()
	}
	if st.reloader != nil {
		err = errors.Join(err, st.reloader.close())
	}
	return err
}
