package ecs

import "slices"

// savedEntity is all of an entity but its components. It is zero for a free index.
type savedEntity struct {
	record
	link      link
	flags     []flag
	tags      []string
	addresses []addressee
}

// markMetadata notes that the links, tags or active flag at an index may be changing.
func (w *World) markMetadata(index uint32) {
	w.changed.Mark(index)
	w.hashing.touch(index)
}

func (w *World) markEntities(entities []Entity) {
	for i := 0; w.changed != nil && i < len(entities); i++ {
		w.changed.Mark(entities[i].index)
	}
}

func (p *past) saveEntity(index uint32, s *savedEntity) {
	w := p.world
	clear(s.addresses)
	s.record, s.link, s.flags = w.records.Get(index), w.hierarchy.at(index), s.flags[:0]
	s.tags, s.addresses = append(s.tags[:0], w.tags.ofEntity[index]...), append(s.addresses[:0], w.events.ofEntity[index]...)
	if s.serial == 0 {
		return
	}
	t := w.tables[s.table]
	for f := range flag(len(t.flags)) {
		if t.hasFlag(f, int(s.row)) {
			s.flags = append(s.flags, f)
		}
	}
}

// flagsOf returns a saved entity's flags, some twice, in scratch memory. A tag may have been given its flag since.
func (p *past) flagsOf(s *savedEntity) []flag {
	flags := p.rows.flags[:0]
	flags = append(flags, s.flags...)
	for _, tag := range s.tags {
		if f := p.world.tags.flags[tag]; f != noFlag {
			flags = append(flags, f)
		}
	}
	p.rows.flags = flags
	return flags
}

// restoreMetadata restores all that an index has beside its row, and the flags of an entity that survives.
func (p *past) restoreMetadata(index uint32) {
	w, h := p.world, &p.world.hierarchy
	now, then := w.records.Get(index), w.changed.Saved(index)
	e, survives := Entity{then.serial, index, w.id}, now.serial == then.serial
	switch w.hashing.touch(index); {
	case survives && now.serial == 0:
		return
	case survives:
		p.restoreFlags(w.tables[now.table], int(now.row), then)
		if c := h.hasParent.columnIn(now.table); c != nil && !p.keepsParent(index) {
			c.touch(int(now.row))
		}
	default:
		w.tags.forget(Entity{now.serial, index, w.id})
	}
	if h.at(index) != then.link {
		*h.links.Make(index) = then.link
		h.parented.Put(int(index), then.link.parent != 0)
	}
	w.tags.restore(e, then.tags)
	w.events.restoreAddresses(index, then.addresses, survives)
}

func (p *past) keepsParent(index uint32) bool {
	w := p.world
	parent := w.hierarchy.at(index).parent
	return parent == w.changed.Saved(index).link.parent && w.records.Get(parent).serial == w.changed.Saved(parent).serial
}

func (p *past) restoreFlags(t *table, row int, then *savedEntity) {
	flags := p.flagsOf(then)
	put := func(f flag, on bool) {
		if !t.toggle(f, row, on) {
			return
		}
		for i := range t.columns {
			if c := &t.columns[i]; c.typ.disabled == f {
				c.touch(row)
			}
		}
	}
	for f := range flag(len(t.flags)) {
		if !slices.Contains(flags, f) {
			put(f, false)
		}
	}
	for _, f := range flags {
		put(f, true)
	}
}

func (index *tagIndex) restore(e Entity, tags []string) {
	now := index.ofEntity[e.index]
	if slices.Equal(now, tags) {
		return
	}
	for _, tag := range now {
		if !slices.Contains(tags, tag) {
			index.dropMember(tag, e)
		}
	}
	for _, tag := range tags {
		index.addMember(tag, e)
	}
	index.ofEntity[e.index] = append(now[:0], tags...)
}

// restoreAddresses follows the undoing of subscriptions. An entity that survives has lost
// no address, and keeps those that it has gained if they hold wiring.
func (bus *eventBus) restoreAddresses(index uint32, saved []addressee, survives bool) {
	all := bus.ofEntity[index]
	for _, a := range all {
		a.unlist()
	}
	if !survives {
		all = append(all[:0], saved...)
	}
	if all = slices.DeleteFunc(all, func(a addressee) bool { return !a.Used() }); len(all) == 0 {
		delete(bus.ofEntity, index)
		return
	}
	for _, a := range all {
		a.list()
	}
	bus.ofEntity[index] = all
}
