package profile

import (
	"io"
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// FeedOf is for Tandem's own packages; not part of the API.
func FeedOf(_ plumbing.Key, r *Recorder) plumbing.Feed[Kind] { return feed{r} }

// feed is the side of a recorder that a frame writes to.
type feed struct{ *Recorder }

func (r feed) Keep(frame io.Closer) { r.frame = frame }

func (r feed) Declare(kind Kind, name string) { r.row(rowKey{name, kind}).declared = true }

func (r feed) BeginFrame(start time.Time) { r.memory.beginFrame(start) }

func (r feed) Record(kind Kind, span plumbing.Span) {
	if r.tracer != nil {
		r.tracer.spans = append(r.tracer.spans, tracedSpan{kind, span})
	}
	if !span.Piece {
		r.charge(r.row(rowKey{span.Name, kind}), &span)
		r.busy.add(span.Start, span.Duration)
	}
}

// charge adds a span to a row, but for its queries. It returns the time that those added to the frame.
func (r feed) charge(row *row, span *plumbing.Span) (moved time.Duration) {
	own := work{time: span.Duration, Counts: Counts{span.Visited, span.Sent, span.Bytes}, allocs: span.Used.Allocs}
	if q := span.Used.Queries; q.Count > 0 {
		inQueries := min(scaled(q.Time, ratio(span.Duration, span.Duration+span.Helped)), span.Duration)
		moved = scaled(inQueries, 1-span.Overlap)
		own.time, own.queries, own.queryTime = span.Duration-inQueries, q.Count, moved
		r.row(queryKey).open.add(&work{time: moved, Counts: Counts{Visited: q.Candidates, Sent: q.Count}})
	}
	row.open.add(&own)
	row.uncounted = row.uncounted || !span.Used.Counted
	return moved
}

func (r feed) EndFrame(frame plumbing.Totals) {
	if r.tracer != nil {
		r.tracer.endFrame(&frame)
	}
	frame.Duration -= frame.Counting.Stopped // which is not the game's, and might pass for a hitch
	moment, covered, sampled := momentOf(&frame), r.busy.takeCovered(), r.Sampling()
	if r.untilCount -= frame.Duration; frame.Unclaimed.Counted {
		r.untilCount = countingRarity * (frame.Counting.Stopped + frame.Counting.Alone)
	}
	covered += r.charge(&r.other, &plumbing.Span{Duration: max(frame.Duration-covered, 0), Used: frame.Unclaimed})
	class := r.classify(frame.Duration)
	for _, row := range r.rows {
		switch row.kind {
		case Bridge:
			moment.Bridge += row.open.time
		case Backend:
			moment.Backend += row.open.time
		}
	}
	moment.User, moment.Other = max(covered-moment.Bridge-moment.Backend, 0), r.other.open.time
	for row := range r.allRows {
		row.endFrame(class, frame.Unclaimed.Counted)
	}
	r.keepIfSlow(&frame, class)
	for i := range r.periods {
		r.periods[i].add(&moment, &frame.Events, class, sampled)
	}
	r.history.add(moment)
	if r.periods[window].whole.count == windowFrames {
		r.closeWindow()
	}
}

func momentOf(t *plumbing.Totals) Moment {
	return Moment{
		Start: t.Start, Duration: t.Duration, Step: t.Step, Steps: t.Steps, DroppedSteps: t.DroppedSteps,
		DrawCalls: t.DrawCalls, GPUTime: t.GPUTime, Entities: t.Entities, Full: t.Full,
	}
}

func (r feed) Sampling() bool {
	frame := r.periods[run].whole.count
	return frame < firstSamples || frame%sampleInterval == 0
}

// countingRarity is how much of the frames' time must pass for each unit spent on counting allocations.
const countingRarity = 200

func (r feed) Counting() bool {
	return r.periods[run].whole.count < firstSamples || r.untilCount <= 0 && r.Sampling()
}

func (r feed) RecordWrites(system string, w plumbing.Writes) {
	r.recordWaste(waste{kind: IdleWrites, system: system, component: w.Component}, w.Marked, w.Unchanged)
}

func (r feed) RecordRead(kind Kind, name, component string) {
	r.recordReader(r.row(rowKey{name, kind}), component)
}

func (r feed) RecordMoves(m plumbing.Moves) {
	r.recordWaste(waste{kind: Churn, component: m.Component}, m.Added, m.Removed)
}

func ratio(part, whole time.Duration) float64 { return float64(part) / float64(max(whole, 1)) }

func scaled(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
