package sync

import (
	"errors"

	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// TimelineOf is for Tandem's own packages; not part of the API.
func TimelineOf(_ plumbing.Key, f *Frame) seam.Timeline { return timeline{f} }

type timeline struct{ *Frame }

func (t timeline) Keep(frames int) {
	if t.past == nil || t.past.forTimeline {
		if t.keepHistory(frames); frames > 0 {
			t.past.forTimeline = true
		}
	}
}

func (t timeline) Span() (first, now, last, bytes int) {
	if p := t.past; p != nil && p.newest >= 0 {
		return p.newest + 1 - p.frames.Len(), p.newest, p.furthest, p.saved.Bytes
	}
	return 0, 0, 0, 0
}

func (t timeline) SkipHalted(skip bool) {
	if t.past != nil {
		t.past.skipHalted = skip
	}
}

func (t timeline) Seek(state int) error {
	p := t.past
	p.skipHalted, p.scrubbed = false, false
	err := t.goBack(max(p.newest-state, 0))
	for p.newest < state {
		if p.next().edits {
			t.save()
		} else {
			err = errors.Join(err, t.simulateAlone(t.prepareRepeat()))
		}
	}
	p.scrubbed = true
	return err
}
