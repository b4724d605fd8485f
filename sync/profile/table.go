package profile

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"
)

const textWidth = 100

// WriteTable prints the report for people, with its hitches and findings.
func (r Report) WriteTable(w io.Writer) error {
	width := len("frame")
	for _, p := range r.Passes {
		width = max(width, utf8.RuneCountInString(p.Name))
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(name string, cells ...string) {
		fmt.Fprintf(table, "%-*s\t%s\t\n", width, printable(name), strings.Join(cells, "\t"))
	}
	line("pass", "kind", "mean", "p50", "p99", "max", "share", "visited", "sent", "bytes", "allocs")
	for _, p := range r.Passes {
		line(p.Name, string(p.Kind), short(p.Mean), short(p.P50), short(p.P99), short(p.Max), r.share(p.Mean),
			count(p.Visited), count(p.Sent), count(p.Bytes), count(p.Allocs))
	}
	f := r.Frame
	line("frame", "", short(f.Mean), short(f.P50), short(f.P99), short(f.Max))
	_ = table.Flush() // a Builder cannot fail

	text.WriteString("\n")
	for _, kind := range []Kind{Bridge, Backend, User} {
		fmt.Fprintf(&text, "  %-8s%9s %6s\n", kind, short(r.Total(kind)), r.share(r.Total(kind)))
	}
	fmt.Fprintf(&text, "\n  per frame: steps %s, dropped steps %s, draw calls %s, GPU time %s\n",
		count(f.Steps), count(f.DroppedSteps), count(f.DrawCalls), f.gpu())
	fmt.Fprintf(&text, "  per frame: allocations %s (%s bytes), GC pauses %s\n", count(f.Allocs), count(f.AllocBytes), short(f.GCPause))
	fmt.Fprintf(&text, "  in all: GC cycles %d, longest pause %s, live heap %s\n", f.GCCycles, short(f.GCMaxPause), megabytes(r.HeapBytes))
	r.writeAskers(&text)
	r.writeHitches(&text)
	if _, err := io.WriteString(w, text.String()); err != nil {
		return err
	}
	return r.WriteFindings(w)
}

// writeAskers says whose the row physics.query is.
func (r Report) writeAskers(text *strings.Builder) {
	heading := "\n  Physics queries:\n"
	for _, p := range r.Passes {
		if p.Queries > 0 {
			text.WriteString(heading + wrapped("  * ", fmt.Sprintf("%s asks %s a frame, which take %s.", p.Name, count(p.Queries), short(p.QueryTime))))
			heading = ""
		}
	}
}

func (r Report) writeHitches(text *strings.Builder) {
	if len(r.Hitches) > 0 {
		fmt.Fprintf(text, "\n  Hitches, where a frame usually takes %s:\n", short(r.Hitches[0].Usual))
	}
	for _, h := range r.Hitches {
		text.WriteString(wrapped("  * ", fmt.Sprintf("Frame %d took %s: %s. %s", h.Frame, short(h.Duration), h.where(), h.why())))
	}
}

// WriteFindings prints the findings alone, after an empty line.
func (r Report) WriteFindings(w io.Writer) error {
	text := "\n  Findings: none\n"
	if len(r.Findings) > 0 {
		text = "\n  Findings:\n"
	}
	for _, f := range r.Findings {
		text += wrapped("  * ", f.Problem) + wrapped("    ", f.Advice)
	}
	_, err := io.WriteString(w, text)
	return err
}

func wrapped(lead, paragraph string) (text string) {
	line := lead
	for word := range strings.FieldsSeq(printable(paragraph)) {
		if len(line) > len(lead) && len(line)+len(word) > textWidth {
			text, line = text+strings.TrimRight(line, " ")+"\n", strings.Repeat(" ", len(lead))
		}
		line += word + " "
	}
	return text + strings.TrimRight(line, " ") + "\n"
}

// printable keeps a name from breaking the table or steering the terminal.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return utf8.RuneError
	}, name)
}

func (f FrameReport) gpu() string {
	if f.GPUTime == 0 {
		return "not measured"
	}
	return short(f.GPUTime)
}

func (r Report) share(d time.Duration) string {
	return fmt.Sprintf("%.1f%%", 100*float64(d)/float64(max(r.Frame.Mean, 1)))
}

func megabytes(n uint64) string { return fmt.Sprintf("%.1f MB", float64(n)/1e6) }

func byteSize(n float64) string {
	if n < 1e6 {
		return fmt.Sprintf("%.0f kB", n/1e3)
	}
	return megabytes(uint64(n))
}

// grouped writes a count with commas.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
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
