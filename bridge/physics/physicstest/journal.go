package physicstest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// How much of a backend's history a failure shows.
const (
	shownCalls   = 8
	shownRecords = 6 // of each slice
)

// tracer is a test whose first failure also tells what the backend was sent and
// what it answered. Of several backends it tells of the one that was called last.
type tracer struct {
	T
	latest atomic.Pointer[journal]
	shown  bool
}

// watch returns create with a journal around each backend.
func (t *tracer) watch(create func() driver.Backend) func() driver.Backend {
	return func() driver.Backend {
		j := &journal{Backend: create(), tracer: t}
		if rewinder, ok := driver.RewinderOf(j.Backend); ok {
			return &rewindingJournal{j, rewinder}
		}
		return j
	}
}

func (t *tracer) Errorf(format string, args ...any) {
	t.Helper()
	t.T.Errorf("%s%s", fmt.Sprintf(format, args...), t.lastCalls())
}

func (t *tracer) Fatalf(format string, args ...any) {
	t.Helper()
	t.T.Fatalf("%s%s", fmt.Sprintf(format, args...), t.lastCalls())
}

func (t *tracer) lastCalls() string {
	j := t.latest.Load()
	if t.shown || j == nil {
		return ""
	}
	t.shown = true
	return "\n" + j.String()
}

// journal remembers the last calls that changed a backend.
type journal struct {
	driver.Backend
	tracer  *tracer
	calls   []call
	dropped int
	steps   int
}

// call is an Apply, one with only a name, or a run of steps of which only the last has contacts to report.
type call struct {
	name        string
	batch       *driver.Batch
	first, last int // steps, from 1
	dt          float64
	out         driver.Results
	err         error
}

func (j *journal) open(c call) *call {
	j.tracer.latest.Store(j)
	if len(j.calls) == shownCalls {
		j.calls, j.dropped = slices.Delete(j.calls, 0, 1), j.dropped+1
	}
	j.calls = append(j.calls, c)
	return &j.calls[len(j.calls)-1]
}

func (c *call) answer(out *driver.Results, err error) error {
	c.out = driver.Results{
		Bodies: append(c.out.Bodies[:0], out.Bodies...), Joints: append(c.out.Joints[:0], out.Joints...),
		Began: append(c.out.Began[:0], out.Began...), Ended: append(c.out.Ended[:0], out.Ended...),
		Waypoints: append(c.out.Waypoints[:0], out.Waypoints...),
	}
	c.err = err
	return err
}

func (j *journal) Apply(batch *driver.Batch, out *driver.Results) error {
	c := j.open(call{batch: cloneBatch(batch)})
	return c.answer(out, j.Backend.Apply(batch, out))
}

func (j *journal) Step(dt float64, out *driver.Results) error {
	j.steps++
	j.tracer.latest.Store(j)
	if last := len(j.calls) - 1; last < 0 || !j.calls[last].isQuietStep(dt) {
		j.open(call{first: j.steps, dt: dt})
	}
	c := &j.calls[len(j.calls)-1]
	c.last = j.steps
	return c.answer(out, j.Backend.Step(dt, out))
}

func (c *call) isQuietStep(dt float64) bool {
	return c.dt == dt && c.err == nil && len(c.out.Began)+len(c.out.Ended) == 0
}

func (j *journal) Reset() error { return j.note("Reset", j.Backend.Reset()) }

func (j *journal) note(name string, err error) error {
	return j.open(call{name: name}).answer(&driver.Results{}, err)
}

// rewindingJournal is that of a [driver.Rewinder].
type rewindingJournal struct {
	*journal
	rewinder driver.Rewinder
}

func (j *rewindingJournal) SetHistory(depth int) { j.rewinder.SetHistory(depth) }

func (j *rewindingJournal) SaveState() (driver.Copied, error) {
	copied, err := j.rewinder.SaveState()
	return copied, j.note("SaveState", err)
}

func (j *rewindingJournal) RestoreState(back int) (driver.Copied, error) {
	copied, err := j.rewinder.RestoreState(back)
	return copied, j.note(fmt.Sprintf("RestoreState(%d)", back), err)
}

func (j *journal) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the last calls to the %s backend, oldest first, with zero fields left out:\n", j.Info().Name)
	if j.dropped > 0 {
		fmt.Fprintf(&text, "  (%d earlier ones)\n", j.dropped)
	}
	for i := range j.calls {
		c := &j.calls[i]
		switch {
		case c.batch != nil:
			text.WriteString("  Apply\n" + describeBatch(c.batch))
		case c.name != "":
			text.WriteString("  " + c.name + "\n")
		case c.first == c.last:
			fmt.Fprintf(&text, "  Step %d, of %.4g s\n", c.first, c.dt)
		default:
			fmt.Fprintf(&text, "  Steps %d to %d, of %.4g s; from the last\n", c.first, c.last, c.dt)
		}
		text.WriteString(describeRecords("got ", reflect.ValueOf(c.out)))
		if c.err != nil {
			fmt.Fprintf(&text, "    got  the error %q\n", c.err)
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// cloneBatch goes by reflection, as the descriptions do, so that it keeps up with new fields.
func cloneBatch(b *driver.Batch) *driver.Batch {
	clone := *b
	for _, field := range reflect.ValueOf(&clone).Elem().Fields() {
		if field.Kind() == reflect.Slice && !field.IsNil() {
			field.Set(reflect.AppendSlice(reflect.MakeSlice(field.Type(), 0, field.Len()), field))
		}
	}
	return &clone
}
