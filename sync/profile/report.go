package profile

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"text/tabwriter"
	"time"
)

// Report sums up the frames since a recorder's last Reset. Every figure is for
// one frame, and a mean unless it says otherwise.
type Report struct {
	Frames int `json:"frames"`
	// HeapBytes is the live heap when the report was made.
	HeapBytes uint64      `json:"heap_bytes"`
	Frame     FrameReport `json:"frame"`
	// Passes ends with the row named [Other].
	Passes []PassReport `json:"passes"`
}

// Times describes how long something takes in a frame. The percentiles are within 2%.
type Times struct {
	Mean time.Duration `json:"mean_ns"`
	P50  time.Duration `json:"p50_ns"`
	P99  time.Duration `json:"p99_ns"`
	Max  time.Duration `json:"max_ns"`
}

// FrameReport describes the frame as a whole.
type FrameReport struct {
	Times
	// Allocs and GCPause are those of the whole process.
	Allocs       float64       `json:"allocs"`
	GCPause      time.Duration `json:"gc_pause_ns"`
	Steps        float64       `json:"steps"`
	DroppedSteps float64       `json:"dropped_steps"`
	DrawCalls    float64       `json:"draw_calls"`
	// GPUTime is 0 where the renderer cannot measure it.
	GPUTime time.Duration `json:"gpu_ns"`
}

// PassReport describes one pass or system, with all its runs in a frame added up.
type PassReport struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Times
	Visited float64 `json:"visited"`
	Sent    float64 `json:"sent"`
	Bytes   float64 `json:"bytes"`
}

// Report returns the statistics so far. It runs the garbage collector to
// measure the live heap, so it is not for every frame.
func (r *Recorder) Report() Report {
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	frames := max(r.whole.count, 1)
	mean := func(total int) float64 { return float64(total) / float64(frames) }
	report := Report{Frames: r.whole.count, Frame: FrameReport{
		Times:        r.whole.times(),
		Allocs:       mean(int(now.Mallocs - r.since.Mallocs)),
		GCPause:      time.Duration(now.PauseTotalNs-r.since.PauseTotalNs) / time.Duration(frames),
		Steps:        mean(r.total.Steps),
		DroppedSteps: mean(r.total.DroppedSteps),
		DrawCalls:    mean(r.total.DrawCalls),
		GPUTime:      r.total.GPUTime / time.Duration(frames),
	}}
	for _, row := range append(r.rows[:len(r.rows):len(r.rows)], &r.other) {
		report.Passes = append(report.Passes, PassReport{
			row.name, row.kind, row.times.times(), mean(row.total.Visited), mean(row.total.Sent), mean(row.total.Bytes),
		})
	}
	runtime.GC()
	runtime.ReadMemStats(&now)
	report.HeapBytes = now.HeapAlloc
	return report
}

// Total returns the mean time that the passes of one kind take in a frame.
func (r Report) Total(kind Kind) (total time.Duration) {
	for _, pass := range r.Passes {
		if pass.Kind == kind {
			total += pass.Mean
		}
	}
	return total
}

// WriteTable prints the report for people to read.
func (r Report) WriteTable(w io.Writer) error {
	width := len("frame")
	for _, pass := range r.Passes {
		width = max(width, len([]rune(pass.Name)))
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(name string, cells ...string) {
		_, _ = fmt.Fprintf(table, "%-*s\t%s\t\n", width, name, strings.Join(cells, "\t")) // a Builder cannot fail
	}
	line("pass", "kind", "mean", "p50", "p99", "max", "share", "visited", "sent", "bytes")
	for _, p := range r.Passes {
		line(p.Name, string(p.Kind), short(p.Mean), short(p.P50), short(p.P99), short(p.Max), r.share(p.Mean),
			count(p.Visited), count(p.Sent), count(p.Bytes))
	}
	f := r.Frame
	line("frame", "", short(f.Mean), short(f.P50), short(f.P99), short(f.Max))
	_ = table.Flush()

	text.WriteString("\n")
	for _, kind := range []Kind{Bridge, Backend, User} {
		fmt.Fprintf(&text, "  %-8s%9s %6s\n", kind, short(r.Total(kind)), r.share(r.Total(kind)))
	}
	fmt.Fprintf(&text, "\n  per frame: steps %s, draw calls %s, allocations %s; live heap %.1f MB\n",
		count(f.Steps), count(f.DrawCalls), count(f.Allocs), float64(r.HeapBytes)/1e6)
	_, err := io.WriteString(w, text.String())
	return err
}

func (r Report) share(d time.Duration) string {
	return fmt.Sprintf("%.1f%%", 100*float64(d)/float64(max(r.Frame.Mean, 1)))
}

func short(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%.1f µs", float64(d)/1e3)
	}
	return fmt.Sprintf("%.2f ms", float64(d)/1e6)
}

// count never rounds a little work down to none.
func count(mean float64) string {
	if mean < 10 {
		return fmt.Sprintf("%.2g", mean)
	}
	return fmt.Sprintf("%.0f", mean)
}
