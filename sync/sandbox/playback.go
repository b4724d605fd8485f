package sandbox

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
)

// longestPause is the most of a recorded frame's time that a window waits for, since one may have rested for a minute.
const longestPause = 100 * time.Millisecond

// replayWindow is the window that a game has under -replay.
type replayWindow struct {
	Window
	tape *tape
}

func (w replayWindow) Scale() float64 { return cmp.Or(w.tape.frame.Scale, w.Window.Scale()) }

// Stop leaves it to the recording to end the run. Off screen it would count as an interrupt.
func (replayWindow) Stop() {}

// replayFrame runs the next frame of -replay as it was run, and returns the time that it covers.
func (p *player) replayFrame() (covered time.Duration, ok bool) {
	s := p.session
	if s.tape.played == s.options.frames+s.options.warmup {
		return 0, false
	}
	frame, ok := s.nextRecorded()
	if !ok {
		return 0, false
	}
	if s.tape.played++; s.options.replayStepped {
		s.tape.frame = *frame
		p.refresh()
		s.step(frame.Size)
	} else {
		p.run(*frame)
	}
	return min(max(frame.Elapsed, 0), longestPause), true
}

func (p *player) replayOffScreen(ctx context.Context) {
	for ok := true; ok && ctx.Err() == nil; {
		_, ok = p.replayFrame()
	}
}

// replayOnHost returns the window's loop body, which keeps to the recording's pace whatever the display's.
func (p *player) replayOnHost() func(time.Duration, *input.State, image.Point) {
	s := p.session
	var owed time.Duration
	return func(elapsed time.Duration, in *input.State, _ image.Point) {
		ok := true
		if owed += min(elapsed, longestPause); !s.options.paced() {
			_, ok = p.replayFrame()
		} else if owed <= 0 && s.ticks > 0 {
			s.failed(s.stage.frame.Draw(s.tape.frame.Size))
		} else {
			for first := true; ok && (first || owed > 0); first = false {
				var covered time.Duration
				covered, ok = p.replayFrame()
				owed -= covered
			}
		}
		p.commands.quitting = !ok || in.Pressed(input.KeyEscape)
	}
}
