// Package hud draws a live profile over a game's picture: a stacked graph of the
// latest frames, the slowest passes and systems, the hitches and the findings.
//
// Add [System] to a frame, or keep a [Panel] to choose where and when it shows.
package hud

import (
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync/profile"
)

const (
	panelWidth = 384 // in pixels, at a scale of 1
	margin     = 12
	inner      = panelWidth - 2*margin
	lineHeight = 16
	textSize   = 12
	indent     = 10 // of hitches and findings

	findingsShown = 3
	hitchesShown  = 2

	// The backdrop is drawn last, when its height is known.
	backdropOrder = 1 << 10
	contentOrder  = backdropOrder + 1
)

const (
	backdrop = 0x11161f
	well     = 0x1b2330
	bright   = 0xe8edf4
	dim      = 0x93a0b2
	alarm    = 0xff7b72
	warning  = 0xe3c15b

	bridgeColor  = 0x58a6ff
	backendColor = 0xf2a65a
	userColor    = 0x56d39b
	otherColor   = 0x768294
)

// Panel shows a recorder's latest frames. Drawing it allocates nothing, but for
// a glyph's first use and the words of a new hitch or finding.
type Panel struct {
	recorder *profile.Recorder
	pen      render.Pen

	origin geom.Vec2
	scale  float64
	y      float64 // the top of the next line, before scaling
	line   []byte
}

// New returns a panel for the recorder, which should be the one in the frame's Config.
func New(scope ecs.Scope, recorder *profile.Recorder) *Panel {
	return &Panel{recorder: recorder, pen: render.ScreenPen(scope).WithOrder(contentOrder), line: make([]byte, 0, 512)}
}

// System returns the system "profile.hud", which draws a panel at the picture's top left.
func System(recorder *profile.Recorder) schedule.System {
	return schedule.System{Name: "profile.hud", Phase: schedule.Mirror, Setup: func(s *schedule.Setup) schedule.Run {
		panel := New(s.World(), recorder) // serial, as the recorder is for one goroutine
		return func(*schedule.Context) { panel.Draw(geom.V(margin, margin), 1) }
	}}
}

// Draw puts the panel into the next picture, and returns the pixels that it covers.
// Scale is 1, or more on a HiDPI display. Call it from the main loop or a serial system.
func (p *Panel) Draw(topLeft geom.Vec2, scale float64) geom.Rect {
	p.origin, p.scale, p.y = topLeft, scale, margin
	report := p.recorder.Recent()
	p.drawHeading(&report.Frame)
	p.drawGraph()
	p.drawSlowest(&report)
	p.drawCounters(&report.Frame)
	p.drawHitches(report.Hitches)
	p.drawFindings(report.Findings)

	covered := geom.Rect{Min: topLeft, Max: topLeft.Add(geom.V(panelWidth, p.y+margin).Mul(scale))}
	p.pen.WithOrder(backdropOrder).Rect(covered, render.Ink{Color: render.Hex(backdrop).WithAlpha(240), Corner: 8 * scale})
	return covered
}

func (p *Panel) drawHeading(f *profile.FrameReport) {
	style := p.style(bright)
	style.Size *= 1.4
	p.pen.TextBytes(p.put("frame ").time(f.Mean).take(), p.at(0, p.y-3), style)
	p.put("p99 ").time(f.P99).put("   max ").time(f.Max).right(inner, dim)
	p.y += lineHeight + 6
}

func (p *Panel) drawCounters(f *profile.FrameReport) {
	p.y += 6
	p.put("steps ").number(f.Steps, 1).put("   draw calls ").count(f.DrawCalls)
	p.put("   allocs ").count(f.Allocs).put("   GCs ").count(float64(f.GCCycles))
	if f.GPUTime > 0 {
		p.put("   GPU ").time(f.GPUTime)
	}
	p.paragraph(0, dim)
}

func (p *Panel) drawHitches(hitches []profile.Hitch) {
	for _, h := range hitches[:min(len(hitches), hitchesShown)] {
		p.y += 8
		top, worst := p.y, &h.Passes[0]
		p.put("Hitch of ").time(h.Duration).put(": ").time(worst.Duration).put(" in ").clipped(worst.Name, inner-indent)
		p.paragraph(indent, bright)
		for i, cause := range h.Causes {
			if i > 0 {
				p.put(", ")
			}
			p.put(cause)
		}
		if len(h.Causes) > 0 {
			p.paragraph(indent, dim)
		}
		p.fill(0, top, 3, p.y-top, render.Hex(warning))
	}
}

func (p *Panel) drawFindings(findings []profile.Finding) {
	count := 0
	for _, f := range findings {
		if f.Kind == profile.Hitching { // they are shown one by one, and for longer
			continue
		}
		if count++; count <= findingsShown {
			p.y += 8
			top := p.y
			p.put(f.Problem).paragraph(indent, bright)
			p.put(f.Advice).paragraph(indent, dim)
			p.fill(0, top, 3, p.y-top, render.Hex(alarm))
		}
	}
	if more := count - findingsShown; more > 0 {
		p.y += 6
		p.put("and ").number(float64(more), 0).put(" more in the report").paragraph(indent, dim)
	}
}

// at returns the pixel of a point in the panel, with x measured from the margin.
func (p *Panel) at(x, y float64) geom.Vec2 { return p.origin.Add(geom.V(margin+x, y).Mul(p.scale)) }

func (p *Panel) fill(x, y, width, height float64, color render.Color) {
	p.pen.Rect(geom.Rect{Min: p.at(x, y), Max: p.at(x+width, y+height)}, render.Ink{Color: color})
}
