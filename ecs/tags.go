package ecs

import (
	"iter"
	"slices"
)

// tagIndex keeps tags beside the tables, so that any number of them can exist
// without splitting archetypes. Only a tag that some query asks for gets a flag.
type tagIndex struct {
	ofEntity map[uint32][]string
	members  map[string]map[Entity]struct{}
	flags    map[string]flag
}

// AddTag gives e the tag, and reports whether it was new. It acts at once and moves no data.
func (w *World) AddTag(e Entity, tag string) bool {
	r := w.changeable(e)
	if r == nil || w.HasTag(e, tag) {
		return false
	}
	w.markMetadata(e.index)
	w.tags.addMember(tag, e)
	w.tags.ofEntity[e.index] = append(w.tags.ofEntity[e.index], tag)
	w.flagTag(r, tag, true)
	return true
}

// RemoveTag takes the tag from e, and reports whether it was there.
func (w *World) RemoveTag(e Entity, tag string) bool {
	r := w.changeable(e)
	if r == nil || !w.HasTag(e, tag) {
		return false
	}
	w.markMetadata(e.index)
	w.tags.dropMember(tag, e)
	w.tags.ofEntity[e.index] = slices.DeleteFunc(w.tags.ofEntity[e.index], func(other string) bool { return other == tag })
	w.flagTag(r, tag, false)
	return true
}

// ClearTags takes every tag from e, and reports whether e is alive.
func (w *World) ClearTags(e Entity) bool {
	r := w.changeable(e)
	if r == nil {
		return false
	}
	for _, tag := range w.tags.ofEntity[e.index] {
		w.flagTag(r, tag, false)
	}
	w.markMetadata(e.index)
	w.tags.forget(e)
	return true
}

// Tags returns a copy of e's tags, in the order in which they were added.
func (v View) Tags(e Entity) []string {
	if v.w.readable(e) == nil {
		return nil
	}
	return slices.Clone(v.w.tags.ofEntity[e.index])
}

// HasTag reports whether e has the tag.
func (v View) HasTag(e Entity, tag string) bool {
	_, has := v.w.tags.members[tag][e]
	return has && v.w.readable(e) != nil
}

// HasAllTags reports whether e has every one of the tags.
func (v View) HasAllTags(e Entity, tags ...string) bool {
	return !slices.ContainsFunc(tags, func(tag string) bool { return !v.HasTag(e, tag) })
}

// HasAnyTag reports whether e has at least one of the tags.
func (v View) HasAnyTag(e Entity, tags ...string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return v.HasTag(e, tag) })
}

// FindTagged returns every entity with the tag, active or not, oldest first.
// To visit them every frame, use [Query.WithTag].
func (v View) FindTagged(tag string) []Entity {
	var found []Entity
	for e := range v.w.tags.members[tag] {
		if v.Alive(e) {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, Entity.Compare)
	return found
}

// TaggedDescendants yields the entities below e that have the tag, depth first.
func (v View) TaggedDescendants(e Entity, tag string) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for descendant := range v.Descendants(e) {
			if v.HasTag(descendant, tag) && !yield(descendant) {
				return
			}
		}
	}
}

func (w *World) flagTag(r *record, tag string, on bool) {
	if f := w.tags.flags[tag]; f != noFlag {
		w.tables[r.table].toggle(f, int(r.row), on)
	}
}

// tagFlag returns the flag that mirrors a tag, starting one if there is none.
func (w *World) tagFlag(tag string) flag {
	if w.tags.flags[tag] == noFlag {
		if w.tags.flags == nil {
			w.tags.flags = map[string]flag{}
		}
		w.tags.flags[tag] = w.newFlag()
		for e := range w.tags.members[tag] {
			w.flagTag(w.records.At(e.index), tag, true)
		}
	}
	return w.tags.flags[tag]
}

func (index *tagIndex) addMember(tag string, e Entity) {
	if index.ofEntity == nil {
		index.ofEntity, index.members = map[uint32][]string{}, map[string]map[Entity]struct{}{}
	}
	if index.members[tag] == nil {
		index.members[tag] = map[Entity]struct{}{}
	}
	index.members[tag][e] = struct{}{}
}

func (index *tagIndex) dropMember(tag string, e Entity) {
	delete(index.members[tag], e)
	if len(index.members[tag]) == 0 {
		delete(index.members, tag)
	}
}

func (index *tagIndex) forget(e Entity) {
	for _, tag := range index.ofEntity[e.index] {
		index.dropMember(tag, e)
	}
	delete(index.ofEntity, e.index)
}
