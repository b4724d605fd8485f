// Package svg is a render backend of your own, on the public API alone: it turns each
// frame into an SVG document. backend.go is the driver contract, shape.go and
// path.go draw one instance, and the program in save draws a world to a file.
package svg

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
)

// Renderer is a [driver.Backend] that turns each frame into an SVG document.
type Renderer struct {
	ledger   *driver.Ledger // refuses malformed input
	tables   driver.Tables  // our copy of the retained rows
	document bytes.Buffer
	path     path // of the shape being drawn
	clips    int  // how many clip paths the document has
}

// New returns a renderer that holds nothing yet.
func New() *Renderer {
	r := &Renderer{}
	r.ledger = driver.NewLedger(r.Info())
	return r
}

// Info declares no capabilities, so the bridge sends only shapes in flat colour.
// It turns text into polygons, and reports what else a world asks for.
func (*Renderer) Info() driver.Info { return driver.Info{Name: "svg"} }

// Upload copies the rows that changed. The batch's memory stays the caller's.
func (r *Renderer) Upload(batch *driver.Batch) (driver.Stats, error) {
	if err := r.ledger.Admit(batch); err != nil {
		return driver.Stats{}, err
	}
	r.tables.Update(batch)
	return batch.Stats(), nil
}

// Submit replaces the document with a picture of the frame.
func (r *Renderer) Submit(frame *driver.Frame) (driver.Stats, error) {
	if err := r.ledger.Check(frame); err != nil {
		return driver.Stats{}, err
	}
	r.document.Reset()
	r.clips = 0
	r.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"`, frame.Width, frame.Height)
	r.printf(` fill-rule="evenodd" clip-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">` + "\n")
	r.clear(frame.Width, frame.Height, color.NRGBA{})
	for i := range frame.Passes {
		r.drawPass(frame, &frame.Passes[i])
	}
	r.printf("</svg>\n")
	return frame.Stats(), nil
}

// Document returns the latest frame. The next Submit overwrites it.
func (r *Renderer) Document() []byte { return r.document.Bytes() }

// ReadPixels fails, as Info says: whoever opens the document makes the pixels.
func (*Renderer) ReadPixels(driver.TextureID) (*image.RGBA, error) {
	return nil, fmt.Errorf("an SVG document has no pixels: %w", errors.ErrUnsupported)
}

// Close drops the rows and the document.
func (r *Renderer) Close() error {
	*r = *New()
	return nil
}

// drawPass writes a nested <svg>, which shifts and clips as a viewport does.
func (r *Renderer) drawPass(frame *driver.Frame, pass *driver.Pass) {
	v := pass.Viewport
	if v.Width <= 0 || v.Height <= 0 {
		return
	}
	r.printf(`<svg x="%d" y="%d" width="%d" height="%d">`+"\n", v.X, frame.Height-v.Y-v.Height, v.Width, v.Height)
	if pass.Clear {
		r.clear(v.Width, v.Height, pass.Background)
	}
	// Within the nested <svg>, the viewport is the whole target.
	stage := raster.NewStage(&driver.Pass{Viewport: driver.Viewport{Width: v.Width, Height: v.Height}, View: pass.View}, image.Pt(v.Width, v.Height))
	var figure raster.Figure
	for _, draw := range pass.Draws {
		for _, index := range draw.Indices {
			if in, points, ok := r.tables.Lookup(frame, index); ok && figure.Place(in, frame.Alpha, &stage) {
				r.drawShape(in, points, &figure)
			}
		}
	}
	r.printf("</svg>\n")
}

// clear hides what is drawn so far under c, as it looks over black.
func (r *Renderer) clear(width, height int, c color.NRGBA) {
	red, green, blue, _ := c.RGBA()
	r.printf(`<rect width="%d" height="%d" fill="#%02x%02x%02x"/>`+"\n", width, height, red>>8, green>>8, blue>>8)
}

func (r *Renderer) printf(format string, args ...any) { fmt.Fprintf(&r.document, format, args...) }
