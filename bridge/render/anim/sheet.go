package anim

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render"
)

// Sheet is the clips of one texture.
type Sheet struct {
	// Texture is the sheet's own name if left out.
	Texture string
	Clips   map[string]Clip
}

// Clip is a run of frames.
type Clip struct {
	Frames []Frame
	Mode   Mode
	// Events lists, for the name of each [Event], the places in Frames that send it.
	Events map[string][]int
}

// Frame is a part of the texture, shown for a while.
type Frame struct {
	Region render.Region
	// Duration is in seconds, from a millisecond up.
	Duration float64
}

// Mode says what a clip does after its last frame.
type Mode uint8

// The modes.
const (
	// Loop starts over.
	Loop Mode = iota
	// Once stays on the last frame.
	Once
	// PingPong goes back and forth, and shows the frame at each turn once.
	PingPong
)

// Grid describes a texture whose cells all have one size. Lengths are in pixels.
type Grid struct {
	Width, Height int
	// Columns is the cells in a row. If left out, all are in one.
	Columns int
	// Margin lies around the cells, and Spacing between them.
	Margin, Spacing int
}

// Frames returns cells as frames of one duration. Cells count from 0 at the top left, row by row.
// One that no texture could hold gives a frame that [Define] refuses.
func (g Grid) Frames(duration float64, cells ...int) []Frame {
	frames := make([]Frame, len(cells))
	for i, cell := range cells {
		column, row := cell, 0
		if g.Columns != 0 {
			column, row = cell%g.Columns, cell/g.Columns
		}
		frames[i].Duration = duration
		if min(cell, g.Columns, g.Margin, g.Spacing) >= 0 {
			frames[i].Region = region(g.Margin+column*(g.Width+g.Spacing), g.Margin+row*(g.Height+g.Spacing), g.Width, g.Height)
		}
	}
	return frames
}

// region returns the zero Region for a rectangle that does not fit one.
func region(x, y, width, height int) render.Region {
	if min(x, y, width, height) < 0 || max(x, y, width, height) >= 1<<16 {
		return render.Region{}
	}
	return render.Region{X: uint16(x), Y: uint16(y), Width: uint16(width), Height: uint16(height)}
}

// minDuration and maxSpeed bound the frames that one step can pass.
const minDuration, maxDuration, maxSpeed = 0.001, 1e6, 1000

func (c *Clip) check() error {
	switch {
	case len(c.Frames) == 0:
		return errors.New("it has no frames; it must have 1 or more")
	case c.Mode > PingPong:
		return fmt.Errorf("its mode is %d; it must be Loop, Once or PingPong", c.Mode)
	}
	for i, f := range c.Frames {
		switch {
		case f.Region.Width == 0 || f.Region.Height == 0:
			return fmt.Errorf("frame %d has no region; it must have a size, and lie within a texture", i)
		case !(f.Duration >= minDuration && f.Duration <= maxDuration):
			return fmt.Errorf("frame %d lasts %v seconds; it must last from %v to %v", i, f.Duration, minDuration, maxDuration)
		}
	}
	for _, name := range sortedKeys(c.Events) {
		for _, i := range c.Events[name] {
			if i < 0 || i >= len(c.Frames) {
				return fmt.Errorf("event %q is on frame %d; it must be on one from 0 to %d", name, i, len(c.Frames)-1)
			}
		}
	}
	return nil
}
