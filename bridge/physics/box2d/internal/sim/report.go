package sim

import "github.com/tandem2d/tandem/bridge/physics/driver"

// Report appends what has changed since the last one, but for the joints.
func (w *World) Report(out *driver.Results) {
	w.batch++ // what was done to bodies since the last batch is no part of the next
	w.touches.report(out)
	out.Waypoints, w.impacts.waypoints = append(out.Waypoints, w.impacts.waypoints...), w.impacts.waypoints[:0]
	for _, m := range w.Awake.stopped {
		w.Keep(m.item)
	}
	bodies := &w.Awake.bodies
	for b := w.Awake.stopped.pop(); b != nil; b = w.Awake.stopped.pop() {
		bodies.add(uint64(b.Reported.ID), b, &b.listed) // for the order, until the next step drops it
	}
	bodies.merge()
	for _, m := range bodies.members { // still with those that have just fallen asleep
		m.item.report(out)
	}
	for _, m := range w.Awake.woken {
		m.item.report(out)
	}
}

func (b *Body) report(out *driver.Results) {
	if now := b.State(); now != b.Reported {
		b.Reported = now
		out.Bodies = append(out.Bodies, now)
	}
}
