package devtools

import (
	"errors"
	"fmt"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync"
)

const (
	timelineFrames = 300
	// timelineBudget is the most bytes that the timeline's frames may take.
	timelineBudget = 1 << 30
)

// timeline scrubs through the last seconds. It keeps them only while it is switched on, since that costs every frame.
type timeline struct {
	seam.Timeline
	on, dragging bool
	// track is where it was last drawn, in points, with the newest state at its right end.
	track geom.Rect
	// bytes is about what the states take, and counted the last one that it includes.
	bytes   float64
	counted int
}

func (t *Tools) keepTimeline(on bool) {
	t.timeline = timeline{Timeline: t.timeline.Timeline, on: on}
	if on {
		t.timeline.Keep(timelineFrames)
	} else {
		t.timeline.Keep(0)
	}
}

func (t *Tools) stepBack() {
	if _, now, _, _ := t.timeline.Span(); t.timeline.on {
		t.seek(now - 1)
	} else {
		t.keepTimeline(true)
		t.Announce("The timeline keeps the frames from now on")
	}
}

func (t *Tools) seek(state int) {
	first, now, last, _ := t.timeline.Span()
	if state = min(max(state, first), last); state != now {
		t.hand.release()
		if err := t.timeline.Seek(state); errors.Is(err, sync.ErrInexact) {
			t.Announce("This physics backend goes back only roughly")
		} else if err != nil {
			t.Report(err.Error())
		}
		t.hand.dropTethers()
		t.clock.stopped = true
	}
	t.clock.set(true, schedule.ModeOf(t.frame.World()))
}

// scrub follows a drag along the track, and reports whether there is one.
func (t *Tools) scrub(in *input.State) bool {
	l, at := &t.timeline, in.Cursor().Mul(1/t.scale)
	if l.dragging = l.on && (l.dragging || in.Pressed(input.MouseLeft) && l.track.Contains(at)); !l.dragging {
		return false
	}
	first, _, last, _ := l.Span()
	t.seek(last - int(math.Round((l.track.Max.X-at.X)/l.track.Size().X*float64(max(last-first, timelineFrames)))))
	l.dragging = in.Down(input.MouseLeft)
	return true
}

// updateTimeline keeps paused frames out of it, and switches it off if it takes too much memory.
func (t *Tools) updateTimeline() {
	l := &t.timeline
	l.SkipHalted(l.on && t.clock.stopped)
	if _, _, last, bytes := l.Span(); l.on && last > l.counted {
		l.counted, l.bytes = last, l.bytes*(1-1.0/timelineFrames)+float64(bytes)
		if l.bytes > timelineBudget {
			t.keepTimeline(false)
			t.Report(fmt.Sprintf("The timeline was switched off: this world changes %d MB a frame, and it may take %d in all", bytes>>20, timelineBudget>>20))
		}
	}
}

// drawTimeline draws it above bottom, and returns the new bottom.
func (d *display) drawTimeline(bottom float64) float64 {
	const height, labelWidth = ui.RowHeight + 4, 132
	l := &d.tools.timeline
	box := ui.Box(ui.Padding, bottom-height, d.size.X-2*ui.Padding, height)
	if l.track = (geom.Rect{}); !l.on || box.Size().X < 2*labelWidth {
		return bottom
	}
	d.panel(box)
	l.track = ui.Box(box.Min.X+labelWidth, box.Min.Y, box.Size().X-labelWidth-ui.Padding, height)
	first, now, last, _ := l.Span()
	x := func(state int) float64 {
		return l.track.Max.X - l.track.Size().X*float64(last-state)/float64(max(last-first, timelineFrames))
	}
	middle := box.Center().Y
	d.ui.Fill(ui.Box(l.track.Min.X, middle-3, l.track.Size().X, 6), ui.Well)
	d.ui.Fill(ui.Box(x(first), middle-3, x(last)-x(first), 6), ui.Faint)
	d.ui.Fill(ui.Box(x(first), middle-3, x(now)-x(first), 6), ui.Accent)
	d.ui.Fill(ui.Box(x(now)-3, middle-8, 6, 16), ui.Text)
	d.legend = row{ui: d.ui, x: box.Min.X + ui.Padding, y: middle, end: l.track.Min.X}
	if now == last {
		d.legend.word("Drag to go back", ui.Dim)
	} else {
		d.figure(&d.legend, float64(last-now), "frames back", ui.Warning)
	}
	return box.Min.Y - ui.Padding/2
}
