package profile

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"
)

//go:embed page.html
var pageSource string

// Section is one report on a page.
type Section struct {
	Title  string
	Report Report
}

// WriteHTML writes one self-contained page, with plots, for one or more reports.
// It has no scripts and loads nothing, and every name on it is only text.
func WriteHTML(w io.Writer, title string, sections ...Section) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"short": short, "count": count, "megabytes": megabytes, "gpu": FrameReport.gpu, "share": Report.share,
		"timeline": timeline, "distribution": distribution, "slowestFirst": slowestFirst, "split": split,
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Title    string
		Sections []Section
	}{title, sections})
}

// bar is a row with its colour and its length in percent.
type bar struct {
	PassReport
	Class  string
	Length float64
}

func slowestFirst(r Report) (bars []bar) {
	for _, pass := range r.Passes {
		class := string(pass.Kind)
		if pass.Name == Other && pass.Kind == Bridge {
			class = Other
		}
		bars = append(bars, bar{pass, class, percentOf(pass.Mean, r.Frame.Mean)})
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.Mean, a.Mean) })
	return bars
}

// split returns a bar for each kind, and one for the time that is unaccounted for.
func split(r Report) (bars []bar) {
	other := r.pass(Other).Mean
	for i, mean := range [...]time.Duration{r.Total(Bridge) - other, r.Total(Backend), r.Total(User), other} {
		bars = append(bars, bar{PassReport{Times: Times{Mean: mean}}, layerNames()[i], percentOf(mean, r.Frame.Mean)})
	}
	return bars
}

func layerNames() [4]string { return [...]string{string(Bridge), string(Backend), string(User), Other} }

func percentOf(part, whole time.Duration) float64 {
	return min(100*float64(part)/float64(max(whole, 1)), 100)
}
