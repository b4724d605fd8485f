package profile

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"io"
	"slices"
	"time"
)

//go:embed page.css
var pageStyle string

// Section is one report on a page.
type Section struct {
	Title  string
	Report Report
}

// WriteHTML writes one self-contained page, with plots, for one or more reports.
// It has no scripts and loads nothing, and every name on it is only text.
func WriteHTML(w io.Writer, title string, sections ...Section) error {
	var p page
	p.put(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s · Tandem profile</title>`, title)
	p.WriteString("<style>\n" + pageStyle + "</style>\n")
	p.put(`</head><body><p class="brand">Tandem profile</p><h1>%s</h1>`, title)
	for i := range sections {
		r := &sections[i].Report
		p.put(`<section><h2>%s</h2>`, sections[i].Title)
		p.summary(r)
		p.findings(r.Findings)
		p.split(r)
		p.plots(r)
		p.hitches(r.Hitches)
		p.rows(r)
		p.put(`</section>`)
	}
	p.put(`<footer>Figures are means for one frame unless they say otherwise. A red mark is a frame that dropped steps or is off the scale.
Systems that run side by side can add up to more than the frame.</footer></body></html>`)
	_, err := p.WriteTo(w)
	return err
}

// page is written by hand: importing html/template would add 0.7 MB to every game.
type page struct{ bytes.Buffer }

// markup is the type of put's format, so that only a constant can be one.
type markup string

// put writes a line. Whatever is not a number is escaped, for text or a quoted attribute.
func (p *page) put(format markup, values ...any) {
	for i, value := range values {
		switch value.(type) {
		case int, float64:
		default:
			values[i] = html.EscapeString(fmt.Sprint(value))
		}
	}
	fmt.Fprintf(p, string(format)+"\n", values...)
}

func (p *page) summary(r *Report) {
	f := &r.Frame
	p.put(`<dl>`)
	for _, card := range [...][3]string{
		{"Mean frame", short(f.Mean), "median " + short(f.P50)},
		{"p99", short(f.P99), "longest " + short(f.Max)},
		{"Steps", count(f.Steps), count(f.DroppedSteps) + " dropped"},
		{"Draw calls", count(f.DrawCalls), "GPU " + f.gpu()},
		{"Allocations", count(f.Allocs), "live heap " + megabytes(r.HeapBytes)},
		{"GC pauses", short(f.GCPause), fmt.Sprintf("%d in all, max %s", f.GCCycles, short(f.GCMaxPause))},
	} {
		p.put(`<div class="card"><dt>%s</dt><dd><b>%s</b>%s</dd></div>`, card[0], card[1], card[2])
	}
	p.put(`</dl>`)
}

func (p *page) findings(findings []Finding) {
	const card = `<div class="card finding %s"><p><b>%s</b></p><p>%s</p></div>`
	for _, f := range findings {
		p.put(card, "alarm", f.Problem, f.Advice)
	}
	if len(findings) == 0 {
		p.put(card, "user", "No findings.", "The counters show none of the known kinds of waste. The table lists the slowest rows first.")
	}
}

// split has a part for each kind, and one for the time that is unaccounted for.
func (p *page) split(r *Report) {
	var other time.Duration
	if i := slices.IndexFunc(r.Passes, func(p PassReport) bool { return rowKey{p.Name, p.Kind} == otherKey }); i >= 0 {
		other = r.Passes[i].Mean
	}
	means := [...]time.Duration{r.Total(Bridge) - other, r.Total(Backend), r.Total(User), other}
	p.put(`<div class="card"><h3>Whose time it is</h3><div class="split">`)
	for i, mean := range means {
		p.put(`<div class="%s" style="width: %.2f%%"></div>`, layerNames()[i], percentOf(mean, r.Frame.Mean))
	}
	p.put(`</div><div class="legend">`)
	for i, mean := range means {
		p.put(`<span class="%[1]s"><i></i>%[1]s <b>%s</b> · %s</span>`, layerNames()[i], short(mean), r.share(mean))
	}
	p.put(`</div></div>`)
}

func (p *page) plots(r *Report) {
	frames, lengths := timeline(r), distribution(r)
	p.put(`<div class="plots"><div class="card wide"><h3>The last %d frames</h3>`, len(frames.columns))
	p.put(`<svg viewBox="-52 -10 740 232" role="img" aria-label="The time of each frame, stacked by kind">`)
	for _, tick := range frames.ticks {
		p.put(`<line x2="680" y1="%[1]g" y2="%[1]g"/><text x="-8" y="%[1]g" dy="4" text-anchor="end">%s</text>`, tick.at, tick.label)
	}
	p.columns(frames.columns)
	p.put(`<text y="217">oldest</text><text x="680" y="217" text-anchor="end">latest</text></svg></div>`)

	p.put(`<div class="card"><h3>All %d frames by length</h3>`, r.Frames)
	p.put(`<svg viewBox="-14 -10 334 232" role="img" aria-label="How many frames took each time">`)
	for _, tick := range lengths.ticks {
		p.put(`<line y2="204" x1="%[1]g" x2="%[1]g"/><text x="%[1]g" y="217" text-anchor="middle">%s</text>`, tick.at, tick.label)
	}
	p.columns(lengths.columns)
	p.put(`</svg></div></div>`)
}

func (p *page) columns(columns []plotColumn) {
	for _, c := range columns {
		p.put(`<g><title>%s</title>`, c.tip)
		for _, part := range c.parts {
			p.put(`<rect class="%s" x="%.2f" y="%.1f" width="%.2f" height="%.1f"/>`, part.class, c.x, part.y, c.width, part.height)
		}
		p.put(`</g>`)
	}
}

func (p *page) hitches(hitches []Hitch) {
	if len(hitches) == 0 {
		return
	}
	p.put(`<div class="card rows"><h3>Hitches, where a frame usually takes %s</h3>`, short(hitches[0].Usual))
	for _, h := range hitches {
		p.put(`<details><summary><b>Frame %d took %s:</b> %s. <span>%s</span></summary><table>`, h.Frame, short(h.Duration), h.where(), h.why())
		p.heading("time", "usual", "visited", "sent", "bytes")
		for _, pass := range h.Passes {
			p.row(rowKey{pass.Name, pass.Kind}, percentOf(pass.Duration, h.Duration),
				short(pass.Duration), short(pass.Usual), grouped(pass.Visited), grouped(pass.Sent), grouped(pass.Bytes))
		}
		p.put(`</table></details>`)
	}
	p.put(`</div>`)
}

func (p *page) rows(r *Report) {
	p.put(`<div class="card rows"><h3>Passes and systems, slowest first</h3><table>`)
	p.heading("share", "mean", "p50", "p99", "max", "visited", "sent", "bytes", "allocs", "queries")
	for _, pass := range slices.SortedStableFunc(slices.Values(r.Passes), func(a, b PassReport) int { return cmp.Compare(b.Mean, a.Mean) }) {
		p.row(rowKey{pass.Name, pass.Kind}, percentOf(pass.Mean, r.Frame.Mean),
			r.share(pass.Mean), short(pass.Mean), short(pass.P50), short(pass.P99), short(pass.Max),
			count(pass.Visited), count(pass.Sent), count(pass.Bytes), count(pass.Allocs), count(pass.Queries))
	}
	p.put(`</table></div>`)
}

func (p *page) heading(columns ...string) {
	p.put(`<tr><th>name</th><th>kind</th><th></th>`)
	for _, column := range columns {
		p.put(`<th>%s</th>`, column)
	}
	p.put(`</tr>`)
}

func (p *page) row(key rowKey, percent float64, cells ...string) {
	class := string(key.kind)
	if key == otherKey {
		class = Other
	}
	if percent < 0.5 {
		class += " idle"
	}
	p.put(`<tr class="%s"><td><i></i>%s</td><td>%s</td><td class="bar"><div style="width: %.2f%%"></div></td>`, class, key.name, key.kind, percent)
	for _, cell := range cells {
		p.put(`<td>%s</td>`, cell)
	}
	p.put(`</tr>`)
}

func layerNames() [4]string { return [...]string{string(Bridge), string(Backend), string(User), Other} }

func percentOf(part, whole time.Duration) float64 { return min(100*ratio(part, whole), 100) }
