// Package devtools is the controls and the HUD that package inspect gives a game and
// package sandbox builds on: the inspector, the views, pan and zoom, dragging and time.
//
// Call [Tools.Update] before each frame; a system draws. Only a drag, an edit, a spawn or
// a deletion writes to the world.
package devtools

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/inspector"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile/hud"
)

// Config says how the tools behave.
type Config struct {
	// Registry names the components in the inspector.
	Registry *scene.Registry
	// Key opens and closes the tools. The default is the grave accent.
	Key  input.Key
	Open bool
	// Scale returns the pixels in a point. Nil means 1.
	Scale func() float64

	// Share lets the game have the keys and clicks that the tools act on, but for those on a panel.
	Share bool
	// Invisible keeps the controls and draws nothing.
	Invisible bool
	// Unattended leaves out the hints for someone at the keyboard.
	Unattended bool
	// Keys join the groups of the same title.
	Keys []Group
}

// Status is what the program adds to the HUD.
type Status struct {
	Scene, Physics, Render string
	// Controls names the keys that the scene reads.
	Controls string
	Notices  []Notice
}

// views says which overlays are switched on.
type views struct{ traffic, viewers, physics, errors, profiler, help bool }

// Tools is the state of the controls, which lasts from one frame's world to the next.
type Tools struct {
	// Status may be changed between frames.
	Status Status

	config    Config
	keys      []Group
	bound     keySet
	open      bool
	shown     views
	scale     float64
	own, game gate // the input less what the panels take, and less what the tools take too
	lenses    lenses
	inspector *inspector.Inspector
	messages  messages
	pace      pace
	timeline  timeline

	// These belong to the frame, and are replaced with it.
	frame   *sync.Frame
	clock   clock
	hand    *hand
	seam    *seamView
	display *display
}

// New returns tools that have yet to be attached.
func New(config Config) *Tools {
	config.Key = cmp.Or(config.Key, input.KeyGrave)
	t := &Tools{config: config, open: config.Open, scale: 1, lenses: newLenses()}
	t.keys = merged(t.keyTable(), config.Keys, config.Key)
	t.bound = boundKeys(t.keys)
	return t
}

// Attach moves the tools to a frame. Time runs in it as it did in the last.
func (t *Tools) Attach(frame *sync.Frame) (err error) {
	frame.World().Wire(func() { err = t.attach(frame) })
	return err
}

func (t *Tools) attach(frame *sync.Frame) error {
	w := frame.World()
	display := newDisplay(t, w)
	// In the last phase, so that it shows where things are in this picture.
	err := frame.Systems().Add(schedule.Serial("inspect", schedule.Mirror, func(_ *ecs.World, c *schedule.Context) {
		if t.Visible() && !c.Time.Repeated {
			display.draw()
		}
	}))
	if err != nil {
		return err
	}
	if t.inspector == nil {
		t.inspector = inspector.New(w, t.config.Registry)
	}
	t.inspector.SetWorld(w)
	t.frame, t.hand, t.display = frame, newHand(w), display
	t.clock.moveTo(frame)
	t.timeline.Timeline = sync.TimelineOf(plumbing.Key{}, frame)
	t.keepTimeline(t.timeline.on)
	t.seam = newSeamView(frame, t.viewsInEffect, &t.scale)
	frame.Render().OnView(func(view *render.View) {
		if t.open {
			t.lenses.adjust(view)
		}
	})
	if t.viewsInEffect().physics {
		frame.ShowPhysics(true)
	}
	return nil
}

// ListErrors adds what the frame's world reports to the HUD. Its error handler gets them too.
func (t *Tools) ListErrors() {
	ecs.Internals(plumbing.Key{}, t.frame.World()).OnError(func(err error) { t.Report(err.Error()) })
}

// Update acts on a frame's input, and removes from it what the game is not to see.
func (t *Tools) Update(elapsed time.Duration, in *input.State) {
	physicsShown := t.viewsInEffect().physics
	t.messages.age(elapsed)
	t.pace.count(elapsed)
	if t.config.Scale != nil {
		t.scale = max(1, t.config.Scale())
	}
	t.own.pass(in, t.updatePanels(in))
	*in = t.own.state
	taken := t.act(in)
	if shown := t.viewsInEffect().physics; shown != physicsShown { // otherwise it is the game's to set
		t.frame.ShowPhysics(shown)
	}
	if t.viewsInEffect().profiler && t.display.profiler == nil { // a game pays for profiling only from here on
		t.display.profiler = hud.New(t.frame.World(), t.frame.Profile())
	}
	if t.updateTimeline(); !t.config.Share {
		t.game.pass(in, taken)
		*in = t.game.state
	}
}

// act follows the pointer and the keys that the panels left, and returns what it takes of them.
func (t *Tools) act(in *input.State) (taken claim) {
	plain := !chord(in)
	if plain && in.Pressed(t.config.Key) {
		t.toggle()
	}
	taken.keys[t.config.Key], taken.pointer = plain, t.open
	if t.open {
		t.point(in)
	}
	if t.open && plain {
		taken.keys = t.bound
		fire(t.keys, in)
	}
	return taken
}

// Visible reports whether the tools are open and drawn.
func (t *Tools) Visible() bool { return t.open && !t.config.Invisible }

func (t *Tools) viewsInEffect() views {
	if t.Visible() {
		return t.shown
	}
	return views{}
}

// toggle leaves a closed game running, since the key that would resume it is the game's again.
func (t *Tools) toggle() {
	if t.open = !t.open; !t.open {
		t.hand.release()
		t.clock.release()
	}
}

// updatePanels gives the panels the first look at the input, and returns what they take.
func (t *Tools) updatePanels(in *input.State) claim {
	if !t.Visible() {
		return claim{}
	}
	scrubbing := t.scrub(in)
	t.inspector.Update(in, geom.Rect{Max: t.display.ui.Pen.PictureSize().Sub(geom.V(0, barHeight*t.scale))}, t.scale)
	return claim{pointer: scrubbing || t.inspector.WantsPointer() || t.display.covers(in.Cursor()), keyboard: t.inspector.WantsKeyboard()}
}

func (t *Tools) point(in *input.State) {
	t.lenses.steer(t.hand.views, in)
	if in.Pressed(input.MouseLeft) {
		t.inspector.Select(t.hand.grab(in.Cursor()))
	}
	t.hand.follow(in, t.clock.halted())
}

func (t *Tools) destroy(e ecs.Entity) {
	if w := t.frame.World(); w.Alive(e) {
		t.Announce("Deleted " + w.Describe(e))
		w.Destroy(e)
	}
}

// Reloaded finds the selection again after its scene has been replaced.
func (t *Tools) Reloaded() { t.inspector.SetWorld(t.frame.World()) }

// ResetView undoes pan and zoom.
func (t *Tools) ResetView() { clear(t.lenses.of) }

// CloseHelp closes the help, and reports whether it was showing.
func (t *Tools) CloseHelp() bool {
	was := t.viewsInEffect().help
	t.shown.help = false
	return was
}

// Announce shows good news for a moment.
func (t *Tools) Announce(message string) { t.messages.show(Notice{Title: message, Color: ui.Good}) }

// Report shows an error for a few seconds, and adds it to the list.
func (t *Tools) Report(message string) { t.messages.addError(message) }

// Idle reports whether nothing changes unless the user does something. With the
// tools closed it is the game that has paused, and its menu may well move.
func (t *Tools) Idle() bool {
	return t.open && t.clock.halted() && t.messages.left <= 0 && (!t.Visible() || !t.inspector.Busy())
}

// Activity is what the tools are doing.
type Activity struct {
	// Time is "playing", "paused" or "editing".
	Time string
	// Held is the entity being dragged.
	Held ecs.Entity
}

// Activity returns what the tools are doing.
func (t *Tools) Activity() Activity {
	state, _ := t.clock.state()
	return Activity{state, t.hand.held}
}

// Keys returns every control.
func (t *Tools) Keys() []Group { return slices.Clone(t.keys) }
