package rendertest

import (
	"image"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/ecs/geom"
)

func callCases() []testCase {
	return []testCase{
		{name: "Info has a name and never changes", run: func(s *studio) {
			before := s.backend.Info()
			everything(s)
			s.show()
			if after := s.backend.Info(); after != before || before.Name == "" || before.Name != strings.ToLower(before.Name) {
				s.fail("Info was %+v and then %+v, want the same, with a name in lower case", before, after)
			}
		}},
		{name: "arguments are not changed", run: func(s *studio) {
			everything(s)
			pristine := s.Picture
			s.startOver()
			everything(s)
			batch := &s.Batch
			_, err := s.tryUpload(batch)
			s.wantNoError("Upload", err)
			_, err = s.trySubmit(&s.Frame)
			s.wantNoError("Submit", err)
			if !reflect.DeepEqual(*batch, pristine.Batch) {
				s.fail("Upload changed its batch to\n%+v\nwant it left as\n%+v", *batch, pristine.Batch)
			}
			if !reflect.DeepEqual(s.Frame, pristine.Frame) {
				s.fail("Submit changed its frame to\n%+v\nwant it left as\n%+v", s.Frame, pristine.Frame)
			}
		}},
		{name: "a batch's memory is not kept", run: func(s *studio) {
			everything(s)
			batch := s.Batch
			s.upload()
			clear(batch.Instances)
			clear(batch.Points)
			clear(batch.CreateEffects)
			for _, texture := range batch.CreateTextures {
				if texture.Pixels != nil {
					clear(texture.Pixels.Pix)
				}
			}
			for _, patch := range batch.Patches {
				clear(patch.Pixels.Pix)
			}
			s.sent = append(s.sent, "(the caller zeroes the batch's memory)")
			s.submit()
			s.check()
		}},
		{name: "a frame's memory is not kept", run: func(s *studio) {
			everything(s)
			s.upload()
			s.submit()
			for _, pass := range s.Frame.Passes {
				for _, draw := range pass.Draws {
					clear(draw.Indices)
				}
				clear(pass.Lights)
				clear(pass.Effect.Params)
			}
			clear(s.Frame.Instances)
			clear(s.Frame.Points)
			clear(s.Frame.Passes)
			s.sent = append(s.sent, "(the caller zeroes the frame's memory)")
			s.check()
		}},
		{name: "ReadPixels returns a copy", needs: driver.CapReadPixels, run: func(s *studio) {
			everything(s)
			earlier, want := s.show(), s.model.sheets[driver.Screen]
			for _, id := range append(s.model.textureIDs(), driver.Screen) {
				clear(s.read(id).Pix)
			}
			s.sent = append(s.sent, "(the caller zeroes the images that it has read)")
			s.check()
			s.Frame.Passes = nil
			s.submit()
			s.model.sheets[driver.Screen] = want
			s.compare(driver.Screen, earlier)
		}},
		{name: "stats count what was sent", run: countStats},
		{name: "two backends keep apart", run: func(s *studio) {
			everything(s)
			s.upload()
			other := newStudio(s.TB, s.kit, s.kit.create())
			putGrid(other, 24)
			other.show()
			s.show()
			s.wantNoError("Close", other.backend.Close())
			s.show()
		}},
		{name: "a second Close does nothing, and later calls do not panic", run: func(s *studio) {
			everything(s)
			s.show()
			s.wantNoError("Close", s.backend.Close())
			s.wantNoError("a second Close", s.backend.Close())
			defer func() {
				if cause := recover(); cause != nil {
					s.fail("a call after Close panicked with %v, want an error at most", cause)
				}
			}()
			_, _ = s.tryUpload(&s.Batch)
			_, _ = s.trySubmit(&s.Frame)
			_, _ = s.backend.ReadPixels(driver.Screen)
		}},
	}
}

// everything builds one picture with each kind of memory that the backend can be sent.
func everything(s *studio) {
	s.clear(rgb(slate))
	if s.can(driver.CapTextures | driver.CapEffects) {
		grade(s)
	}
	list := append(s.landmarks(), s.Transient(geom.Polygon(ell()...), gallery.At(20, 12, 1, rgba(0xffffff80))))
	slices.Reverse(list) // a backend that sorts in place shows itself
	s.Draw(driver.Draw{}, list...)
	s.Batch.DirtyInstances = []driver.Range{{First: 1, Count: 1}, {Count: 1}}
	if s.can(driver.CapTextures) {
		sheet := s.Texture(mosaic(4, 4))
		s.Batch.Patches = []driver.Patch{{ID: sheet, At: image.Pt(1, 1), Pixels: mosaic(2, 2)}}
		s.Draw(driver.Draw{Texture: sheet}, s.Transient(geom.Box(20, 20), flagged(at(84, 12, white), driver.Textured)))
	}
	if s.can(driver.CapLights) {
		s.Pass().Lights = []driver.Light{{Position: geom.V(52, 54), Radius: 30, Color: rgb(white), Intensity: 2, Casters: list[2:]}}
	}
}

func countStats(s *studio) {
	// A backend may join any of the plain count's calls. It may also start the screen, and each pass, with one.
	want := func(call string, got driver.Stats, instances, size, plain int) {
		s.Helper()
		least, most := 0, 0
		if plain > 0 {
			least, most = 1, plain+1+len(s.Frame.Passes)
		}
		if got.Instances != instances || got.Bytes != size || got.DrawCalls < least || got.DrawCalls > most || got.GPUTime < 0 {
			s.fail("%s counted %+v, want %d instances, %d bytes and from %d to %d draw calls", call, got, instances, size, least, most)
		}
	}
	list := s.landmarks()
	s.Draw(driver.Draw{})
	s.Draw(driver.Draw{}, list[0])
	want("Upload", s.upload(), 2, 2*sizeof.Instance+6*sizeof.Point, 0)
	s.Batch.DirtyInstances = []driver.Range{{First: 1, Count: 1}}
	want("Upload", s.upload(), 1, sizeof.Instance, 0)
	want("Upload", s.upload(), 0, 0, 0)
	size, drawCalls := sizeof.Instance+4*sizeof.Index, 2
	for range 5 { // a count that is never reset outgrows the bounds
		want("Submit", s.submit(), 1, size, drawCalls)
	}
	if s.can(driver.CapLights) {
		s.Pass().Lights = []driver.Light{floodlight(0, 0), floodlight(0, 60, list...)}
		size, drawCalls = size+3*sizeof.Index, drawCalls+3
		want("Submit", s.submit(), 1, size, drawCalls)
	}
	if s.can(driver.CapTextures) {
		s.Batch.Patches = []driver.Patch{{ID: s.Target(9, 9), Pixels: mosaic(2, 3)}}
		s.Texture(mosaic(5, 4))
		want("Upload", s.upload(), 0, 4*(2*3+5*4), 0)
	}
	if s.can(driver.CapTextures | driver.CapEffects) {
		grade(s)
		s.upload()
		want("Submit", s.submit(), 1, size, drawCalls+1)
	}
}
