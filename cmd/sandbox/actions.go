package main

import (
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync/profile"
)

const (
	slowest, fastest = 1.0 / 32, 4
	// spawnOrder puts what the user spawns in front of a scene's backdrop.
	spawnOrder = 10
)

func (t *tool) editing() bool { return schedule.ModeOf(t.world) == schedule.Edit }

// halted reports whether time stands still.
func (t *tool) halted() bool { return t.frame.Paused() || t.editing() }

func (t *tool) togglePause() {
	t.frame.SetPaused(!t.halted())
	schedule.SetMode(t.world, schedule.Play)
}

func (t *tool) stepOnce() {
	schedule.SetMode(t.world, schedule.Play)
	t.frame.SetPaused(true)
	t.frame.SingleStep()
}

func (t *tool) toggleEditing() {
	if t.editing() {
		schedule.SetMode(t.world, schedule.Play)
	} else {
		schedule.SetMode(t.world, schedule.Edit)
	}
}

func (t *tool) scaleTime(factor float64) {
	t.refuse(t.frame.SetTimeScale(min(max(t.frame.TimeScale()*factor, slowest), fastest)))
}

func (t *tool) toggleFull() {
	t.frame.SetFull(!t.frame.Full())
	if t.syncMode = "dirty"; t.frame.Full() {
		t.syncMode = "full"
	}
}

func (t *tool) escape() {
	t.quitting = !t.shown.help || !t.hud
	t.shown.help = false
}

func (t *tool) spawnBox()    { t.spawn("box", geom.Box(1, 1), 0xe8a04c) }
func (t *tool) spawnCircle() { t.spawn("circle", geom.Circle(0.5), 0x5cc8c0) }

func (t *tool) spawn(name ecs.Name, shape geom.Shape, color uint32) {
	if view, ok := t.hand.views.At(t.in.Cursor()); ok {
		at, sprite := view.ScreenToWorld(t.in.Cursor()), render.Fill(shape, render.Hex(color)).WithOrder(spawnOrder)
		sprite.Layers = view.Camera.Layers
		t.world.Spawn(name, transform.At(at.X, at.Y), physics.Dynamic(), physics.Solid(shape), sprite)
	}
}

func (t *tool) destroy(e ecs.Entity) {
	if t.world.Alive(e) {
		t.announce("Deleted " + t.world.Describe(e))
		t.world.Destroy(e)
	}
}

// turnScene opens the new stage before it closes the old, so a scene that does not load costs nothing.
func (t *tool) turnScene(by int) {
	t.refuse(t.playlist.turn(by, func(next act) error {
		t.problems.forget()
		recorder := profile.NewRecorder()
		opened, err := t.openStage(t.ctx, next, recorder)
		if err != nil {
			return fmt.Errorf("cannot load %s: %w", next.name, err)
		}
		old := t.stage
		t.stage = opened
		t.frame.SetPaused(old.frame.Paused())
		t.frame.SetInterpolating(old.frame.Interpolating())
		schedule.SetMode(t.world, schedule.ModeOf(old.world))
		if by != 0 {
			clear(t.lenses)
		}
		t.refuse(errors.Join(t.frame.SetTimeScale(old.frame.TimeScale()), old.close(), t.attach(recorder)))
		t.loaded = true
		return nil
	}))
}

func (t *tool) saveNow() {
	t.hand.release()
	path := t.savePath()
	if path == "" {
		path = unusedName("json")
	}
	t.wrote(path, t.saveWorld(path))
}

func (t *tool) shoot() {
	if t.render.name == "null" {
		t.refuse(fmt.Errorf("the null renderer draws nothing to save; press %v for another", nextRendererKey))
		return
	}
	path := unusedName("png")
	t.wrote(path, saveScreenshot(t.frame.Render(), path))
}

func (t *tool) wrote(path string, err error) {
	if t.refuse(err); err == nil {
		fmt.Fprintln(t.stderr, "sandbox: wrote", path)
		t.announce("Wrote " + path)
	}
}

// unusedName returns the first of sandbox-1, sandbox-2 and so on that would replace no file.
func unusedName(extension string) (name string) {
	for n := 1; n < math.MaxInt; n++ {
		name = fmt.Sprintf("sandbox-%d.%s", n, extension)
		if _, err := os.Lstat(name); err != nil {
			break
		}
	}
	return name
}
