package devtools

import "github.com/tandem2d/tandem/ecs"

// lane lists the entities that last crossed the seam one way. It keeps them until
// more come or a step is taken, so they can be studied while paused and do not
// flicker in slow motion.
type lane struct {
	entities []ecs.Entity
	has      map[ecs.Entity]bool
	// stale says that the entities are from an earlier frame.
	stale bool
}

// add has the form of an iterator's yield.
func (l *lane) add(e ecs.Entity) bool {
	if l.stale {
		l.empty()
	}
	if !l.has[e] {
		l.has[e], l.entities = true, append(l.entities, e)
	}
	return true
}

func (l *lane) empty() {
	clear(l.has)
	l.entities, l.stale = l.entities[:0], false
}

// traffic is what crossed the seam, in each of its directions.
type traffic struct {
	pushed, writtenBack, uploaded lane
	steps                         uint64
}

func newTraffic() *traffic {
	t := &traffic{}
	for _, l := range t.lanes() {
		l.has = map[ecs.Entity]bool{}
	}
	return t
}

func (t *traffic) lanes() [3]*lane { return [...]*lane{&t.pushed, &t.writtenBack, &t.uploaded} }

// settle ends a frame, given the steps taken so far.
func (t *traffic) settle(steps uint64) {
	for _, l := range t.lanes() {
		if l.stale && steps != t.steps {
			l.empty()
		}
		l.stale = true
	}
	t.steps = steps
}
