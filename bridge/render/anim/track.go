package anim

import (
	"math"
	"slices"
)

// slack, in seconds, lets six steps of 1/60 make up a frame of 0.1, as their rounded sum does not.
const slack = 1e-9

// track is a clip laid out in the order played. It never changes.
type track struct {
	texture string
	frames  []Frame
	events  [][]string // by frame
	length  float64
	once    bool
}

func newTrack(texture string, clip *Clip) *track {
	t := &track{texture: texture, frames: slices.Clone(clip.Frames), events: make([][]string, len(clip.Frames)), once: clip.Mode == Once}
	for _, name := range sortedKeys(clip.Events) {
		for _, i := range clip.Events[name] {
			t.events[i] = append(t.events[i], name)
		}
	}
	for i := len(clip.Frames) - 2; clip.Mode == PingPong && i > 0; i-- {
		t.frames, t.events = append(t.frames, t.frames[i]), append(t.events, t.events[i])
	}
	for _, f := range t.frames {
		t.length += f.Duration
	}
	return t
}

// placed returns a as its next step will find it: at the start of a new clip, and within the track.
func (t *track) placed(a Animator) Animator {
	last := len(t.frames) - 1
	if a.Started && a.Current != a.Clip {
		a.Restart()
	}
	if !a.Started && a.Speed < 0 && a.Frame == 0 && a.Time == 0 {
		a.Frame, a.Time = last, t.frames[last].Duration
	}
	if a.Frame = min(a.Frame, last); a.Time > t.length { // another sheet's clip may have been longer
		if t.once {
			a.Time = t.length
		} else {
			a.Time = math.Mod(a.Time, t.length)
		}
	}
	return a
}

// moves reports whether a step would change a.
func (t *track) moves(a *Animator) bool {
	return !a.Started || a.Speed != 0 && (!a.Finished || !t.atEnd(a))
}

// atEnd reports whether a has nowhere to go in the direction of its speed.
func (t *track) atEnd(a *Animator) bool {
	if last := len(t.frames) - 1; a.Speed > 0 {
		return t.once && a.Frame == last && a.Time >= t.frames[last].Duration-slack
	}
	return t.once && a.Frame == 0 && a.Time <= slack
}

// advance moves a on frame by frame, so that a long step misses no event. It reports whether it left a frame.
func (t *track) advance(a *Animator, seconds float64, out *outbox) (left bool) {
	if *a = t.placed(*a); !a.Started {
		a.Started, a.Current = true, a.Clip
		out.entered(a.Clip, t.events[a.Frame])
	}
	if a.Speed == 0 {
		return false
	}
	a.Time, a.Finished = a.Time+seconds*a.Speed, false
	for count := len(t.frames); ; out.entered(a.Clip, t.events[a.Frame]) {
		var looped bool
		switch duration := t.frames[a.Frame].Duration; {
		case t.atEnd(a):
			a.Time, a.Finished = min(max(a.Time, 0), duration), true
			out.add(finished, a.Clip, "")
			return left
		case a.Speed > 0 && a.Time >= duration-slack:
			a.Frame, a.Time, looped = (a.Frame+1)%count, a.Time-duration, a.Frame == count-1
		case a.Speed < 0 && a.Time <= slack:
			a.Frame, looped = (a.Frame+count-1)%count, a.Frame == 0
			a.Time += t.frames[a.Frame].Duration
		default:
			a.Time = max(a.Time, 0)
			return left
		}
		if left = true; looped {
			out.add(startedOver, a.Clip, "")
		}
	}
}
