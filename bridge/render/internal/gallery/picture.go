// Package gallery builds batches and frames for tests. Its large pictures are
// rendertest's benchmarks, and what opengl and soft are held to agree on.
package gallery

import (
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Picture is a batch to upload and a frame to submit.
type Picture struct {
	Name  string
	Batch driver.Batch
	Frame driver.Frame
}

// New returns a picture with one pass to the screen, whose metres are pixels.
func New(width, height int) *Picture {
	return &Picture{Frame: driver.Frame{Width: width, Height: height, Passes: []driver.Pass{{
		Viewport: driver.Viewport{Width: width, Height: height},
		View:     geom.Identity(),
	}}}}
}

// Pass returns the last pass.
func (p *Picture) Pass() *driver.Pass { return &p.Frame.Passes[len(p.Frame.Passes)-1] }

// Retain adds shape to the retained table, drawn as in says. A zero Local becomes the identity.
func (p *Picture) Retain(shape geom.Shape, in driver.Instance) driver.Index {
	b := &p.Batch
	b.Instances = append(b.Instances, withShape(in, shape, &b.Points))
	b.DirtyInstances = []driver.Range{{Count: uint32(len(b.Instances))}}
	b.DirtyPoints = []driver.Range{{Count: uint32(len(b.Points))}}
	return driver.Index(len(b.Instances) - 1)
}

// Transient is Retain for the frame's own table.
func (p *Picture) Transient(shape geom.Shape, in driver.Instance) driver.Index {
	p.Frame.Instances = append(p.Frame.Instances, withShape(in, shape, &p.Frame.Points))
	return driver.Transient | driver.Index(len(p.Frame.Instances)-1)
}

func withShape(in driver.Instance, shape geom.Shape, points *[]driver.Point) driver.Instance {
	if in.Local == (driver.Affine{}) {
		in.Local = driver.Identity()
	}
	in.SetShape(shape)
	in.FirstPoint = uint32(len(*points))
	for i := range int(in.PointCount) {
		*points = append(*points, driver.PointOf(shape.Point(i)))
	}
	return in
}

// Texture adds a texture and returns its id.
func (p *Picture) Texture(pixels *image.RGBA) driver.TextureID {
	id := p.Target(pixels.Rect.Dx(), pixels.Rect.Dy())
	p.Batch.CreateTextures[id-1].Pixels = pixels
	return id
}

// Target adds a transparent texture and returns its id.
func (p *Picture) Target(width, height int) driver.TextureID {
	id := driver.TextureID(len(p.Batch.CreateTextures) + 1)
	p.Batch.CreateTextures = append(p.Batch.CreateTextures, driver.Texture{ID: id, Width: width, Height: height})
	return id
}

// Draw appends a draw of the indices to the last pass.
func (p *Picture) Draw(draw driver.Draw, indices ...driver.Index) {
	draw.Indices = indices
	p.Pass().Draws = append(p.Pass().Draws, draw)
}

// Render draws the picture on backend and reads the screen back.
func (p *Picture) Render(backend driver.Backend) (*image.RGBA, error) {
	if _, err := backend.Upload(&p.Batch); err != nil {
		return nil, err
	}
	if _, err := backend.Submit(&p.Frame); err != nil {
		return nil, err
	}
	return backend.ReadPixels(driver.Screen)
}

// At returns an instance at rest.
func At(x, y, angle float64, c color.NRGBA) driver.Instance {
	pose := driver.PoseOf(geom.Pose{Position: geom.V(x, y), Rotation: angle})
	return driver.Instance{From: pose, To: pose, Color: c}
}

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA { return RGBA(hex<<8 | 0xff) }

// RGBA returns the colour 0xRRGGBBAA.
func RGBA(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 24), G: uint8(hex >> 16), B: uint8(hex >> 8), A: uint8(hex)}
}

// Camera returns the view that shows center in the middle of a viewport.
func Camera(center geom.Vec2, angle, pixelsPerMeter float64, v driver.Viewport) geom.Affine {
	x := geom.V(pixelsPerMeter, 0).Rotate(-angle)
	view := geom.Affine{X: x, Y: x.Perp()}
	view.Origin = geom.V(float64(v.Width), float64(v.Height)).Mul(0.5).Sub(view.ApplyVector(center))
	return view
}

// Step uploads and submits the picture, and returns what Submit counted.
func (p *Picture) Step(tb testing.TB, backend driver.Backend) driver.Stats {
	_, uploadErr := backend.Upload(&p.Batch)
	stats, submitErr := backend.Submit(&p.Frame)
	if err := errors.Join(uploadErr, submitErr); err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
	return stats
}
