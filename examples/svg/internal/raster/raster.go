// Package raster reads back the part of SVG that the renderer writes, so that its drawing
// can be checked and shown. It knows nothing of the driver, and refuses what it does not know.
package raster

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs/geom"
)

// element is any SVG element.
type element struct {
	XMLName  xml.Name
	X        int       `xml:"x,attr"`
	Y        int       `xml:"y,attr"`
	Width    int       `xml:"width,attr"`
	Height   int       `xml:"height,attr"`
	ID       string    `xml:"id,attr"`
	Data     string    `xml:"d,attr"`
	Fill     string    `xml:"fill,attr"`
	Stroke   string    `xml:"stroke,attr"`
	Weight   float64   `xml:"stroke-width,attr"`
	Opacity  *float64  `xml:"opacity,attr"`
	Clip     string    `xml:"clip-path,attr"`
	Edges    string    `xml:"shape-rendering,attr"`
	FillRule string    `xml:"fill-rule,attr"`
	ClipRule string    `xml:"clip-rule,attr"`
	Cap      string    `xml:"stroke-linecap,attr"`
	Join     string    `xml:"stroke-linejoin,attr"`
	Children []element `xml:",any"`
}

type canvas struct {
	*image.RGBA
	viewport image.Rectangle
	clips    map[string][]geom.Vec2
}

// Draw returns the pixels of a document.
func Draw(document []byte) (*image.RGBA, error) {
	var root element
	if err := xml.Unmarshal(document, &root); err != nil {
		return nil, err
	}
	if root.FillRule != "evenodd" || root.ClipRule != "evenodd" || root.Cap != "round" || root.Join != "round" {
		return nil, errors.New("only the even-odd rule and round strokes are known")
	}
	picture := &image.RGBA{}
	if root.Width > 0 && root.Height > 0 {
		picture = image.NewRGBA(image.Rect(0, 0, root.Width, root.Height))
	}
	return picture, canvas{RGBA: picture, clips: map[string][]geom.Vec2{}}.draw(&root)
}

func (c canvas) draw(e *element) (err error) {
	switch e.XMLName.Local {
	case "svg":
		c.viewport = image.Rect(e.X, e.Y, e.X+e.Width, e.Y+e.Height)
		for i := range e.Children {
			err = errors.Join(err, c.draw(&e.Children[i]))
		}
		if e.Width < 0 || e.Height < 0 {
			err = errors.New("a viewport has a negative size")
		}
	case "clipPath":
		c.clips["url(#"+e.ID+")"], err = c.flatten(e.Children[0].Data)
	case "rect":
		e.Data = fmt.Sprintf("M 0 0 L %d 0 L %[1]d %d L 0 %[2]d Z", e.Width, e.Height)
		return c.paint(e)
	case "path":
		return c.paint(e)
	default:
		err = fmt.Errorf("unknown element %q", e.XMLName.Local)
	}
	return err
}

// flatten turns path data into straight pieces, in the picture's pixels.
func (c canvas) flatten(data string) (points []geom.Vec2, err error) {
	words := strings.NewReader(strings.TrimSpace(data))
	next := func() (p geom.Vec2) {
		if _, scanErr := fmt.Fscan(words, &p.X, &p.Y); scanErr != nil || !p.Finite() {
			err = fmt.Errorf("bad point in path %q", data)
		}
		return p.Add(geom.V(float64(c.viewport.Min.X), float64(c.viewport.Min.Y)))
	}
	for command := ""; command == "" || err == nil && words.Len() > 0; {
		_, err = fmt.Fscan(words, &command)
		switch {
		case command == "M" && points == nil, command == "L" && points != nil:
			points = append(points, next())
		case command == "C" && points != nil:
			p, q, r, s := points[len(points)-1], next(), next(), next()
			for t := 1.0 / 16; t <= 1; t += 1.0 / 16 {
				middle := q.Lerp(r, t)
				points = append(points, p.Lerp(q, t).Lerp(middle, t).Lerp(middle.Lerp(r.Lerp(s, t), t), t))
			}
		case command == "Z" && points != nil:
			points = append(points, points[0])
		default:
			return nil, fmt.Errorf("bad command in path %q", data)
		}
	}
	return points, err
}

func (c canvas) paint(e *element) error {
	points, err := c.flatten(e.Data)
	if err != nil {
		return err
	}
	var ink [4]uint8
	if _, err := fmt.Sscanf(cmp.Or(e.Stroke, e.Fill), "#%02x%02x%02x", &ink[0], &ink[1], &ink[2]); err != nil {
		return err
	}
	ink[3] = 255
	opacity := *cmp.Or(e.Opacity, new(1.0))

	b := boundsOf(points).Grow(e.Weight + 1)
	area := image.Rect(int(b.Min.X), int(b.Min.Y), int(b.Max.X), int(b.Max.Y)).Intersect(c.viewport).Intersect(c.Rect)
	covered, clip := newMask(area), newMask(area)
	if e.Fill != "none" {
		covered.fill(points)
	}
	if e.Stroke != "" {
		covered.stroke(points, e.Weight/2)
	}
	if e.Clip != "" {
		clip.fill(c.clips[e.Clip])
	}
	for i, samples := range covered.samples {
		if e.Clip != "" {
			samples &= clip.samples[i]
		}
		share := float64(bits.OnesCount64(samples)) / 64
		if e.Edges == "crispEdges" {
			share = float64(samples >> (4*8 + 4) & 1)
		}
		pixel := c.Pix[c.PixOffset(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()):]
		for channel, level := range ink {
			pixel[channel] = uint8(float64(pixel[channel]) + (float64(level)-float64(pixel[channel]))*share*opacity + 0.5)
		}
	}
	return nil
}

func boundsOf(points []geom.Vec2) geom.Rect {
	bounds := geom.Rect{Min: points[0], Max: points[0]}
	for _, p := range points {
		bounds = bounds.Union(geom.Rect{Min: p, Max: p})
	}
	return bounds
}

// mask has 8 by 8 samples for each pixel of an area, a bit each.
type mask struct {
	area    image.Rectangle
	samples []uint64
}

func newMask(area image.Rectangle) mask { return mask{area, make([]uint64, area.Dx()*area.Dy())} }

// fill adds the inside of a polygon, by the even-odd rule.
func (m mask) fill(points []geom.Vec2) {
	sampleAfter := func(v float64, low, high int) int { return min(max(int(math.Ceil(8*v-0.5)), 8*low), 8*high) - 8*low }
	bounds, crossings := boundsOf(points), []float64{}
	for row := sampleAfter(bounds.Min.Y, m.area.Min.Y, m.area.Max.Y); row < sampleAfter(bounds.Max.Y, m.area.Min.Y, m.area.Max.Y); row++ {
		y, from := float64(m.area.Min.Y)+(float64(row)+0.5)/8, points[len(points)-1]
		crossings = crossings[:0]
		for _, to := range points {
			if (from.Y > y) != (to.Y > y) {
				crossings = append(crossings, from.X+(to.X-from.X)*(y-from.Y)/(to.Y-from.Y))
			}
			from = to
		}
		slices.Sort(crossings)
		// Rows are staggered, or an edge could pass between whole lines of samples.
		stagger := (float64(row*3%8) - 3.5) / 64
		column := func(x float64) int { return sampleAfter(x+stagger, m.area.Min.X, m.area.Max.X) }
		for span := range slices.Chunk(crossings, 2) {
			for x, end := column(span[0]), column(span[1]); x < end; x = x&^7 + 8 {
				m.samples[row/8*m.area.Dx()+x/8] |= (1<<min(end-x&^7, 8) - 1<<(x%8)) << (row % 8 * 8)
			}
		}
	}
}

// stroke adds all within radius of a line: a capsule around each piece.
func (m mask) stroke(points []geom.Vec2, radius float64) {
	const sides = 12 // of a half circle
	capsule := make([]geom.Vec2, 2*(sides+1))
	for i, to := range points[1:] {
		from := points[i]
		for j := range sides + 1 {
			offset := geom.V(0, -radius).Rotate(to.Sub(from).Angle() + math.Pi*float64(j)/sides)
			capsule[j], capsule[sides+1+j] = to.Add(offset), from.Sub(offset)
		}
		m.fill(capsule)
	}
}
