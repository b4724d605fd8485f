package plumbing

import "time"

// Queries sums up physics queries.
type Queries struct {
	Count, Candidates int
	Time              time.Duration
}

// Add adds more.
func (q *Queries) Add(more Queries) {
	q.Count, q.Candidates, q.Time = q.Count+more.Count, q.Candidates+more.Candidates, q.Time+more.Time
}

// Cut takes a share out of q, and returns it.
func (q *Queries) Cut(part, whole time.Duration) Queries {
	cut := *q
	if part < whole {
		share := float64(part) / float64(whole)
		cut = Queries{int(share * float64(q.Count)), int(share * float64(q.Candidates)), time.Duration(share * float64(q.Time))}
	}
	*q = Queries{q.Count - cut.Count, q.Candidates - cut.Candidates, q.Time - cut.Time}
	return cut
}

// QueryTally counts every query, and estimates their time: reading the clock twice would
// add a third to a short ray. It times the first few, all slow ones and a sample of the rest.
// Its users must take turns.
type QueryTally struct {
	sum     Queries
	begun   int    // calls, apart from batches
	covered int    // of those, the ones that a timed call has stood for
	ended   int    // of those, the ones whose time is in singles
	next    int    // the call to time next
	random  uint32 // varies the gaps, which might else keep step with a pattern in the calls
	singles time.Duration
}

const (
	alwaysTimed = 4
	timedEvery  = 10 * time.Microsecond // of queries, on average
	maxMeanGap  = 64
)

// Begin counts a call that makes so many queries. It returns how many calls its time
// is to stand for, or 0 if it need not be timed.
func (t *QueryTally) Begin(queries int) (weight int) {
	if t.sum.Count += queries; queries != 1 {
		return 1
	}
	if t.begun++; t.begun < t.next {
		return 0
	}
	weight, t.covered, t.next = t.begun-t.covered, t.begun, t.begun+1
	if t.ended >= alwaysTimed {
		gap := min(timedEvery*time.Duration(t.ended)/max(t.singles, 1), maxMeanGap)
		t.random = t.random*1664525 + 1013904223
		t.next += int(t.random>>16) % max(2*int(gap), 1)
	}
	return weight
}

// End completes a call, with the weight that Begin gave it.
func (t *QueryTally) End(queries, candidates, weight int, took time.Duration) {
	if t.sum.Candidates += candidates; queries != 1 {
		t.sum.Time += took
	} else {
		t.ended, t.singles = t.ended+weight, t.singles+took*time.Duration(weight)
	}
}

// Take returns the sums, and starts afresh.
func (t *QueryTally) Take() Queries {
	sum := t.sum
	if t.ended > 0 { // the calls after the last timed one count as average
		sum.Time += t.singles + t.singles/time.Duration(t.ended)*time.Duration(t.begun-t.ended)
	}
	*t = QueryTally{random: t.random}
	return sum
}
