package hud

import (
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/sync/profile"
)

const (
	graphHeight = 72
	barWidth    = 2
	bars        = inner / barWidth
	// The graph's top is this times a power of two, so 60 frames a second is always a round part of it.
	lowestCeiling = time.Second / 60 / 256
)

type layer struct {
	name  string
	color uint32
	time  time.Duration
}

// layersOf returns the parts of a frame from the bottom of its bar up.
func layersOf(m profile.Moment) [4]layer {
	return [...]layer{
		{"bridge", bridgeColor, m.Bridge}, {"backend", backendColor, m.Backend}, {"user", userColor, m.User}, {"other", otherColor, m.Other},
	}
}

func (p *Panel) drawGraph() {
	p.fill(0, p.y, inner, graphHeight, render.Hex(well))
	ceiling := p.ceiling()
	legend := layersOf(profile.Moment{})
	for age, m := range p.recorder.History() {
		if age >= bars {
			continue
		}
		x, room := float64(inner-(age+1)*barWidth), float64(graphHeight)
		for i, l := range layersOf(m) {
			legend[i].time += l.time
			height := min(graphHeight*float64(l.time)/float64(ceiling), room)
			if room -= height; height >= 0.1 {
				p.fill(x, p.y+room, barWidth, height, render.Hex(l.color))
			}
		}
		if m.DroppedSteps > 0 || m.Duration > ceiling {
			p.fill(x, p.y, barWidth, 3, render.Hex(alarm))
		}
	}
	p.fill(0, p.y+graphHeight/2, inner, 1, render.Hex(bright).WithAlpha(50))
	p.fill(0, p.y, p.time(ceiling).width()+8, lineHeight, render.Hex(well).WithAlpha(220))
	p.left(4, dim)

	p.y += graphHeight + 6
	p.drawLegend(legend)
}

// drawLegend gives each layer its share of the frames, which is short whatever they take.
func (p *Panel) drawLegend(sums [4]layer) {
	var total time.Duration
	for _, l := range sums {
		total += l.time
	}
	for i, l := range sums {
		x := [...]float64{0, 92, 196, 280}[i] // by the length of the names
		p.fill(x, p.y+4, 7, 7, render.Hex(l.color))
		p.put(l.name).put(" ").number(100*float64(l.time)/float64(max(total, 1)), 0).put("%").left(x+10, dim)
	}
	p.y += lineHeight + 6
}

// ceiling leaves room for all but a few frames, so that one hitch does not flatten the rest.
func (p *Panel) ceiling() time.Duration {
	for ceiling := lowestCeiling; ; ceiling *= 2 {
		frames, above := 0, 0
		for age, m := range p.recorder.History() {
			if age < bars {
				frames++
				if m.Duration > ceiling {
					above++
				}
			}
		}
		if above <= frames/20 || ceiling > time.Minute {
			return ceiling
		}
	}
}
