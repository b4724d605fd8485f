package sim

import (
	"cmp"
	"slices"
)

// set is a list in order of key, to which additions come in bulk. Its items know whether they are in it.
type set[T any] struct {
	// members have a nil item where one was dropped since the last merge.
	members, added []member[T]
	holes          bool
}

type member[T any] struct {
	key  uint64
	item *T
}

func (s *set[T]) add(key uint64, item *T, listed *bool) {
	if !*listed {
		*listed, s.added = true, append(s.added, member[T]{key, item})
	}
}

// drop takes out one of members or added.
func (s *set[T]) drop(m *member[T], listed *bool) { m.item, *listed, s.holes = nil, false, true }

func sortByKey[T any](list []member[T]) {
	slices.SortFunc(list, func(x, y member[T]) int { return cmp.Compare(x.key, y.key) })
}

// merge closes the holes and moves added into members.
func (s *set[T]) merge() {
	if s.holes {
		s.members, s.added, s.holes = compact(s.members), compact(s.added), false
	}
	sortByKey(s.added)
	old := len(s.members)
	s.members = append(s.members, s.added...)
	for fresh := len(s.added); fresh > 0; {
		if at := old + fresh - 1; old > 0 && s.members[old-1].key > s.added[fresh-1].key {
			s.members[at], old = s.members[old-1], old-1
		} else {
			s.members[at], fresh = s.added[fresh-1], fresh-1
		}
	}
	s.added = emptied(s.added)
}

// compact is slices.DeleteFunc without its call for each member.
func compact[T any](list []member[T]) []member[T] {
	kept := 0
	for _, m := range list {
		if list[kept] = m; m.item != nil {
			kept++
		}
	}
	clear(list[kept:])
	return list[:kept]
}

// bag is a list in no order, which an item can leave at once, since it knows where it is.
type bag[T any] []struct {
	item *T
	at   *listIndex
}

// listIndex is one more than an index in a bag or a heap, or zero.
type listIndex int32

func (b *bag[T]) add(item *T, at *listIndex) {
	if *at == 0 {
		*b = append(*b, bag[T]{{item, at}}...)
		*at = listIndex(len(*b))
	}
}

func (b *bag[T]) remove(at *listIndex) {
	if *at == 0 {
		return
	}
	list, last := *b, len(*b)-1
	list[*at-1] = list[last]
	*list[last].at = *at
	clear(list[last:])
	*b, *at = list[:last], 0
}

// put adds or removes an item.
func (b *bag[T]) put(item *T, at *listIndex, in bool) {
	if in {
		b.add(item, at)
	} else {
		b.remove(at)
	}
}

// pop removes and returns any item, or nil if there is none.
func (b *bag[T]) pop() *T {
	if len(*b) == 0 {
		return nil
	}
	last := (*b)[len(*b)-1]
	b.remove(last.at)
	return last.item
}

// emptied returns list with no elements, its memory kept and its pointers let go.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
