package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"log"
	"path/filepath"
	"runtime"
	"time"

	audiodriver "github.com/tandem2d/tandem/bridge/audio/driver"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/atomicfile"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
	"github.com/tandem2d/tandem/sync/replay"
)

// session is one run of a command: a stage at a time, its backends and its host.
type session struct {
	config   *Config
	options  *options
	log      *log.Logger
	problems *problems
	quit     func()

	playlist playlist
	physics  choice[physicsdriver.Backend]
	render   choice[renderdriver.Backend]
	// host is nil off screen, unless a hidden one holds the renderer's context.
	host     Host
	hostKind *hostKind
	game     gameWindow
	stage    *stage
	ticks    int
	tape     tape
	// profile is the recorder of the profile command, for every stage.
	profile *profile.Recorder
}

// newSession looks up the names that the options give, and opens nothing.
func (p *program) newSession(o *options) (s *session, err error) {
	s = &session{config: &p.config, options: o, log: p.log, problems: newProblems(p.log), quit: p.quit, hostKind: p.hostFor(o)}
	if s.physics, err = choose(p.physics, "physics", o.physics); err != nil {
		return nil, err
	}
	renderers := p.renderers
	if indexOf(renderers, o.render) >= 0 { // or else the error is to name them all
		renderers = renderersOn(s.hostKind, renderers)
	}
	if s.render, err = choose(renderers, "render", o.render); err != nil {
		return nil, err
	}
	first, err := p.findSource(o)
	if err != nil {
		return nil, err
	}
	s.playlist = newPlaylist(p.config.Scenes, o, first)
	return s, checkOutputs(o)
}

// run loads the scene, calls use, writes the files that were asked for and
// closes everything. The recorder may be nil.
func (s *session) run(ctx context.Context, recorder *profile.Recorder, use func() error) (err error) {
	defer func() {
		if s.host != nil {
			s.host.Close()
		}
	}()
	if s.stage, err = s.openStage(ctx, s.playlist.current(), recorder); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stage.close()) }()
	return errors.Join(s.withRecording(use), s.writeFiles(), s.problems.outcome())
}

func (s *session) openHost() error {
	o := s.options
	if s.host != nil || o.headless && !s.render.current().onHost {
		return nil
	}
	open := s.config.OpenHost
	if s.hostKind != nil {
		open = s.hostKind.open
	} else if open == nil {
		open = func(config window.Config) (Host, error) { return window.Open(config) }
	}
	host, err := open(window.Config{
		Title: cmp.Or(s.config.Title, "Tandem: "+o.scene), Size: o.size, Hidden: o.headless, Unpaced: !o.paced(), Fullscreen: o.fullscreen,
	})
	switch {
	case err == nil:
		s.host = host
		return nil
	case !errors.Is(err, window.ErrUnavailable), runtime.GOOS == "js": // a player has no command line
		return err
	case o.headless:
		return fmt.Errorf("%w\n-render %s needs a display even off screen; -render soft does not", err, o.render)
	default:
		return fmt.Errorf("%w\nTo draw off screen: %s -headless -frames 300 -screenshot sandbox.png", err, s.config.Name)
	}
}

func (s *session) window() Window {
	if s.options.headless {
		return offScreen{s.quit}
	}
	return s.host
}

// openAudio returns nil if nobody listens, or time is not real.
func (s *session) openAudio() (audiodriver.Backend, error) {
	if o := s.options; o.mute || o.headless || !o.paced() {
		return nil, nil
	}
	return s.config.OpenAudio()
}

func (s *session) tick(elapsed time.Duration, in *input.State, size image.Point) {
	s.ticks++
	s.failed(s.stage.frame.Tick(elapsed, in, size))
	s.stage.zeroes.Check()
}

// failed takes a frame's error, if any. All that follows a desync would differ too, so that ends the run.
func (s *session) failed(err error) {
	if err != nil {
		s.problems.frameFailed(err)
	}
	if errors.Is(err, sync.ErrDesync) {
		s.quit()
	}
}

// step runs a frame of exactly one step, with no input.
func (s *session) step(size image.Point) {
	s.record(replay.Frame{Size: size, Scale: s.game.Scale()})
	s.stage.frame.SingleStep()
	s.tick(0, nil, size)
}

// mirrorOnce makes sure that the backends have met the scene, so that there is
// a picture and bad values are reported. It runs no system and moves nothing.
func (s *session) mirrorOnce() {
	if s.ticks > 0 {
		return
	}
	w := s.stage.world
	defer schedule.SetMode(w, schedule.ModeOf(w))
	schedule.SetMode(w, schedule.Edit)
	s.tick(0, nil, s.options.size)
}

// savePath returns the file of -save, unless that would put another scene over the one that was loaded from it.
func (s *session) savePath() string {
	o := s.options
	if s.playlist.current().name != o.scene && filepath.Clean(o.save) == filepath.Clean(o.scene) {
		return unusedName("json")
	}
	return o.save
}

func (s *session) saveWorld(path string) error {
	err := s.config.Registry.SaveFile(s.stage.world, path)
	if err == nil && s.stage.reloader != nil {
		s.stage.reloader.saved(path)
	}
	return err
}

func (s *session) saveScreenshot(path string) error {
	picture, err := s.stage.frame.Render().Picture()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(file io.Writer) error { return png.Encode(file, picture) })
}

func (s *session) writeFiles() error {
	s.mirrorOnce()
	return errors.Join(
		writeOutput("save", s.savePath(), s.log, s.saveWorld),
		writeOutput("screenshot", s.options.screenshot, s.log, s.saveScreenshot),
	)
}
