package main

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/inspector"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// settleFrames is how many frames follow the last input before the window may
// rest. The effect of an edit can take more than one to show everywhere.
const settleFrames = 3

// views says which overlays are switched on.
type views struct{ traffic, viewers, physics, errors, profiler, help bool }

// tool is the controls and the HUD of a running app. Its only entity is the hand's joint.
type tool struct {
	*app
	ctx  context.Context
	keys []bindingGroup

	in        gate
	lastInput input.State // with no events
	calm      int         // frames since the last input
	panStart  geom.Vec2
	lenses    lenses
	inspector *inspector.Inspector

	shown views
	scale float64 // pixels in a point
	toast toast
	pace  pace
	// These ask for something at the end of the present frame.
	quitting, shootNext bool
	// loaded says that the last frame included the loading of a scene.
	loaded bool

	// These belong to the stage, and are replaced with it.
	hand    *hand
	display *display
}

func newTool(ctx context.Context, a *app, recorder *profile.Recorder) (*tool, error) {
	t := &tool{app: a, ctx: ctx, keys: keyTable(), lenses: lenses{}, scale: 1, inspector: inspector.New(a.world, sync.NewRegistry())}
	a.onReload = func() { t.inspector.SetWorld(t.world) }
	return t, t.attach(recorder)
}

// attach hooks the tool into a new stage.
func (t *tool) attach(recorder *profile.Recorder) error {
	t.hand = newHand(t.world)
	t.inspector.SetWorld(t.world)
	t.frame.Render().OnView(t.lenses.adjust)
	if !t.hud {
		return nil
	}
	t.display = newDisplay(t, recorder)
	// Last in the frame, so that it shows where things are in this picture.
	return t.frame.Systems().Add(schedule.System{Name: "sandbox.hud", Phase: schedule.Mirror, Setup: func(s *schedule.Setup) schedule.Run {
		s.World() // makes the system serial
		return func(*schedule.Context) { t.display.draw() }
	}})
}

// run is one frame under the user's control.
func (t *tool) run(elapsed time.Duration, in *input.State, size image.Point) {
	if t.loaded {
		elapsed, t.loaded = 0, false
	}
	t.noteActivity(in)
	t.toast.left -= elapsed
	t.pace.count(elapsed)
	t.route(in, size)
	t.point()
	for _, group := range t.keys {
		for _, b := range group.bindings {
			if b.firesOn(&t.in.State) {
				b.do(t)
			}
		}
	}
	t.frame.ShowPhysics(t.hud && t.shown.physics)
	t.tick(elapsed, &t.in.State, size)
	if t.shootNext {
		t.shootNext = false
		t.shoot()
	}
}

// route gives the panels the first look at the input.
func (t *tool) route(in *input.State, size image.Point) {
	var pointerTaken, keyboardTaken bool
	if t.hud {
		t.inspector.Update(in, geom.Rect{Max: geom.V(float64(size.X), float64(size.Y)-barHeight*t.scale)}, t.scale)
		pointerTaken, keyboardTaken = t.inspector.WantsPointer() || t.display.covers(in.Cursor()), t.inspector.WantsKeyboard()
	}
	t.in.pass(in, pointerTaken, keyboardTaken)
}

func (t *tool) point() {
	in := &t.in.State
	if startsPan(in) {
		t.panStart = in.Cursor()
	}
	t.lenses.steer(t.hand.views, in, t.panStart)
	if in.Pressed(input.MouseLeft) {
		t.inspector.Select(t.hand.grab(in.Cursor()))
	}
	t.hand.follow(in, t.halted())
}

func (t *tool) noteActivity(in *input.State) {
	if t.calm++; *in != t.lastInput {
		t.calm = 0
	}
	t.lastInput = *in
	t.lastInput.ClearEvents()
}

// resting reports whether the next frame would draw the same picture as the last.
func (t *tool) resting() bool {
	if t.toast.left > 0 || t.reloader != nil && t.reloader.busy() {
		t.calm = 0
	}
	return t.halted() && t.calm >= settleFrames
}

func (t *tool) announce(message string) { t.toast.show(notice{title: message, color: doneColor}) }

// refuse tells the user why a command did nothing, if err is not nil. It does not fail the run.
func (t *tool) refuse(err error) {
	if err != nil {
		fmt.Fprintln(t.stderr, "sandbox:", err)
		t.problems.remember(err.Error())
	}
}
