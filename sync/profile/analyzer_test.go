package profile_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/sync/profile"
)

const ms = time.Millisecond

// play records a frame of the systems "a", "b" and so on, one after another.
func play(feed plumbing.Feed[profile.Kind], events plumbing.Events, times ...time.Duration) {
	var total time.Duration
	for i, d := range times {
		feed.Record(profile.User, span("abcdefgh"[i:i+1], total, d, 0))
		total += d
	}
	feed.EndFrame(plumbing.Totals{Duration: total, Events: events})
}

func summary(findings []profile.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprint(f.Kind, " ", f.Pass, " ", f.Cost))
	}
	return strings.Join(parts, "; ")
}

func TestTheRowsThatDominateASlowFrameGetFindings(t *testing.T) {
	for want, times := range map[string][]time.Duration{
		"slow-row b 8ms":                 {ms, 8 * ms, ms},
		"slow-row b 5ms; slow-row a 4ms": {4 * ms, 5 * ms, ms},
		"slow-row c 2ms":                 {ms, ms, 2 * ms, ms, ms, ms, ms, ms},
		"":                               {900 * µs, 100 * µs},
	} {
		r, feed := newRecorder()
		for range 10 {
			play(feed, plumbing.Events{}, times...)
		}
		if got := summary(r.Report().Findings); got != want {
			t.Errorf("%v gives %q, want %q", times, got, want)
		}
	}
}

func TestWasteIsPricedByItsReadersAndDroppedUnderOnePercent(t *testing.T) {
	for want, push := range map[string]time.Duration{
		"slow-row think 5ms":                         120 * µs,
		"slow-row think 5ms; idle-writes push 500µs": 1000 * µs,
		"idle-writes push 6ms; slow-row think 5ms":   12000 * µs,
	} {
		r, feed := newRecorder()
		for range 10 {
			if feed.Sampling() {
				feed.RecordWrites("paint", plumbing.Writes{Component: "Sprite", Marked: 500, Unchanged: 500})
				feed.RecordRead(profile.Bridge, "push", "Sprite")
				feed.RecordRead(profile.User, "think", "Health")
			}
			feed.Record(profile.User, plumbing.Span{Name: "think", Duration: 5 * ms, Visited: 500})
			feed.Record(profile.Bridge, plumbing.Span{Name: "push", Start: time.Time{}.Add(5 * ms), Duration: push, Visited: 1000})
			feed.EndFrame(plumbing.Totals{Duration: 6*ms + push})
		}
		if got := summary(r.Report().Findings); got != want {
			t.Errorf("a push of %v gives %q, want %q", push, got, want)
		}
	}
}

func TestALesserTroubleNeverComesFirstEvenInAQuickFrame(t *testing.T) {
	for row, want := range map[string]string{
		"physics.step":  "solver-bound physics.step 800µs; churn  20µs",
		"render.submit": "slow-row render.submit 800µs; churn  20µs",
	} {
		r, feed := newRecorder()
		for range 10 {
			if feed.Sampling() {
				feed.RecordMoves(plumbing.Moves{Component: "Stunned", Added: 100, Removed: 100})
			}
			feed.Record(profile.Backend, span(row, 0, 800*µs, 0))
			feed.EndFrame(plumbing.Totals{Duration: ms, Steps: 1, Step: time.Second / 60})
		}
		if got := summary(r.Report().Findings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyFramesFarSlowerThanTheirNeighboursAreHitches(t *testing.T) {
	for name, c := range map[string]struct {
		took func(frame int) time.Duration
		want string
	}{
		"two frames of loading": {func(i int) time.Duration { return ms + time.Duration(max(2-i, 0))*100*ms }, "[0 1]"},
		"the slowest of many":   {func(i int) time.Duration { return ms + time.Duration(i%10/9*i)*ms }, "[99 89 79 69 59 49 39 29]"},
		"a step in every third": {func(i int) time.Duration { return ms + time.Duration(i%3/2)*9*ms }, "[2 5 8]"},
		"a slower level":        {func(i int) time.Duration { return ms + time.Duration(i/80)*9*ms }, "[80 81 82]"},
		"short frames":          {func(i int) time.Duration { return 10*µs + time.Duration(i%20/19)*ms }, "[]"},
	} {
		r, feed := newRecorder()
		for i := range 100 {
			play(feed, plumbing.Events{}, c.took(i))
		}
		var frames []int
		for _, h := range r.Report().Hitches {
			frames = append(frames, h.Frame)
		}
		if got := fmt.Sprint(frames); got != c.want {
			t.Errorf("%s: the hitches are %s, want %s", name, got, c.want)
		}
	}
}

func TestCountingAllocationsKeepsToItsBudgetAndIsNoHitch(t *testing.T) {
	const frames, stop = 5000, 3 * ms
	r, feed := newRecorder()
	counts := 0
	for range frames {
		totals := plumbing.Totals{Duration: ms}
		if feed.Counting() {
			totals.Duration, totals.Counting.Stopped, totals.Unclaimed.Counted = ms+stop, stop, true
			counts++
		}
		feed.EndFrame(totals)
	}
	report := r.Report()
	if share := float64(counts) * float64(stop) / float64(frames*ms); share < 0.005 || share > 0.01 || report.Frame.Max != ms || len(report.Hitches) > 0 {
		t.Errorf("counting adds %v to the frames, of which the longest is %v, with the hitches %+v", share, report.Frame.Max, report.Hitches)
	}
}

func TestOneBurstOfAllocationsIsNoRateAndRowsNeverExceedTheFrame(t *testing.T) {
	for findings, allocates := range map[string]func(frame int) bool{
		"":                   func(frame int) bool { return frame == 13 },
		"allocation a 100µs": func(int) bool { return true },
	} {
		r, feed := newRecorder()
		for i := range 60 {
			used := plumbing.Usage{Counted: feed.Counting()}
			if used.Counted && allocates(i) {
				used.Allocs = plumbing.Allocs{Objects: 60_000, Bytes: 600_000}
			}
			feed.Record(profile.User, plumbing.Span{Name: "a", Duration: 100 * µs, Used: used})
			feed.EndFrame(plumbing.Totals{Duration: 100 * µs, Unclaimed: plumbing.Usage{Counted: used.Counted}})
		}
		if live := r.Recent(); summary(live.Findings) != findings || findings == "" && live.Passes[0].Allocs != 1000 {
			t.Errorf("%+v gives %q, want %q", live.Passes[0], summary(live.Findings), findings)
		}
		// The process has really allocated next to nothing.
		if report := r.Report(); report.Passes[0].Allocs > report.Frame.Allocs+1e-9 {
			t.Errorf("a row has %v of the frame's %v allocations", report.Passes[0].Allocs, report.Frame.Allocs)
		}
	}
}

// withHitch returns a recorder of 100 frames of 1 ms, but for one in which "b" loads for 200 ms more.
func withHitch() (*profile.Recorder, plumbing.Feed[profile.Kind]) {
	r, feed := newRecorder()
	for i := range 100 {
		var events plumbing.Events
		events.Note(plumbing.EntitySpawned, 300, "") // in every frame, and so no cause
		if i != 50 {
			play(feed, events, 900*µs, 100*µs)
			continue
		}
		events.Note(plumbing.TextureDecoded, 2, "<b>.png")
		play(feed, events, 900*µs, 200100*µs)
	}
	return r, feed
}

func TestOneLoadIsAHitchInEveryFormatAndNoSlowRow(t *testing.T) {
	r, _ := withHitch()
	report := r.Report()
	if got := summary(report.Findings); got != "hitching b 2ms" || report.Hitches[0].Causes[0] != "2 textures decoded (<b>.png and others)" {
		t.Fatalf("the findings are %q, and the hitches %+v", got, report.Hitches)
	}
	wanted := []profile.HitchPass{
		{Name: "b", Kind: profile.User, Duration: 200100 * µs, Usual: 100 * µs}, {Name: "a", Kind: profile.User, Duration: 900 * µs, Usual: 900 * µs},
	}
	if diff := cmp.Diff(wanted, report.Hitches[0].Passes); diff != "" {
		t.Error(diff)
	}

	var decoded profile.Report
	var table, page strings.Builder
	encoded, err := json.Marshal(report)
	if err = errors.Join(err, json.Unmarshal(encoded, &decoded)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(report, decoded, cmpopts.IgnoreUnexported(report)); diff != "" {
		t.Error(diff)
	}
	decoded.Findings = nil // which tell of the hitch too
	if err = errors.Join(decoded.WriteTable(&table), profile.WriteHTML(&page, "", profile.Section{Report: decoded})); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{table.String(), page.String()} {
		if !strings.Contains(text, "200.10 ms in b") || !strings.Contains(text, "2 textures decoded") || strings.Contains(text, "spawned") {
			t.Errorf("the hitch is wrong in\n%s", text)
		}
	}
	if strings.Contains(page.String(), "<b>.png") || strings.Contains(page.String(), "%!") {
		t.Error("the page has a file's name as markup, or a bad format")
	}
}

func TestTheLiveViewShowsAHitchForAsLongAsTheHistoryWithoutAllocating(t *testing.T) {
	r, feed := withHitch()
	steady := func(frames int) {
		for range frames {
			play(feed, plumbing.Events{}, 900*µs, 100*µs)
			r.Recent()
		}
	}
	if allocations := alloctest.Count(func() { steady(100) }); allocations != 0 || len(r.Recent().Hitches) != 1 {
		t.Errorf("%d allocations, and the hitches are %+v", allocations, r.Recent().Hitches)
	}
	if steady(profile.HistoryLength); len(r.Recent().Hitches) != 0 || len(r.Report().Hitches) != 1 {
		t.Errorf("later the live view has %+v, and the report %+v", r.Recent().Hitches, r.Report().Hitches)
	}
}
