package profile

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// allocRate follows a row's allocations through the frames in which they are counted.
type allocRate struct {
	latest [3]plumbing.Allocs
	// usual stands for the frames until the next count. As the median of the latest, it ignores a burst.
	usual plumbing.Allocs
	// heavy says that usual has been worth a finding since the last Reset.
	heavy bool
}

func (a *allocRate) add(count plumbing.Allocs) {
	a.latest = [...]plumbing.Allocs{a.latest[1], a.latest[2], count}
	sorted := a.latest
	slices.SortFunc(sorted[:], func(x, y plumbing.Allocs) int { return cmp.Compare(x.Bytes, y.Bytes) })
	a.usual = sorted[1]
	a.heavy = a.heavy || isHeavy(a.usual)
}

func isHeavy(a plumbing.Allocs) bool { return a.Objects >= minAllocs || a.Bytes >= minAllocBytes }

// capAllocs scales the rows' estimates down if they add up to more than the frame's exact count.
func (r *Report) capAllocs() {
	var objects, bytes float64
	for _, p := range r.Passes {
		objects, bytes = objects+p.Allocs, bytes+p.AllocBytes
	}
	for i := range r.Passes {
		p := &r.Passes[i]
		if objects > r.Frame.Allocs {
			p.Allocs *= r.Frame.Allocs / objects
		}
		if bytes > r.Frame.AllocBytes {
			p.AllocBytes *= r.Frame.AllocBytes / bytes
		}
	}
}
