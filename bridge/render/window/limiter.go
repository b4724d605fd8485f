package window

import (
	"cmp"
	"time"
)

// assumedRefreshRate stands in for a display that does not report its own.
const assumedRefreshRate = 60

// limiter bounds the frame rate. Vertical sync cannot: drivers ignore it for a
// covered window, on a virtual display, or because the user said so.
type limiter struct {
	period time.Duration // 0 for no limit
	due    time.Time     // when the next frame may start
}

func newLimiter(cfg Config, refreshRate int) limiter {
	switch {
	case cfg.Unpaced:
		return limiter{}
	case cfg.MaxFPS > 0:
		return limiter{period: time.Second / time.Duration(cfg.MaxFPS)}
	}
	// A little faster than the display, so that where vertical sync works it
	// alone sets the pace, and the two do not beat against each other.
	refresh := time.Second / time.Duration(cmp.Or(refreshRate, assumedRefreshRate))
	return limiter{period: refresh * 95 / 100}
}

// delay returns how long to wait after a frame that ran from start to end.
func (l *limiter) delay(start, end time.Time) time.Duration {
	// Counting from the last deadline makes up for sleeps that overshoot. After
	// a longer hold-up that would be a burst of frames, so start afresh.
	if start.Sub(l.due) >= l.period {
		l.due = start
	}
	l.due = l.due.Add(l.period)
	return max(l.due.Sub(end), 0)
}

// clock is the loop's source of time.
type clock interface {
	now() time.Time
	sleep(d time.Duration)
}

type wallClock struct{}

func (wallClock) now() time.Time        { return time.Now() }
func (wallClock) sleep(d time.Duration) { time.Sleep(d) }
