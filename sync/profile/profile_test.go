package profile_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/sync/profile"
)

const µs = time.Microsecond

func newRecorder() (*profile.Recorder, plumbing.Feed[profile.Kind]) {
	r := profile.NewRecorder()
	return r, profile.FeedOf(plumbing.Key{}, r)
}

func span(name string, start, length time.Duration, sent int) plumbing.Span {
	return plumbing.Span{Name: name, Start: time.Unix(0, 0).Add(start), Duration: length, Sent: sent}
}

func TestPercentilesAreWithinTwoPercent(t *testing.T) {
	for _, unit := range []time.Duration{1, 777, 13 * time.Millisecond} {
		r, feed := newRecorder()
		for d := unit; d <= 1000*unit; d += unit {
			feed.EndFrame(plumbing.Totals{Duration: d})
		}
		got := r.Report().Frame
		if got.Mean != 1001*unit/2 || got.Max != 1000*unit || (got.P50-500*unit).Abs() > 10*unit || (got.P99-990*unit).Abs() > 19*unit {
			t.Errorf("1 to 1000 times %v gives %+v", unit, got.Times)
		}
	}
}

func TestRunsAddUpAndOverlapIsCountedOnce(t *testing.T) {
	r, feed := newRecorder()
	feed.Record(profile.User, span("warm-up", 0, time.Hour, 99))
	feed.EndFrame(plumbing.Totals{Duration: time.Hour})
	r.Reset()
	feed.EndFrame(plumbing.Totals{})
	feed.Record(profile.Bridge, span("push", 0, 10*µs, 1))
	feed.Record(profile.Bridge, span("push", 70*µs, 10*µs, 2))
	feed.Record(profile.User, span("a", 10*µs, 40*µs, 0))
	feed.Record(profile.User, span("b", 20*µs, 40*µs, 0))
	feed.EndFrame(plumbing.Totals{Duration: 100 * µs, Steps: 2})

	report := r.Report()
	push, other := report.Passes[1], report.Passes[4]
	if push.Mean != 10*µs || push.P50 != 0 || push.Max != 20*µs || push.Sent != 1.5 || r.Last("push").Sent != 3 {
		t.Errorf("push = %+v", push)
	}
	if other.Name != profile.Other || other.Max != 30*µs {
		t.Errorf("the last row = %+v, want 30 µs unaccounted for", other)
	}
	if report.Total(profile.Bridge) != 25*µs || report.Total(profile.User) != 40*µs || report.Frame.Steps != 1 {
		t.Errorf("report = %+v", report)
	}
}

func TestReportAsTableAndJSON(t *testing.T) {
	r, feed := newRecorder()
	feed.Declare(profile.Backend, "idle")
	feed.Record(profile.Bridge, span("push", 0, 1500*µs, 12))
	feed.EndFrame(plumbing.Totals{Duration: 2000 * µs})
	var table strings.Builder
	encoded, err := json.Marshal(r.Report())
	if err != nil || r.Report().WriteTable(&table) != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(table.String()), " ") + string(encoded)
	for _, want := range []string{
		"idle backend 0.0 µs", "push bridge 1.50 ms", "75.0% 0 12 0", "other bridge 500.0 µs",
		`{"name":"push","kind":"bridge","mean_ns":1500000,`, `"visited":0,"sent":12,"bytes":0,`, `"frame":{"mean_ns":2000000,`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from\n%s", want, text)
		}
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	_, feed := newRecorder()
	allocations := alloctest.Count(func() {
		for i := range time.Duration(10_000) {
			feed.Record(profile.Bridge, span("push", 0, i<<20, 1))
			feed.EndFrame(plumbing.Totals{Duration: i << 20})
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations in 10,000 frames, want none", allocations)
	}
}
