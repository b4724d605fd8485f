package tiles

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

// attached is the resource that names the frame that has a world's tiles.
type attached struct {
	ecs.Wiring
	frame *sync.Frame
}

// Attach has a frame draw its world's tiles; they collide without it. Call it between frames. A second call does nothing.
func Attach(frame *sync.Frame) {
	last := ecs.WriteResource[attached](frame.World())
	if last.frame == frame {
		return
	}
	last.frame = frame
	addDrawables(frame)
}
