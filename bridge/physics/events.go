package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/internal/seam"
)

// eventState is what the bridge needs to turn changes into events. Edits, results
// and sensors only put links in doubt; the events follow from judging those, so
// what was undone in the meantime raises none.
type eventState struct {
	*ledgers
	sensors sensorState
	post    post

	stepped bool // a step's results are waiting
	edited  bool // an edit has put links in doubt since they were last judged

	contactNews, overlapNews []verdict
}

// verdict is a link that has something to announce.
type verdict struct {
	key      pairKey
	id       linkID
	pair     contact.Pair // with the bodies that the colliders have now
	touching bool
	wasOpen  bool
}

func (b *Bridge) attachEvents() {
	held := ecs.WriteResource[ledgersOfWorld](b.world)
	if held.ledgers == nil {
		held.ledgers = &ledgers{world: b.world}
	}
	b.events = eventState{ledgers: held.ledgers, post: postOf(b.world)}
	b.forgetContacts()
	b.events.overlaps.forgetPieces()
}

// Events is the last pass of a step. It works out which colliders have met and
// parted, sensors included, and sends the events of package [contact].
func (b pipeline) Events() seam.Counts {
	e := &b.events
	if !e.stepped {
		return seam.Counts{}
	}
	e.stepped, e.edited = false, false
	visited := b.bookStep() + b.sense()
	visited += len(e.contacts.doubtful) + len(e.overlaps.doubtful)
	e.contactNews = judge(e.contactNews, &e.contacts, b.judgeContact)
	e.overlapNews = judge(e.overlapNews, &e.overlaps, b.judgeOverlap)

	e.post.start()
	e.announce(ends)
	e.announce(begins)
	e.announce(briefEnds)
	e.contacts.endStep()
	e.overlaps.endStep()
	e.post.counts.Visited = visited
	return e.post.counts
}

// endWhilePaused ends the links that edits have made impossible. All else waits for
// a step, so that dragging things about in an editor sets nothing off.
func (b *Bridge) endWhilePaused() {
	e := &b.events
	if !e.edited {
		return
	}
	e.edited = false
	e.contactNews = judge(e.contactNews, &e.contacts, func(l *link) (contact.Pair, bool) {
		_, possible := b.canCollide(l)
		return l.Pair, l.open && possible
	})
	e.overlapNews = judge(e.overlapNews, &e.overlaps, func(l *link) (contact.Pair, bool) {
		_, possible := b.canOverlap(l)
		return l.Pair, l.open && possible
	})
	e.post.start()
	e.announce(ends)
}

// judge refills news with the doubtful links that have changed, oldest pair first.
// Test returns a link's pair as it is now, or zero if the two cannot meet, and
// whether they touch.
func judge(news []verdict, g *ledger, test func(*link) (contact.Pair, bool)) []verdict {
	news = news[:0]
	for _, id := range g.doubtful {
		l := &g.rows[id]
		pair, touching := test(l)
		brief := l.met && !l.open && pair != contact.Pair{}
		if touching != l.open || brief || touching && pair != l.Pair {
			news = append(news, verdict{keyOf(l.Collider, l.Other), id, pair, touching, l.open})
		}
	}
	slices.SortFunc(news, func(x, y verdict) int {
		return cmp.Or(cmp.Compare(x.key.older, y.key.older), cmp.Compare(x.key.younger, y.key.younger))
	})
	return news
}

// stage is one of the groups that a step's events come in.
type stage uint8

const (
	ends stage = iota
	begins
	briefEnds
)

func (e *eventState) announce(now stage) {
	e.post.carryOut(now, &e.contacts, e.contactNews, contact.KindBegin, contact.KindEnd)
	e.post.carryOut(now, &e.overlaps, e.overlapNews, contact.KindEnter, contact.KindExit)
}

// carryOut does what the verdicts call for in one stage.
func (p *post) carryOut(now stage, g *ledger, news []verdict, begin, end contact.Kind) {
	for i := range news {
		v := &news[i]
		l := &g.rows[v.id]
		handedOver := v.wasOpen && v.touching
		switch {
		case now == ends && handedOver:
			p.tellBodies(end, l, v.pair)
		case now == begins && handedOver:
			before := l.Pair
			g.file(v.id, v.pair)
			p.tellBodies(begin, l, before)
		case now == begins && !v.wasOpen:
			g.file(v.id, v.pair)
			l.open = true
			p.tellAll(begin, l)
		case now == ends && v.wasOpen, now == briefEnds && !v.wasOpen && !v.touching:
			l.open = false
			p.tellAll(end, l)
		}
	}
}
