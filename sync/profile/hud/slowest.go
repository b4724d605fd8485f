package hud

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/sync/profile"
)

const (
	rowsShown = 6
	nameWidth = 146

	// The right edges of the columns.
	meanEdge    = 204
	maxEdge     = 258
	visitedEdge = 312
	sentEdge    = inner - 2
)

// drawSlowest lists the rows that take longest, each over a bar of its share of the frame.
func (p *Panel) drawSlowest(report *profile.Report) {
	p.put("slowest").left(6, dim)
	p.put("mean").right(meanEdge, dim)
	p.put("max").right(maxEdge, dim)
	p.put("visited").right(visitedEdge, dim)
	p.put("sent").right(sentEdge, dim)
	p.y += lineHeight + 1
	for _, pass := range slowest(report.Passes) {
		if pass != nil {
			p.drawRow(pass, min(float64(pass.Mean)/float64(max(report.Frame.Mean, 1)), 1))
		}
		p.y += lineHeight + 1
	}
}

func (p *Panel) drawRow(pass *profile.PassReport, share float64) {
	color := render.Hex(colorOf(pass))
	p.fill(0, p.y-1, share*inner, lineHeight, color.WithAlpha(60))
	p.fill(0, p.y-1, 2, lineHeight, color)
	p.clipped(pass.Name, nameWidth).left(6, bright)
	p.time(pass.Mean).right(meanEdge, bright)
	p.time(pass.Max).right(maxEdge, dim)
	p.count(pass.Visited).right(visitedEdge, dim)
	p.count(pass.Sent).right(sentEdge, dim)
}

func slowest(passes []profile.PassReport) (top [rowsShown]*profile.PassReport) {
	for i := range passes {
		for at, other := range top {
			if passes[i].Mean > 0 && (other == nil || passes[i].Mean > other.Mean) {
				copy(top[at+1:], top[at:])
				top[at] = &passes[i]
				break
			}
		}
	}
	return top
}

func colorOf(pass *profile.PassReport) uint32 {
	switch {
	case pass.Kind == profile.User:
		return userColor
	case pass.Kind == profile.Backend:
		return backendColor
	case pass.Name == profile.Other:
		return otherColor
	default:
		return bridgeColor
	}
}
