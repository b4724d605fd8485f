package script

import "slices"

// roster is a class's running instances, so that a pass costs nothing for the others.
// Only tidy changes the list, so hooks may spawn, destroy and switch while a pass goes through it.
type roster struct {
	listed  []*instance // oldest entity first
	joined  []*instance // since the last tidy
	stopped int         // how many of both no longer run
}

// place is what a roster knows of an instance.
type place uint8

const (
	unlisted place = iota
	listedRunning
	listedStopped
)

// follow is called whenever an instance may have started or stopped running.
func (r *roster) follow(in *instance) {
	switch running := in.running(); {
	case running && in.place == unlisted:
		in.place, r.joined = listedRunning, append(r.joined, in)
	case running && in.place == listedStopped:
		in.place = listedRunning
		r.stopped--
	case !running && in.place == listedRunning:
		in.place = listedStopped
		r.stopped++
	}
}

// tidy lists those that have joined, and drops those that have stopped once they are many.
func (r *roster) tidy() {
	slices.SortFunc(r.joined, olderFirst)
	end := len(r.listed)
	r.listed = append(r.listed, r.joined...)
	for i, in := range slices.Backward(r.joined) {
		at := end
		if end > 0 && olderFirst(in, r.listed[end-1]) < 0 {
			at, _ = slices.BinarySearchFunc(r.listed[:end], in, olderFirst)
		}
		copy(r.listed[at+i+1:], r.listed[at:end])
		r.listed[at+i], end = in, at
	}
	r.joined = slices.Delete(r.joined, 0, len(r.joined))

	if 8*r.stopped > len(r.listed) {
		r.listed, r.stopped = slices.DeleteFunc(r.listed, func(in *instance) bool {
			if in.place == listedStopped {
				in.place = unlisted
			}
			return in.place == unlisted
		}), 0
	}
}

func olderFirst(a, b *instance) int { return a.entity.Compare(b.entity) }

// byAge is a heap with the oldest entity's instance on top.
type byAge []*instance

func (h byAge) Len() int           { return len(h) }
func (h byAge) Less(i, j int) bool { return olderFirst(h[i], h[j]) < 0 }
func (h byAge) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byAge) Push(in any)       { *h = append(*h, in.(*instance)) }

func (h *byAge) Pop() any {
	last := len(*h) - 1
	in := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return in
}
