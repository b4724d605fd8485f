package devtools

import (
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync"
)

const slowest, fastest = 1.0 / 32, 4

// clock is the controls of a frame's time.
type clock struct {
	frame *sync.Frame
	// stopped says that it was the user who halted time, and not the game.
	stopped bool
}

// moveTo carries the settings over to another frame.
func (c *clock) moveTo(frame *sync.Frame) {
	if old := c.frame; old != nil {
		frame.SetPaused(old.Paused())
		frame.SetFull(old.Full())
		frame.SetInterpolating(old.Interpolating())
		_ = frame.SetTimeScale(old.TimeScale()) // it was accepted once
		schedule.SetMode(frame.World(), schedule.ModeOf(old.World()))
	}
	c.frame = frame
}

func (c *clock) editing() bool { return schedule.ModeOf(c.frame.World()) == schedule.Edit }

func (c *clock) halted() bool { return c.frame.Paused() || c.editing() }

// state says in a word what time is doing.
func (c *clock) state() (string, ui.Color) {
	switch {
	case c.editing():
		return "editing", ui.Accent
	case c.frame.Paused():
		return "paused", ui.Warning
	}
	return "playing", ui.Good
}

func (c *clock) set(paused bool, mode schedule.Mode) {
	wasHalted := c.halted()
	c.frame.SetPaused(paused)
	schedule.SetMode(c.frame.World(), mode)
	c.stopped = c.halted() && (c.stopped || !wasHalted)
}

func (c *clock) togglePause() { c.set(!c.halted(), schedule.Play) }

func (c *clock) stepOnce() {
	c.set(true, schedule.Play)
	c.frame.SingleStep()
}

func (c *clock) toggleEditing() {
	if c.editing() {
		c.set(c.frame.Paused(), schedule.Play)
	} else {
		c.set(c.frame.Paused(), schedule.Edit)
	}
}

// release restarts time if the user stopped it.
func (c *clock) release() {
	if c.stopped {
		c.set(false, schedule.Play)
	}
}

func (c *clock) scale(factor float64) {
	_ = c.frame.SetTimeScale(min(max(c.frame.TimeScale()*factor, slowest), fastest)) // well within its range
}
