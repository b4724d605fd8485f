package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tandem2d/tandem/sync/profile"
)

// A count has grown if it is up by more than both of these.
const growthShare, growthPerFrame = 0.1, 1

// readBaseline reads what `profile -json` printed.
func readBaseline(path string) (r report, err error) {
	file, err := os.Open(path)
	if err != nil {
		return r, fmt.Errorf("-baseline: %w", err)
	}
	defer func() { _ = file.Close() }()
	// PowerShell redirects output as UTF-16.
	err = json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))).Decode(&r)
	switch {
	case err != nil:
		return r, fmt.Errorf("-baseline: %s is not a report from `profile -json`: %w", path, err)
	case r.Frames <= 0 || len(r.Passes) == 0:
		return r, fmt.Errorf("-baseline: %s has no frames; make it with `profile -json`, without -compare", path)
	}
	return r, nil
}

func (r report) setup() string {
	return fmt.Sprintf("scene %s, physics %s, render %s, sync %s", r.Scene, r.Physics, r.Render, r.Sync)
}

// row returns zeroes for a row that the report lacks.
func (r report) row(name string) (row profile.PassReport) {
	if i := slices.IndexFunc(r.Passes, func(p profile.PassReport) bool { return p.Name == name }); i >= 0 {
		row = r.Passes[i]
	}
	return row
}

// check prints the times beside the baseline's, and returns an error that lists the counts that grew.
func (r report) check(baseline report, w io.Writer) error {
	var grown []string
	count := func(name string, before, now float64) {
		if now-before > max(growthShare*before, growthPerFrame) {
			grown = append(grown, fmt.Sprintf("  %s: %.1f a frame, from %.1f", name, now, before))
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	times := timeColumns(table, r.Passes, "baseline", "now")
	fmt.Fprint(table, "baseline visited\tvisited\tbaseline sent\tsent\t\n")
	for _, now := range r.Passes {
		before := baseline.row(now.Name)
		times(now.Name, before.Mean, now.Mean)
		fmt.Fprintf(table, "%.0f\t%.0f\t%.0f\t%.0f\t\n", before.Visited, now.Visited, before.Sent, now.Sent)
		count(now.Name+" visited", before.Visited, now.Visited)
		count(now.Name+" sent", before.Sent, now.Sent)
		count(now.Name+" bytes", before.Bytes, now.Bytes)
	}
	times("frame", baseline.Frame.Mean, r.Frame.Mean)
	fmt.Fprintln(table)
	count("allocations", baseline.Frame.Allocs, r.Frame.Allocs)
	if err := table.Flush(); err != nil || len(grown) == 0 {
		return err
	}
	return fmt.Errorf("counts grew by over %.0f%% of the baseline:\n%s", 100*growthShare, strings.Join(grown, "\n"))
}

// timeColumns begins the heading of a table that compares two runs, and returns the function that begins each row.
func timeColumns(table io.Writer, rows []profile.PassReport, first, second string) func(name string, a, b time.Duration) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Name))
	}
	fmt.Fprintf(table, "%-*s\t%s µs\t%s µs\t%s/%s\t", width, "pass", first, second, second, first)
	return func(name string, a, b time.Duration) {
		ratio := "-"
		if a > 0 {
			ratio = fmt.Sprintf("%.1fx", float64(b)/float64(a))
		}
		fmt.Fprintf(table, "%-*s\t%.1f\t%.1f\t%s\t", width, name, float64(a)/1e3, float64(b)/1e3, ratio)
	}
}
