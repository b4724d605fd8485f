package profile

import (
	"fmt"
	"io"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/tandem2d/tandem/internal/plumbing"
)

const traceBuffer = 64 << 10

// tracer streams frames in the Trace Event format of Chrome and Perfetto.
type tracer struct {
	to     io.Writer
	err    error
	spans  []tracedSpan // of the frame in progress; they are encoded once it has been timed
	text   []byte
	origin time.Time
	frames int
	tracks int
}

type tracedSpan struct {
	kind Kind
	plumbing.Span
}

// Trace writes the following frames to w, as JSON that Perfetto and chrome://tracing
// open, with a track for each worker. It streams, so it may run for any length of time.
// Stop completes the JSON and returns the first error in writing. There is one trace
// at a time: a second completes the first.
func (r *Recorder) Trace(w io.Writer) (stop func() error) {
	r.stopTrace()
	t := &tracer{to: w, text: make([]byte, 0, 2*traceBuffer)}
	t.put(`{"displayTimeUnit":"ns","traceEvents":[` + "\n" + `{"ph":"M","pid":1,"name":"process_name","args":{"name":"Tandem"}}`)
	r.tracer = t
	return func() error {
		if r.tracer == t {
			r.stopTrace()
		}
		return t.err
	}
}

func (r *Recorder) stopTrace() {
	if t := r.tracer; t != nil {
		t.put("\n]}\n")
		t.flush()
		r.tracer = nil
	}
}

func (t *tracer) endFrame(f *plumbing.Totals) {
	if t.frames == 0 {
		t.origin = f.Start
	}
	t.open(&tracedSpan{"frame", plumbing.Span{Name: "frame", Start: f.Start, Duration: f.Duration}})
	t.number(`"number":`, t.frames)
	t.number(`,"steps":`, f.Steps)
	t.number(`,"dropped steps":`, f.DroppedSteps)
	t.number(`,"draw calls":`, f.DrawCalls)
	t.number(`,"entities":`, f.Entities)
	t.put("}}")
	for i := range t.spans {
		s := &t.spans[i]
		t.open(s)
		if !s.Piece {
			t.number(`"visited":`, s.Visited)
			t.number(`,"sent":`, s.Sent)
			t.number(`,"bytes":`, s.Bytes)
		}
		if queries := s.Used.Queries; queries.Count > 0 {
			t.number(`,"queries":`, queries.Count)
			t.microseconds(`,"query µs":`, queries.Time)
		}
		t.put("}}")
	}
	t.frames, t.spans = t.frames+1, t.spans[:0]
	if len(t.text) >= traceBuffer {
		t.flush()
	}
}

// open writes an event up to its arguments. Thread 0 is special to Perfetto, so workers start at 1.
func (t *tracer) open(s *tracedSpan) {
	for ; t.tracks <= s.Worker; t.tracks++ {
		t.text = fmt.Appendf(t.text, ",\n"+`{"ph":"M","pid":1,"tid":%d,"name":"thread_name","args":{"name":"worker %d"}}`, t.tracks+1, t.tracks)
	}
	t.number(",\n"+`{"ph":"X","pid":1,"tid":`, s.Worker+1)
	t.quoted(`,"name":`, s.Name)
	if s.Piece {
		t.put(`,"cat":"piece"`)
	} else {
		t.quoted(`,"cat":`, string(s.kind))
	}
	t.microseconds(`,"ts":`, s.Start.Sub(t.origin))
	t.microseconds(`,"dur":`, s.Duration)
	t.put(`,"args":{`)
}

func (t *tracer) put(text string) { t.text = append(t.text, text...) }

func (t *tracer) number(key string, n int) {
	t.text = strconv.AppendInt(append(t.text, key...), int64(n), 10)
}

func (t *tracer) microseconds(key string, d time.Duration) {
	t.text = strconv.AppendFloat(append(t.text, key...), float64(d)/1e3, 'f', 3, 64)
}

// quoted writes a JSON string without allocating, which encoding/json cannot.
func (t *tracer) quoted(key, value string) {
	const hex = "0123456789abcdef"
	t.text = append(append(t.text, key...), '"')
	for _, r := range value {
		if r < ' ' || r == '"' || r == '\\' {
			t.text = append(t.text, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		} else {
			t.text = utf8.AppendRune(t.text, r)
		}
	}
	t.put(`"`)
}

func (t *tracer) flush() {
	if t.err == nil {
		_, t.err = t.to.Write(t.text)
	}
	t.text = t.text[:0]
}
