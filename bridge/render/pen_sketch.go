package render

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// What one sketch holds, so that memory is bounded even if no picture is ever made.
const (
	maxStrokes      = 1 << 17
	maxSketchPoints = 1 << 20
	maxSketchBytes  = 1 << 20
)

// drawing is the resource behind a world's pens.
type drawing struct {
	size     geom.Vec2
	measured []byte

	next, shown sketch // for the coming picture, and for the one being made
	step        sketch // of the latest step
	inStep      bool

	// A pen may be in a parallel system, so the bridge reports for it.
	faults         []error
	refused, spilt bool
}

// sketch is what pens have drawn, in order.
type sketch struct {
	strokes           []stroke
	figures           []driver.Instance
	writings          []writing
	points            []driver.Point
	text              []byte
	onScreen, inWorld bool
}

// stroke is one call of a pen: a figure or a writing.
type stroke struct {
	nib
	index   int32
	written bool
	blend   Blend
}

type writing struct {
	style      TextStyle
	at         geom.Vec2
	start, end int
}

func (s *sketch) reset() {
	*s = sketch{strokes: s.strokes[:0], figures: s.figures[:0], writings: s.writings[:0], points: s.points[:0], text: s.text[:0]}
}

func (s *sketch) add(stroke stroke) {
	s.strokes, s.onScreen, s.inWorld = append(s.strokes, stroke), s.onScreen || stroke.screen, s.inWorld || !stroke.screen
}

// open returns the sketch that pens draw into now.
func (d *drawing) open() *sketch {
	if d.inStep {
		return &d.step
	}
	return &d.next
}

// room returns the open sketch if one more stroke fits in it, and otherwise nil.
func (d *drawing) room(points, bytes int) *sketch {
	s := d.open()
	if len(s.strokes) < maxStrokes && len(s.points)+points <= maxSketchPoints && len(s.text)+bytes <= maxSketchBytes {
		return s
	}
	if !d.spilt {
		d.spilt = true
		d.faults = append(d.faults, fmt.Errorf("pens drew more than %d things, %d points or %d bytes of text for one picture; the rest is left out",
			maxStrokes, maxSketchPoints, maxSketchBytes))
	}
	return nil
}

func (d *drawing) refuse(call, reason string) {
	if !d.refused {
		d.refused = true
		d.faults = append(d.faults, fmt.Errorf("a call of Pen.%s drew nothing: %s", call, reason))
	}
}

const wantPlace = "its positions, angle and sizes must be numbers within ±" + maxLengthText + ", and its sizes 0 or more"

// figure adds an instance that has a shape, and reports whether it did. The caller then appends its points.
func (p Pen) figure(call string, in driver.Instance, at geom.Pose, ink Ink, valid bool) bool {
	d := p.drawing
	switch {
	case !valid || !inRange(at.Position) || !inRange(geom.V(at.Rotation, 0)):
		d.refuse(call, wantPlace)
		return false
	case !isLength(ink.Width) || !isLength(ink.Corner) || ink.Blend > BlendMultiply:
		d.refuse(call, "its ink's Width and Corner must "+wantLength+", and its Blend alpha, add or multiply")
		return false
	}
	s := d.room(int(in.PointCount), 0)
	if s == nil {
		return false
	}
	if at.Rotation != 0 {
		at.Rotation = math.Remainder(at.Rotation, 2*math.Pi) // a wheel's angle would outrun single precision
	}
	in.From, in.To, in.Local, in.FirstPoint = driver.PoseOf(at), driver.PoseOf(at), driver.Identity(), uint32(len(s.points))
	in.Color, in.Stroke, in.Corner = ink.Color.NRGBA(), float32(ink.Width), float32(ink.Corner)
	if p.pixels {
		in.Flags = driver.PixelStroke
	}
	s.add(stroke{nib: p.nib, index: int32(len(s.figures)), blend: ink.Blend})
	s.figures = append(s.figures, in)
	return true
}

func (p Pen) path(call string, kind driver.Kind, points []geom.Vec2, ink Ink) {
	if len(points) < 2 || kind == driver.KindPolygon && len(points) < 3 {
		return
	}
	origin, valid := points[0], true
	var bounds geom.Rect
	for _, point := range points {
		offset := point.Sub(origin)
		bounds, valid = bounds.Union(geom.Rect{Min: offset, Max: offset}), valid && inRange(point)
	}
	in := driver.Instance{Kind: kind, Min: driver.PointOf(bounds.Min), Max: driver.PointOf(bounds.Max), PointCount: uint32(len(points))}
	if p.figure(call, in, geom.Pose{Position: origin}, ink, valid) {
		s := p.drawing.open()
		for _, point := range points {
			s.points = append(s.points, driver.PointOf(point.Sub(origin)))
		}
	}
}

// write adds a writing, and returns the sketch to which the caller must append its bytes, or nil.
func (p Pen) write(bytes int, at geom.Vec2, style TextStyle) *sketch {
	d := p.drawing
	if f, flawed := style.flaw(); flawed {
		d.refuse("Text", "its style's "+f.field+" must "+f.want)
		return nil
	}
	if !inRange(at) {
		d.refuse("Text", wantPlace)
		return nil
	}
	if want := p.fonts.missed(style.Font); want != "" {
		d.faults = append(d.faults, fmt.Errorf("a pen wrote in the font %q; it must %s", style.Font, want))
	}
	s := d.room(0, bytes)
	if s != nil {
		style.Size = p.textSize(style.Size)
		s.add(stroke{nib: p.nib, index: int32(len(s.writings)), written: true})
		s.writings = append(s.writings, writing{style, at, len(s.text), len(s.text) + bytes})
	}
	return s
}
