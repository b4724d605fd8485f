package rendertest

import (
	"image"
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

// The size of a case's screen, whose metres are pixels until it sets a view.
const screenWidth, screenHeight = 96, 64

// studio builds a case's batches and frames, and sends them to the backend and to the model.
type studio struct {
	testing.TB
	*gallery.Picture
	kit     *kit
	backend driver.Backend
	model   *model
	sent    []string // a line for each call so far
}

func newStudio(tb testing.TB, k *kit, backend driver.Backend) *studio {
	return &studio{TB: tb, Picture: gallery.New(screenWidth, screenHeight), kit: k, backend: backend, model: newModel()}
}

func (s *studio) can(features driver.Capability) bool { return s.kit.info.Capabilities.Has(features) }

// put retains a shape and draws it in the last pass.
func (s *studio) put(shape geom.Shape, in driver.Instance) driver.Index {
	index := s.Retain(shape, in)
	s.Draw(driver.Draw{}, index)
	return index
}

// addPass starts another pass, whose metres are pixels.
func (s *studio) addPass(target driver.TextureID, viewport driver.Viewport) *driver.Pass {
	s.Frame.Passes = append(s.Frame.Passes, driver.Pass{Target: target, Viewport: viewport, View: geom.Identity()})
	return s.Pass()
}

// clear has the last pass start with a colour.
func (s *studio) clear(background color.NRGBA) {
	s.Pass().Clear, s.Pass().Background = true, background
}

// startOver empties the batch and the frame. The backend keeps what it retains.
func (s *studio) startOver() { s.Picture = gallery.New(screenWidth, screenHeight) }

// tryUpload sends a batch to the backend alone.
func (s *studio) tryUpload(batch *driver.Batch) (driver.Stats, error) {
	s.sent = append(s.sent, describeBatch(batch))
	return s.backend.Upload(batch)
}

// trySubmit sends a frame to the backend alone.
func (s *studio) trySubmit(frame *driver.Frame) (driver.Stats, error) {
	s.sent = append(s.sent, describeFrame(frame))
	return s.backend.Submit(frame)
}

// upload sends the batch, and leaves only its tables in it, with nothing dirty.
func (s *studio) upload() driver.Stats {
	s.Helper()
	s.model.upload(&s.Batch)
	stats, err := s.tryUpload(&s.Batch)
	s.wantNoError("Upload", err)
	s.Batch = driver.Batch{Instances: s.Batch.Instances, Points: s.Batch.Points}
	return stats
}

func (s *studio) submit() driver.Stats {
	s.Helper()
	s.model.submit(&s.Frame)
	stats, err := s.trySubmit(&s.Frame)
	s.wantNoError("Submit", err)
	return stats
}

// show uploads, submits and checks, and returns the screen.
func (s *studio) show() *image.RGBA {
	s.Helper()
	s.upload()
	s.submit()
	return s.check()
}

// check holds the screen to the model, and the textures too if they can be read.
func (s *studio) check() *image.RGBA {
	s.Helper()
	screen := s.read(driver.Screen)
	s.compare(driver.Screen, screen)
	if s.can(driver.CapReadPixels) {
		for _, id := range s.model.textureIDs() {
			s.compare(id, s.read(id))
		}
	}
	return screen
}

func (s *studio) read(id driver.TextureID) (pixels *image.RGBA) {
	s.Helper()
	var err error
	if id == driver.Screen && s.kit.read != nil {
		pixels, err = s.kit.read(s.backend)
	} else {
		pixels, err = s.backend.ReadPixels(id)
	}
	if err != nil || pixels == nil {
		s.fail("reading %s gave no image and the error %v, want its pixels", nameOf(id), err)
	}
	return pixels
}

func (s *studio) wantNoError(call string, err error) {
	s.Helper()
	if err != nil {
		s.fail("%s returned the error %q, want none", call, err)
	}
}

// wantInk checks the area in pixels that red covers on black.
func (s *studio) wantInk(screen *image.RGBA, least, most float64, what string) {
	s.Helper()
	var ink float64
	for y := range screen.Rect.Dy() {
		for x := range screen.Rect.Dx() {
			ink += float64(pixelAt(screen, x, y).R) / 255
		}
	}
	if ink < least || ink > most {
		s.fail("%s covers %.2f pixels, want from %.2f to %.2f", what, ink, least, most)
	}
}

// wantPixel checks one pixel against a colour that the case has worked out.
func (s *studio) wantPixel(screen *image.RGBA, x, y int, want uint32) {
	s.Helper()
	if got := pixelAt(screen, x, y); !exactly(premultiplied(rgb(want))).admits(got) {
		s.fail("pixel (%d, %d) from the bottom left is %v, want %v", x, y, got, rgb(want))
	}
}

// pixelAt counts from the bottom left, as views do.
func pixelAt(m *image.RGBA, x, y int) color.RGBA { return m.RGBAAt(m.Rect.Min.X+x, m.Rect.Max.Y-1-y) }
