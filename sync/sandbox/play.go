package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync/internal/devtools"
	"github.com/tandem2d/tandem/sync/profile"
	"github.com/tandem2d/tandem/sync/replay"
)

const (
	// headlessFrame is the time between frames when there is no display to set it.
	headlessFrame = time.Second / 60
	// A resting window draws again at the next event or after this long; sooner if it must notice saved files.
	restLimit, watchingRestLimit = time.Minute, time.Second
	// settleFrames is how many frames follow the last input before the window may
	// rest. The effect of an edit can take more than one to show everywhere.
	settleFrames = 3
)

// player is the main loop: a session under the tools.
type player struct {
	session  *session
	tools    *devtools.Tools
	commands *commands
	in       input.State // what the tools leave for the scene
	activity activity
	blank    *image.RGBA
}

// play runs the scene until the user quits or -frames have run.
func (p *program) play(ctx context.Context, o *options) error {
	s, err := p.newSession(o)
	if err != nil {
		return err
	}
	pl := newPlayer(ctx, s)
	return pl.play(ctx, s.panelRecorder(), func() error {
		switch {
		case o.frames == 0:
		case !o.headless:
			return pl.playOnHost(ctx)
		case o.replay != "":
			pl.replayOffScreen(ctx)
		case o.frames == untilQuit:
			pl.playOffScreen(ctx)
		default:
			for s.ticks < o.frames && ctx.Err() == nil {
				pl.refresh()
				s.step(o.size)
			}
		}
		return nil
	})
}

func newPlayer(ctx context.Context, s *session) *player {
	o, c := s.options, &commands{session: s}
	open := !s.config.ToolsClosed
	c.tools = devtools.New(devtools.Config{
		Registry: s.config.Registry, Open: open, Share: open, Invisible: !o.hud, Unattended: o.unattended, Keys: c.keys(ctx),
		Scale: func() float64 { return cmp.Or(s.tape.frame.Scale, s.window().Scale()) },
	})
	s.problems.show = c.tools.Report
	s.game.lendCursor(c.tools.Visible())
	return &player{session: s, tools: c.tools, commands: c, blank: image.NewRGBA(image.Rect(0, 0, 1, 1))}
}

// play calls loop with the first scene on the stage. The recorder may be nil.
func (p *player) play(ctx context.Context, recorder *profile.Recorder, loop func() error) error {
	s := p.session
	return s.run(ctx, recorder, func() error {
		if err := p.tools.Attach(s.stage.frame); err != nil {
			return err
		}
		p.refresh()
		return loop()
	})
}

// panelRecorder returns a recorder if the tools are in view, so that the profiler's panel has the frames from the start.
func (s *session) panelRecorder() *profile.Recorder {
	if o := s.options; o.headless || !o.hud || s.config.ToolsClosed {
		return s.profile
	}
	return profile.NewRecorder()
}

// refresh applies saved files, and brings the HUD's status up to date.
func (p *player) refresh() {
	s, status := p.session, &p.tools.Status
	scene := s.playlist.current()
	*status = devtools.Status{
		Scene: scene.name, Controls: scene.controls, Physics: s.physics.current().name, Render: s.render.current().name, Notices: status.Notices[:0],
	}
	if r := s.stage.reloader; r != nil {
		if r.watchImages(s.stage.frame); r.apply("reloaded") {
			s.problems.forget()
			p.tools.Reloaded()
		}
		status.Notices = r.appendNotices(status.Notices)
	}
}

// frame is one frame under the user's control.
func (p *player) frame(elapsed time.Duration, in *input.State, size image.Point) {
	p.activity.note(in, size)
	p.run(replay.Frame{Elapsed: elapsed, Input: *in, Size: size, Scale: p.session.window().Scale()})
}

// run takes all from its argument, the tools' input too, so that a recording repeats what they edit.
func (p *player) run(given replay.Frame) {
	p.session.record(given)
	c, elapsed, size := p.commands, given.Elapsed, given.Size
	if c.loaded {
		elapsed, c.loaded = 0, false
	}
	p.in = given.Input
	p.tools.Update(elapsed, &p.in)
	p.session.game.lendCursor(p.tools.Visible())
	p.refresh()
	p.session.tick(elapsed, &p.in, size)
	c.afterFrame()
}

func (p *player) playOnHost(ctx context.Context) error {
	s, host := p.session, p.session.host
	defer context.AfterFunc(ctx, host.Stop)()
	var titled caption
	replaying := p.replayOnHost()
	return host.Run(func(elapsed time.Duration, in *input.State, size image.Point) error {
		switch {
		case s.options.replay != "":
			replaying(elapsed, in, size)
		case s.options.frames == untilQuit:
			p.frame(elapsed, in, size)
		default: // nothing that the user does may change the outcome
			p.tools.Update(0, &p.in)
			p.refresh()
			s.step(size)
			p.commands.quitting = in.Pressed(input.KeyEscape) || s.ticks == s.options.frames
		}
		status := &p.tools.Status
		if now := (caption{status.Scene, status.Physics, status.Render, p.tools.Activity()}); now != titled && s.config.Title == "" {
			titled = now
			host.SetTitle(now.title(s.stage.world))
		}
		switch {
		case p.commands.quitting:
			host.Stop()
		case !p.resting():
		case s.options.watch:
			host.Idle(watchingRestLimit)
		default:
			host.Idle(restLimit)
		}
		return p.present()
	})
}

// present puts the picture on the host, if the renderer has not.
func (p *player) present() error {
	s := p.session
	if s.render.current().onHost {
		return nil
	}
	bridge := s.stage.frame.Render()
	if canvas, ok := bridge.Backend().(*soft.Backend); ok { // saves a copy
		return s.host.Show(canvas.Image())
	}
	if !bridge.Backend().Info().Capabilities.Has(driver.CapReadPixels) {
		return s.host.Show(p.blank)
	}
	picture, err := bridge.Picture()
	if err != nil {
		s.problems.frameFailed(err)
		picture = p.blank
	}
	return s.host.Show(picture)
}

func (p *player) playOffScreen(ctx context.Context) {
	s := p.session
	if s.options.record == "" { // it would be a frame that the recording lacks
		s.mirrorOnce()
	}
	s.log.Print("running off screen until Ctrl-C; -frames N would stop by itself")
	pace := time.NewTicker(headlessFrame)
	defer pace.Stop()
	var none input.State
	for last := time.Now(); ctx.Err() == nil; <-pace.C {
		now := time.Now()
		p.frame(now.Sub(last), &none, s.options.size)
		last = now
	}
}

// resting reports whether the next frame would draw the same picture as the last.
func (p *player) resting() bool {
	loaded, textures := render.TexturesOf(p.session.stage.world).Progress()
	if r := p.session.stage.reloader; !p.tools.Idle() || loaded < textures || r != nil && r.busy() {
		p.activity.calm = 0
	}
	return p.activity.calm >= settleFrames
}

// activity counts the frames since the user last did anything.
type activity struct {
	calm  int
	input input.State // with no events
	size  image.Point
}

func (a *activity) note(in *input.State, size image.Point) {
	if a.calm++; *in != a.input || size != a.size {
		a.calm = 0
	}
	a.input, a.size = *in, size
	a.input.ClearEvents()
}

// caption is what the window's title tells.
type caption struct {
	scene, physics, render string
	tools                  devtools.Activity
}

func (c caption) title(w *ecs.World) string {
	title := fmt.Sprintf("Tandem: %s | physics %s (%v) | render %s (%v) | %s", c.scene, c.physics, nextPhysicsKey, c.render, nextRendererKey, c.tools.Time)
	if w.Alive(c.tools.Held) {
		title += " | holding " + w.Describe(c.tools.Held)
	}
	return title
}
