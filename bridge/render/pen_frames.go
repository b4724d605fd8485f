package render

// SkipPicture drops what pens drew for a picture that was never made.
func (b pipeline) SkipPicture() { b.canvas.pens.next.reset() }

// RepeatPicture has the next picture show what pens drew for the last, unless they have drawn since.
func (b pipeline) RepeatPicture() {
	if d := b.canvas.pens.drawing; len(d.next.strokes) == 0 {
		d.next, d.shown = d.shown, d.next
	}
}
