package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/tandem2d/tandem/sync/profile"
)

// comparison is one scene profiled in both sync modes.
type comparison struct {
	Dirty report `json:"dirty"`
	Full  report `json:"full"`
}

func compareModes(ctx context.Context, s *session) (c comparison, err error) {
	again, full := *s, *s.options
	full.sync, full.save, full.screenshot = "full", "", "" // the files would be the same
	again.options, again.problems = &full, newProblems(s.log)
	if full.replay != "" { // a player plays once
		if full.recording, err = openRecording(full.replay); err != nil {
			return c, err
		}
	}
	if c.Dirty, err = measure(ctx, s); err == nil {
		c.Full, err = measure(ctx, &again)
	}
	return c, err
}

func (c comparison) writeTable(w io.Writer) error {
	fmt.Fprintf(w, "%s; means for one frame\n\n", c.Dirty.title())
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	times := timeColumns(table, c.Dirty.Passes, "dirty", "full")
	fmt.Fprint(table, "dirty visited\tfull visited\t\n")
	for _, dirty := range c.Dirty.Passes {
		full := c.Full.row(dirty.Name)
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
