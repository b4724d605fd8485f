package plumbing_test

import (
	"testing"
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

func TestQueriesAreTimedRarelyUnlessSlowAndStillAddUp(t *testing.T) {
	const calls, frames = 2000, 100
	for name, c := range map[string]struct {
		took      func(call int) time.Duration
		mostTimed int
	}{
		"all short":         {func(int) time.Duration { return 150 }, calls / 40},
		"all slow":          {func(int) time.Duration { return 20 * time.Microsecond }, calls},
		"every eighth slow": {func(i int) time.Duration { return time.Duration(150 + i%8/7*3000) }, calls / 10},
		"the first catches up with edits": {func(i int) time.Duration {
			return 150 + time.Millisecond*time.Duration(1-min(i, 1))
		}, calls / 2},
	} {
		var tally plumbing.QueryTally
		var sum plumbing.Queries
		timed, truth := 0, time.Duration(0)
		for range frames {
			for i := range calls {
				weight := tally.Begin(1)
				tally.End(1, 3, weight, c.took(i))
				timed, truth = timed+min(weight, 1), truth+c.took(i)
			}
			sum.Add(tally.Take())
		}
		if sum.Count != calls*frames || sum.Candidates != 3*sum.Count || (sum.Time-truth).Abs() > truth/20 || timed > c.mostTimed*frames {
			t.Errorf("%s: %+v from timing %d calls a frame, want %v", name, sum, timed/frames, truth)
		}
	}
}
