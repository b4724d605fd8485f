package profile_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/sync/profile"
)

func TestHistoryKeepsTheLatestFramesSplitByKind(t *testing.T) {
	r, feed := newRecorder()
	for i := range 2 * profile.HistoryLength {
		feed.Record(profile.Bridge, span("push", 0, 10*µs, 0))
		feed.Record(profile.Backend, span("step", 10*µs, 20*µs, 0))
		feed.Record(profile.User, span("a", 30*µs, 30*µs, 0))
		feed.Record(profile.User, span("b", 40*µs, 30*µs, 0))
		feed.Record(profile.User, plumbing.Span{Name: "b", Duration: time.Hour, Piece: true})
		feed.EndFrame(plumbing.Totals{Duration: 100 * µs, Steps: i})
	}
	next := profile.HistoryLength
	for age, m := range r.History() {
		want := profile.Moment{Duration: 100 * µs, Steps: next, Bridge: 10 * µs, Backend: 20 * µs, User: 40 * µs, Other: 30 * µs}
		if next++; m != want || age != 2*profile.HistoryLength-next {
			t.Fatalf("the frame of age %d is %+v, want %+v", age, m, want)
		}
	}
	if next != 2*profile.HistoryLength {
		t.Errorf("the history ends at frame %d", next)
	}
}

func TestRecentForgetsOldFrames(t *testing.T) {
	r, feed := newRecorder()
	for i := range 130 {
		feed.EndFrame(plumbing.Totals{Duration: time.Duration(1+i/60) * µs})
		if got, want := r.Recent().Frame.Mean, time.Duration(max((i+1)/60, 1))*µs; got != want {
			t.Fatalf("after frame %d the mean is %v, want %v", i, got, want)
		}
	}
}

func TestRowsAndFindingsAreBoundedWhenNamesKeepChanging(t *testing.T) {
	r, feed := newRecorder()
	feed.Declare(profile.Bridge, "push")
	for i := range 2000 {
		name := fmt.Sprint("wave ", i)
		feed.Record(profile.User, span(name, 0, 2000*µs, 0))
		if feed.Sampling() {
			feed.RecordWrites(name, plumbing.Writes{Component: "Sprite", Marked: 100, Unchanged: 100})
			feed.RecordWrites("steady", plumbing.Writes{Component: "Sprite", Marked: 100, Unchanged: 100})
			feed.RecordRead(profile.Bridge, "push", "Sprite")
		}
		feed.Record(profile.Bridge, plumbing.Span{Name: "push", Duration: 1000 * µs, Visited: 200})
		feed.EndFrame(plumbing.Totals{Duration: 3000 * µs})
	}
	report := r.Report()
	if len(report.Passes) != 258 || report.Total(profile.User) != 2000*µs {
		t.Errorf("%d rows hold %v of user time, want 258 and all of it", len(report.Passes), report.Total(profile.User))
	}
	if f := report.Findings; len(f) != 2 || f[0].System != "(more systems)" || f[1].System != "steady" {
		t.Errorf("findings = %+v", report.Findings)
	}
	r.Reset()
	if rows := r.Report().Passes; len(rows) != 2 || rows[0].Name != "push" {
		t.Errorf("after a reset the rows are %+v", rows)
	}
}

func TestSolverBoundsOnlyAFrameThatItFillsAndMakesSlow(t *testing.T) {
	for _, c := range []struct {
		solver, frame time.Duration
		found         bool
	}{{12000 * µs, 14000 * µs, true}, {2400 * µs, 2800 * µs, true}, {6000 * µs, 14000 * µs, false}, {120 * µs, 140 * µs, false}} {
		r, feed := newRecorder()
		feed.Record(profile.Backend, span("physics.step", 0, c.solver, 0))
		feed.EndFrame(plumbing.Totals{Duration: c.frame, Steps: 1, Step: time.Second / 60})
		if got := r.Report().Findings; slices.ContainsFunc(got, func(f profile.Finding) bool { return f.Kind == profile.SolverBound }) != c.found {
			t.Errorf("%v of %v gives %+v", c.solver, c.frame, got)
		}
	}
}

func TestEveryFormatHasTheFindingsAndKeepsNamesAsText(t *testing.T) {
	const name = "<script>alert(1)</script>\x1b[2J\t"
	r, feed := newRecorder()
	for range 3 {
		feed.Record(profile.User, span(name, 0, 10*µs, 0))
		feed.RecordWrites(name, plumbing.Writes{Component: "<img src=x>", Marked: 400, Unchanged: 300})
		feed.Record(profile.Bridge, plumbing.Span{Name: "push", Duration: 4 * µs, Visited: 400})
		feed.RecordRead(profile.Bridge, "push", "<img src=x>")
		feed.EndFrame(plumbing.Totals{Duration: 20 * µs, DrawCalls: 7, GPUTime: 1500 * µs})
	}
	runtime.GC()
	report := r.Report()
	var table, page strings.Builder
	encoded, err := json.Marshal(report)
	empty := profile.Section{Report: profile.NewRecorder().Report()}
	err = errors.Join(err, report.WriteTable(&table), profile.WriteHTML(&page, name, profile.Section{Title: name, Report: report}, empty))
	if err != nil || report.Frame.GCCycles == 0 || report.Frame.GCMaxPause == 0 {
		t.Fatal(err, report.Frame)
	}
	for format, c := range map[string]struct {
		text       string
		has, lacks []string
	}{
		"table": {table.String(), []string{"draw calls 7, GPU time 1.50 ms", "GC pauses", "about 400 rows", "call At"}, []string{"\x1b", "\t"}},
		"JSON":  {string(encoded), []string{`"kind":"idle-writes"`, "75% of them", `"advice":`}, nil},
		"page": {
			page.String(), []string{"&lt;script&gt;", "75% of them", "call At", "<svg", "frame 2: 20.0 µs", "3 frames from", "width: 50.00%", "No findings"},
			[]string{"<script", "<img", "http:", "https:", "url(", "ZgotmplZ", "NaN"},
		},
	} {
		for _, part := range c.has {
			if !strings.Contains(c.text, part) {
				t.Errorf("the %s lacks %q", format, part)
			}
		}
		for _, part := range c.lacks {
			if strings.Contains(c.text, part) {
				t.Errorf("the %s has %q", format, part)
			}
		}
	}
}

// disk takes so many bytes.
type disk struct{ room, written int }

var errDiskFull = errors.New("the disk is full")

func (d *disk) Write(p []byte) (int, error) {
	if d.written += len(p); d.written > d.room {
		return 0, errDiskFull
	}
	return len(p), nil
}

func TestTraceStreamsAndReportsAFailedWrite(t *testing.T) {
	r, feed := newRecorder()
	file := &disk{room: 100_000}
	stop := r.Trace(file)
	for range 2000 {
		feed.EndFrame(plumbing.Totals{})
	}
	if file.written == 0 {
		t.Error("nothing was written before the end")
	}
	if err := stop(); !errors.Is(err, errDiskFull) {
		t.Errorf("stop returned %v", err)
	}
}
