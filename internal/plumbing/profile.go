package plumbing

import (
	"io"
	"time"
)

// QueryPass names the row to which the time and counts of all physics queries go.
const QueryPass = "physics.query"

// Observer is told what a schedule's systems do.
type Observer struct {
	// Ran is called after each phase for each system, section and shared piece that ran.
	Ran func(Span)
	// Wrote is told what each system or section marked while Probe, which may be nil, was running.
	Wrote func(name string, writes Writes)
	// Read is told likewise which components' changes each system went through.
	Read  func(name, component string)
	Probe Probe
}

// Feed is the side of a profile.Recorder that a frame writes to. Kind stands for profile.Kind.
type Feed[Kind ~string] interface {
	// Keep has the recorder keep a frame, and so its world, from the garbage collector until
	// the next Keep or Reset. A report would else weigh the heap without it.
	Keep(frame io.Closer)
	// Declare gives a pass its row, in this order, whether or not it ever runs.
	Declare(kind Kind, name string)
	// BeginFrame opens a frame.
	BeginFrame(start time.Time)
	// Record adds a span to the frame in progress.
	Record(kind Kind, span Span)
	// Sampling reports whether the frame in progress is one of those in which to run a [Probe].
	Sampling() bool
	// Counting reports whether to count its allocations too.
	Counting() bool
	// RecordWrites notes what a system marked.
	RecordWrites(system string, writes Writes)
	// RecordRead notes that a pass or system went through the changes of a component.
	RecordRead(kind Kind, name, component string)
	// RecordMoves notes how a component came and went.
	RecordMoves(moves Moves)
	// EndFrame closes the frame in progress.
	EndFrame(totals Totals)
}

// Span is one run of a pass, a system or a section. Each may run several times in a frame.
type Span struct {
	Name     string
	Start    time.Time
	Duration time.Duration
	// Worker is 0 for the goroutine that runs the frame.
	Worker int
	// Piece says that this is one worker's part of another span. It shows in a trace only.
	Piece                bool
	Visited, Sent, Bytes int
	// Used is what its code called for.
	Used Usage
	// Helped is other workers' time beyond its Duration, if that of its queries includes theirs.
	Helped time.Duration
	// Overlap is the share of its time that did not lengthen the frame, as other systems ran too.
	Overlap float64
}

// Totals is what is known of a frame as a whole when it ends. See profile.Moment for the fields.
type Totals struct {
	Start                   time.Time
	Duration, Step, GPUTime time.Duration
	Steps, DroppedSteps     int
	DrawCalls, Entities     int
	Full                    bool
	// Unclaimed is what was used outside all spans.
	Unclaimed Usage
	Events    Events
	Counting  CountingCost
}
