package render

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// What one buffer holds, so that memory is bounded even if no picture is ever made.
const (
	maxPenCommands = 1 << 17
	maxPenPoints   = 1 << 20
	maxPenBytes    = 1 << 20
)

// drawing is the resource behind a world's pens.
type drawing struct {
	ecs.Wiring
	size     geom.Vec2
	measured []byte

	next, shown penBuffer // for the coming picture, and for the one being made
	simulated   penBuffer // of the latest Simulate
	step        penBuffer // of the latest step

	simulating, inStep bool
	repeating          bool // a frame that has been drawn already, so the buffers are left alone

	// A pen may be in a parallel system, so the bridge reports for it.
	faults              []error
	refused, overflowed bool
}

// penBuffer is what pens have drawn, in order.
type penBuffer struct {
	commands          []penCommand
	shapes            []driver.Instance
	texts             []penText
	points            []driver.Point
	text              []byte
	onScreen, inWorld bool
}

// penCommand is one call of a pen: a shape, an image or a text.
type penCommand struct {
	nib
	index   int32
	isText  bool
	blend   Blend
	texture string // of an image
}

type penText struct {
	style      TextStyle
	at         geom.Vec2
	start, end int
}

func (s *penBuffer) reset() {
	*s = penBuffer{commands: s.commands[:0], shapes: s.shapes[:0], texts: s.texts[:0], points: s.points[:0], text: s.text[:0]}
}

func (s *penBuffer) add(command penCommand) {
	s.commands, s.onScreen, s.inWorld = append(s.commands, command), s.onScreen || command.screen, s.inWorld || !command.screen
}

// open returns the buffer that pens draw into now.
func (d *drawing) open() *penBuffer {
	switch {
	case d.inStep:
		return &d.step
	case d.simulating:
		return &d.simulated
	default:
		return &d.next
	}
}

// room returns the open buffer if one more command fits in it, and otherwise nil.
func (d *drawing) room(points, bytes int) *penBuffer {
	if d.repeating {
		return nil
	}
	s := d.open()
	if len(s.commands) < maxPenCommands && len(s.points)+points <= maxPenPoints && len(s.text)+bytes <= maxPenBytes {
		return s
	}
	if !d.overflowed {
		d.overflowed = true
		d.faults = append(d.faults, fmt.Errorf("pens drew more than %d things, %d points or %d bytes of text for one picture; the rest is left out",
			maxPenCommands, maxPenPoints, maxPenBytes))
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

// addShape adds an instance that has a shape, and reports whether it did. The caller then appends its points.
func (p Pen) addShape(call string, in driver.Instance, at geom.Pose, ink Ink, valid bool) bool {
	d := p.drawing
	switch {
	case !valid || !inRange(at.Position) || !inRange(geom.V(at.Rotation, 0)):
		d.refuse(call, wantPlace)
		return false
	case !isLength(ink.Width) || !isLength(ink.Corner):
		d.refuse(call, "its ink's Width and Corner must "+wantLength)
		return false
	case ink.Blend > BlendMultiply:
		d.refuse(call, "its Blend must be alpha, add or multiply")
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
	s.add(penCommand{nib: p.nib, index: int32(len(s.shapes)), blend: ink.Blend})
	s.shapes = append(s.shapes, in)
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
	if p.addShape(call, in, geom.Pose{Position: origin}, ink, valid) {
		s := p.drawing.open()
		for _, point := range points {
			s.points = append(s.points, driver.PointOf(point.Sub(origin)))
		}
	}
}

// write adds a text, and returns the buffer to which the caller must append its bytes, or nil.
func (p Pen) write(bytes int, at geom.Vec2, style TextStyle) *penBuffer {
	d := p.drawing
	if f := style.flaw(); f.found() {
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
		s.add(penCommand{nib: p.nib, index: int32(len(s.texts)), isText: true})
		s.texts = append(s.texts, penText{style, at, len(s.text), len(s.text) + bytes})
	}
	return s
}
