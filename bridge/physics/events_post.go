package physics

import (
	"unsafe"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/internal/seam"
)

// post sends contact events, and counts them.
type post struct {
	batch  outlet[contact.Event]
	begins outlet[contact.Begin]
	ends   outlet[contact.End]
	enters outlet[contact.Enter]
	exits  outlet[contact.Exit]
	counts seam.Counts
}

// outlet sends one type of event, unless nobody listens.
type outlet[T any] struct {
	sender ecs.Sender[T]
	heard  bool
}

func postOf(w *ecs.World) (p post) {
	p.batch.sender = ecs.SenderOf[contact.Event](w)
	p.begins.sender, p.ends.sender = ecs.SenderOf[contact.Begin](w), ecs.SenderOf[contact.End](w)
	p.enters.sender, p.exits.sender = ecs.SenderOf[contact.Enter](w), ecs.SenderOf[contact.Exit](w)
	return p
}

// start begins a pass, in which nobody can start or stop listening.
func (p *post) start() {
	p.counts = seam.Counts{}
	p.batch.listen()
	p.begins.listen()
	p.ends.listen()
	p.enters.listen()
	p.exits.listen()
}

func (o *outlet[T]) listen() { o.heard = o.sender.HasListeners() }

func (o *outlet[T]) send(counts *seam.Counts, to ecs.Entity, event T) {
	if o.heard {
		o.sender.SendTo(to, event)
		counts.Sent++
		counts.Bytes += int(unsafe.Sizeof(event))
	}
}

// tellAll broadcasts a link's event, and addresses it to every entity that it names.
func (p *post) tellAll(kind contact.Kind, l *link) {
	if p.batch.heard {
		event := contact.Event{Kind: kind, Pair: l.Pair}
		if kind == contact.KindBegin {
			event.Impact = l.impact
		}
		p.batch.send(&p.counts, ecs.Entity{}, event)
	}
	if p.begins.heard || p.ends.heard || p.enters.heard || p.exits.heard {
		for slot := range nodeID(nodesPerLink) {
			p.tell(kind, l, slot)
		}
	}
}

// tellBodies addresses a link's event to its bodies that differ from those in except.
func (p *post) tellBodies(kind contact.Kind, l *link, except contact.Pair) {
	if l.Body != except.Body {
		p.tell(kind, l, bodySlot)
	}
	if l.OtherBody != except.OtherBody {
		p.tell(kind, l, otherBodySlot)
	}
}

func (p *post) tell(kind contact.Kind, l *link, slot nodeID) {
	to, pair, impact := l.named(slot), l.Pair, l.impact
	if to.IsZero() {
		return
	}
	if slot >= otherSlot {
		pair, impact.Normal = pair.Flip(), impact.Normal.Neg()
	}
	switch kind {
	case contact.KindBegin:
		p.begins.send(&p.counts, to, contact.Begin{Pair: pair, Impact: impact})
	case contact.KindEnd:
		p.ends.send(&p.counts, to, contact.End{Pair: pair})
	case contact.KindEnter:
		p.enters.send(&p.counts, to, contact.Enter{Pair: pair})
	case contact.KindExit:
		p.exits.send(&p.counts, to, contact.Exit{Pair: pair})
	}
}
