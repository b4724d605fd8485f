package render

import (
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
)

// pictureState is what a simulation reads of the latest picture. Like input it comes from
// outside, so a frame that is repeated must be given the one that it had.
type pictureState struct {
	size  geom.Vec2
	views []View
}

// pictureHistory keeps the state of each frame in a history, and sets the present one aside during a repeat.
type pictureHistory struct {
	bySlot  []pictureState
	present pictureState
}

// NotePicture keeps the picture's size and views for the frame in a slot of the history.
func (b pipeline) NotePicture(slot int) {
	b.pictureHistory.bySlot = storage.Lengthened(b.pictureHistory.bySlot, slot+1)
	kept := &b.pictureHistory.bySlot[slot]
	kept.size, kept.views = b.pens.size, append(kept.views[:0], b.cameras.views.list...)
}

// BeginRepeat brings the size and views of a slot back until EndRepeat, and has pens draw nothing.
func (b pipeline) BeginRepeat(slot int) {
	b.pictureHistory.bySlot = storage.Lengthened(b.pictureHistory.bySlot, slot+1)
	b.pictureHistory.present, b.pens.repeating = b.swapPictureState(b.pictureHistory.bySlot[slot]), true
}

// EndRepeat undoes any BeginRepeat.
func (b pipeline) EndRepeat() {
	if b.pens.repeating {
		b.swapPictureState(b.pictureHistory.present)
		b.pens.repeating = false
	}
}

func (b *Bridge) swapPictureState(next pictureState) (last pictureState) {
	views := b.cameras.views
	last = pictureState{b.pens.size, views.list}
	b.pens.size, views.list = next.size, next.views
	return last
}
