package render

import "github.com/tandem2d/tandem/ecs/geom"

// outlook is what a simulation reads of the latest picture. Like input it comes from
// outside, so a frame that is repeated must be given the one that it had.
type outlook struct {
	size  geom.Vec2
	views []View
}

// outlooks keeps those of the frames in a history, and sets the present one aside during a repeat.
type outlooks struct {
	bySlot  []outlook
	present outlook
}

// NotePicture keeps the picture's size and views for the frame in a slot of the history.
func (b pipeline) NotePicture(slot int) {
	b.outlooks.bySlot = lengthened(b.outlooks.bySlot, slot+1)
	kept := &b.outlooks.bySlot[slot]
	kept.size, kept.views = b.pens.size, append(kept.views[:0], b.cameras.views.list...)
}

// BeginRepeat brings those of a slot back until EndRepeat, and has pens draw nothing.
func (b pipeline) BeginRepeat(slot int) {
	b.outlooks.bySlot = lengthened(b.outlooks.bySlot, slot+1)
	b.outlooks.present, b.pens.repeating = b.swapOutlook(b.outlooks.bySlot[slot]), true
}

// EndRepeat undoes any BeginRepeat.
func (b pipeline) EndRepeat() {
	if b.pens.repeating {
		b.swapOutlook(b.outlooks.present)
		b.pens.repeating = false
	}
}

func (b *Bridge) swapOutlook(next outlook) (last outlook) {
	views := b.cameras.views
	last = outlook{b.pens.size, views.list}
	b.pens.size, views.list = next.size, next.views
	return last
}
