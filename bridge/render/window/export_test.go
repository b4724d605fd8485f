package window

// PollPads is the part of a frame that reads the pads.
func (w *Window) PollPads() { w.pads.poll(w.surface, &w.input) }
