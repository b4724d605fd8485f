package hud

import (
	"strconv"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/render"
)

// Put, number, count, time and clipped add to the text being built. Left, right and
// paragraph draw it. No number is over five characters long, so that the columns never meet.

func (p *Panel) put(text string) *Panel {
	p.line = append(p.line, text...)
	return p
}

func (p *Panel) number(n float64, decimals int) *Panel {
	p.line = strconv.AppendFloat(p.line, n, 'f', decimals, 64)
	return p
}

// threeDigits has a decimal where that makes no more than three digits.
func (p *Panel) threeDigits(n float64) *Panel {
	if n < 99.95 {
		return p.number(n, 1)
	}
	return p.number(n, 0)
}

func (p *Panel) count(n float64) *Panel {
	switch {
	case n >= 999.5e6:
		return p.threeDigits(n / 1e9).put("G")
	case n >= 999.5e3:
		return p.threeDigits(n / 1e6).put("M")
	case n >= 9999.5:
		return p.number(n/1e3, 0).put("k")
	default:
		return p.number(n, 0)
	}
}

func (p *Panel) time(d time.Duration) *Panel {
	switch ns := float64(d); {
	case ns >= 999.5e6:
		return p.threeDigits(ns / 1e9).put(" s")
	case ns >= 999.5e3:
		return p.threeDigits(ns / 1e6).put(" ms")
	default:
		return p.number(ns/1e3, 0).put(" µs")
	}
}

// clipped adds as much of a name as keeps the text within a width.
func (p *Panel) clipped(name string, width float64) *Panel {
	const longest = 64 // bytes that could ever fit
	start := len(p.line)
	if len(name) <= longest && p.put(name).width() <= width {
		return p
	}
	for end := min(len(name)-1, longest); end >= 0; end-- {
		if p.line = p.line[:start]; utf8.RuneStart(name[end]) && (p.put(name[:end]).put("…").width() <= width || end == 0) {
			break
		}
	}
	return p
}

// measure returns the size of the text so far, before scaling.
func (p *Panel) measure(style render.TextStyle) (width, height float64) {
	size := p.pen.Measure(unsafe.String(unsafe.SliceData(p.line), len(p.line)), style) // which keeps only a copy
	return size.X / p.scale, size.Y / p.scale
}

func (p *Panel) width() float64 {
	width, _ := p.measure(p.style(bright))
	return width
}

func (p *Panel) take() (text []byte) {
	text, p.line = p.line, p.line[:0]
	return text
}

func (p *Panel) style(color uint32) render.TextStyle {
	return render.TextStyle{Size: textSize * p.scale, Color: render.Hex(color)}
}

func (p *Panel) left(x float64, color uint32) {
	p.pen.TextBytes(p.take(), p.at(x, p.y), p.style(color))
}

func (p *Panel) right(x float64, color uint32) {
	style := p.style(color)
	style.Align = render.AlignRight
	p.pen.TextBytes(p.take(), p.at(x, p.y), style)
}

// paragraph wraps the text, and moves down past it.
func (p *Panel) paragraph(x float64, color uint32) {
	style := p.style(color)
	style.Wrap = (inner - x) * p.scale
	_, height := p.measure(style)
	p.pen.TextBytes(p.take(), p.at(x, p.y), style)
	p.y += height + 2
}
