package physics

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// linksPerJoint counts the entities that a joint depends on: the two that it names,
// and the owners of their bodies.
const linksPerJoint = 4

// jointLinks finds the joints that depend on an entity. They are kept in a doubly
// linked list for each entity index, so one leaves a crowded anchor in constant time.
type jointLinks struct {
	heads []int32     // by entity index
	links []jointLink // linksPerJoint for each joint id, so that 0 is never in use
}

type jointLink struct {
	entity     ecs.Entity
	prev, next int32
}

// set replaces the entities that a joint depends on. Zero ones are skipped.
func (l *jointLinks) set(id driver.JointID, entities [linksPerJoint]ecs.Entity) {
	first := int32(id) * linksPerJoint
	l.links = lengthened(l.links, int(first)+linksPerJoint)
	for i, e := range entities {
		if at := first + int32(i); l.links[at].entity != e {
			l.unlink(at)
			l.link(at, e)
		}
	}
}

func (l *jointLinks) link(at int32, e ecs.Entity) {
	if e.IsZero() {
		return
	}
	l.heads = lengthened(l.heads, e.Index()+1)
	next := l.heads[e.Index()]
	l.links[at], l.heads[e.Index()] = jointLink{entity: e, next: next}, at
	if next != 0 {
		l.links[next].prev = at
	}
}

func (l *jointLinks) unlink(at int32) {
	link := l.links[at]
	if link.entity.IsZero() {
		return
	}
	if link.prev == 0 {
		l.heads[link.entity.Index()] = link.next
	} else {
		l.links[link.prev].next = link.next
	}
	if link.next != 0 {
		l.links[link.next].prev = link.prev
	}
	l.links[at] = jointLink{}
}

// on yields the joints that depend on e, some of them more than once.
func (l *jointLinks) on(e ecs.Entity) iter.Seq[driver.JointID] {
	return func(yield func(driver.JointID) bool) {
		if e.Index() >= len(l.heads) {
			return
		}
		for at := l.heads[e.Index()]; at != 0; at = l.links[at].next {
			if l.links[at].entity == e && !yield(driver.JointID(at/linksPerJoint)) {
				return
			}
		}
	}
}

// joins reports whether a joint depends on e.
func (l *jointLinks) joins(e ecs.Entity) bool {
	for range l.on(e) {
		return true
	}
	return false
}
