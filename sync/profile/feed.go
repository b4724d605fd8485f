package profile

import "github.com/tandem2d/tandem/internal/plumbing"

// FeedOf is for Tandem's own packages; not part of the API.
func FeedOf(_ plumbing.Key, r *Recorder) plumbing.Feed[Kind] { return feed{r} }

// feed is the side of a recorder that a frame writes to.
type feed struct{ *Recorder }

func (r feed) Declare(kind Kind, name string) { r.row(rowKey{name, kind}).declared = true }

func (r feed) Record(kind Kind, span plumbing.Span) {
	if r.tracer != nil {
		r.tracer.spans = append(r.tracer.spans, tracedSpan{kind, span})
	}
	if span.Piece {
		return
	}
	row := r.row(rowKey{span.Name, kind})
	row.open += span.Duration
	row.openCounts.add(Counts{span.Visited, span.Sent, span.Bytes})
	r.busy.add(span.Start, span.Duration)
}

func (r feed) EndFrame(frame plumbing.Totals) {
	moment, covered := momentOf(&frame), r.busy.takeCovered()
	for _, row := range r.rows {
		for i := range row.periods {
			row.periods[i].times.add(row.open, 1)
			row.periods[i].total.add(row.openCounts)
		}
		switch row.kind {
		case Bridge:
			moment.Bridge += row.open
		case Backend:
			moment.Backend += row.open
		}
		row.open, row.last, row.openCounts = 0, row.openCounts, Counts{}
	}
	moment.User, moment.Other = max(covered-moment.Bridge-moment.Backend, 0), max(frame.Duration-covered, 0)
	sampled := r.Sampling()
	for i := range r.periods {
		r.periods[i].add(&moment, sampled)
	}
	r.history.add(moment)
	if r.periods[window].whole.count == windowFrames {
		r.closeWindow()
	}
	if r.tracer != nil {
		r.tracer.endFrame(&moment)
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

func (r feed) RecordWrites(system string, w plumbing.Writes) {
	r.recordWaste(waste{kind: IdleWrites, system: system, component: w.Component}, w.Marked, w.Unchanged)
}

func (r feed) RecordMoves(m plumbing.Moves) {
	r.recordWaste(waste{kind: Churn, component: m.Component}, m.Added, m.Removed)
}
