package window

import (
	"time"

	"github.com/tandem2d/tandem/internal/finetime"
)

const (
	// assumedRefreshRate stands in for a display that does not report its own.
	assumedRefreshRate = 60
	// recheckAfter is how long the display's refresh rate is trusted. No event tells of a change.
	recheckAfter = time.Second / 2
)

// limiter bounds the frame rate. Vertical sync cannot: drivers ignore it for a
// covered window, on a virtual display, or because the user said so.
type limiter struct {
	period time.Duration // 0 for no limit
	due    time.Time     // when the next frame may start

	display surface // nil unless it follows that
	checked time.Time
}

func newLimiter(cfg Config, display surface, now time.Time) limiter {
	switch {
	case cfg.Unpaced:
		return limiter{}
	case cfg.MaxFPS > 0:
		return limiter{period: time.Second / time.Duration(cfg.MaxFPS)}
	}
	l := limiter{display: display}
	l.followDisplay(now)
	return l
}

func (l *limiter) followDisplay(now time.Time) {
	rate := l.display.refreshRate()
	if rate <= 1 { // Windows reports the hardware's default as 0 or 1
		rate = assumedRefreshRate
	}
	// A little faster than the display, so that where vertical sync works it
	// alone sets the pace, and the two do not beat against each other.
	l.period, l.checked = time.Second/time.Duration(rate)*95/100, now
}

// delay returns how long to wait after a frame that ran from start to end.
func (l *limiter) delay(start, end time.Time) time.Duration {
	// Counting from the last deadline makes up for sleeps that overshoot. After
	// a longer hold-up that would be a burst of frames, so start afresh.
	if start.Sub(l.due) >= l.period {
		l.due = start
	}
	// Asking is a round trip to the display server, so it waits until the limit holds a frame back.
	if l.display != nil && l.due.Add(l.period).After(end) && end.Sub(l.checked) >= recheckAfter {
		l.followDisplay(end)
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

func (wallClock) now() time.Time        { return finetime.Now() }
func (wallClock) sleep(d time.Duration) { time.Sleep(d) }
