package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync/internal/devtools"
)

const (
	nextPhysicsKey  = input.KeyF2
	nextRendererKey = input.KeyF3
)

// commands is the keys that the sandbox adds to the tools. They act before a frame, so that
// a new scene or renderer has a picture to present.
type commands struct {
	session *session
	tools   *devtools.Tools
	// These ask for something at the end of the present frame.
	quitting, shooting bool
	// loaded says that the last frame included the loading of a scene.
	loaded bool
}

func (c *commands) keys(ctx context.Context) []devtools.Group {
	s := c.session
	live := func(do func()) func() { // a recording's keys must write no file, and leave the window alone
		if s.options.replay != "" {
			return func() {}
		}
		return do
	}
	return []devtools.Group{
		{Title: "Scene", Bindings: []devtools.Binding{
			{Key: input.KeyR, Help: "Restart", Do: func() { c.turnScene(ctx, 0) }},
			{Key: input.KeyLeftBracket, Help: "Previous scene", Do: func() { c.turnScene(ctx, -1) }},
			{Key: input.KeyRightBracket, Help: "Next scene", Do: func() { c.turnScene(ctx, 1) }},
		}},
		{Title: "Engine", Bindings: []devtools.Binding{
			{Key: nextPhysicsKey, Help: "Next physics backend", Do: func() { c.refuse(s.physics.next(s.stage.frame.SetPhysics)) }},
			{Key: nextRendererKey, Help: "Next renderer", Do: live(func() { c.refuse(s.render.next(s.stage.frame.SetRender)) })},
		}},
		{Title: "Tools", Bindings: []devtools.Binding{
			{Key: input.KeyF6, Help: "Save the world", Do: live(c.save)},
			{Key: input.KeyF11, Help: "Fullscreen", Do: live(func() { s.window().SetFullscreen(!s.window().Fullscreen()) })},
			{Key: input.KeyF12, Help: "Screenshot", Do: live(func() { c.shooting = true })},
			{Key: input.KeyEscape, Help: "Close the help, or quit", Do: func() { c.quitting = !c.tools.CloseHelp() }},
		}},
	}
}

// turnScene opens the new stage before it closes the old, so a scene that does not load costs nothing.
func (c *commands) turnScene(ctx context.Context, by int) {
	s := c.session
	c.refuse(s.playlist.turn(by, func(next source) error {
		s.problems.forget()
		opened, err := s.openStage(ctx, next, s.panelRecorder())
		if err == nil {
			if err = cmp.Or(c.tools.Attach(opened.frame), s.tape.watch(opened.frame)); err != nil {
				err = errors.Join(err, opened.close())
			}
		}
		if err != nil {
			return fmt.Errorf("cannot load %s: %w", next.name, err)
		}
		if by != 0 {
			c.tools.ResetView()
		}
		c.refuse(s.stage.close())
		s.stage, c.loaded = opened, true
		return nil
	}))
}

func (c *commands) save() {
	path := cmp.Or(c.session.savePath(), unusedName("json"))
	c.wrote(path, c.session.saveWorld(path))
}

func (c *commands) afterFrame() {
	if !c.shooting {
		return
	}
	if c.shooting = false; c.session.render.current().name == null {
		c.refuse(fmt.Errorf("the null renderer draws nothing to save; press %v for another", nextRendererKey))
		return
	}
	path := unusedName("png")
	c.wrote(path, c.session.saveScreenshot(path))
}

func (c *commands) wrote(path string, err error) {
	if c.refuse(err); err == nil {
		c.session.log.Println("wrote", path)
		c.tools.Announce("Wrote " + path)
	}
}

// refuse tells the user why a command did nothing, if err is not nil. It does not fail the run.
func (c *commands) refuse(err error) {
	if err != nil {
		c.session.log.Print(err)
		c.tools.Report(err.Error())
	}
}
