package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/tandem2d/tandem/sync/profile"
)

// comparison is one scene profiled in both sync modes.
type comparison struct {
	Dirty report `json:"dirty"`
	Full  report `json:"full"`
}

func compareModes(ctx context.Context, o *options, stderr io.Writer) (c comparison, err error) {
	if c.Dirty, err = measure(ctx, o, stderr); err != nil {
		return c, err
	}
	full := *o
	full.syncMode, full.save, full.screenshot = "full", "", "" // the files would be the same
	c.Full, err = measure(ctx, &full, stderr)
	return c, err
}

func (c comparison) writeTable(w io.Writer) error {
	fmt.Fprintf(w, "%s; means for one frame\n\n", c.Dirty.title())
	width := 0
	for _, pass := range c.Dirty.Passes {
		width = max(width, len(pass.Name))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "%-*s\tdirty µs\tfull µs\tfull/dirty\tdirty visited\tfull visited\t\n", width, "pass")
	times := func(name string, dirty, full time.Duration) {
		ratio := "-"
		if dirty > 0 {
			ratio = fmt.Sprintf("%.1fx", float64(full)/float64(dirty))
		}
		fmt.Fprintf(table, "%-*s\t%.1f\t%.1f\t%s\t", width, name, float64(dirty)/1e3, float64(full)/1e3, ratio)
	}
	for _, dirty := range c.Dirty.Passes {
		var full profile.PassReport
		if i := slices.IndexFunc(c.Full.Passes, func(p profile.PassReport) bool { return p.Name == dirty.Name }); i >= 0 {
			full = c.Full.Passes[i]
		}
		times(dirty.Name, dirty.Mean, full.Mean)
		fmt.Fprintf(table, "%.0f\t%.0f\t\n", dirty.Visited, full.Visited)
	}
	times("bridge", c.Dirty.Total(profile.Bridge), c.Full.Total(profile.Bridge))
	fmt.Fprintln(table)
	times("frame", c.Dirty.Frame.Mean, c.Full.Frame.Mean)
	fmt.Fprintln(table)
	return errors.Join(table.Flush(), c.Dirty.WriteFindings(w))
}

func (c comparison) sections() []profile.Section {
	return append(c.Dirty.sections(), c.Full.sections()...)
}
