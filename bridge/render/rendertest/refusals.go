package rendertest

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/ecs/geom"
)

// wantBatchRefused checks that a batch gets an error, and that none of it is applied.
func (s *studio) wantBatchRefused(what string, batch driver.Batch) {
	s.Helper()
	if len(batch.Instances) == 0 {
		// A sound change comes along, which would erase the first row.
		batch.Instances, batch.DirtyInstances = make([]driver.Instance, 1), []driver.Range{{Count: 1}}
	}
	if _, err := s.tryUpload(&batch); err == nil {
		s.fail("Upload of %s returned no error, want one", what)
	}
	s.submit()
	s.check()
}

func (s *studio) wantFrameRefused(what string, frame *driver.Frame) {
	s.Helper()
	if _, err := s.trySubmit(frame); err == nil {
		s.fail("Submit of %s returned no error, want one", what)
	}
}

// wantPassRefused checks that a pass gets an error, and that the next frame is drawn.
func (s *studio) wantPassRefused(what string, pass driver.Pass) {
	s.Helper()
	pass.Viewport, pass.View = wholeScreen(), geom.Identity()
	s.wantFrameRefused(what, &driver.Frame{Width: screenWidth, Height: screenHeight, Passes: []driver.Pass{pass}})
	s.show()
}

func refusalCases() []testCase {
	cases := []testCase{
		{name: "ranges beyond their table", run: func(s *studio) {
			s.wantBatchRefused("a range past the last row", driver.Batch{Instances: make([]driver.Instance, 2), DirtyInstances: []driver.Range{{Count: 1}, {First: 1, Count: 2}}})
			s.wantBatchRefused("a range that wraps around", driver.Batch{Points: make([]driver.Point, 5), DirtyPoints: []driver.Range{{First: math.MaxUint32, Count: 2}}})
		}},
		{name: "rows that do not exist", run: func(s *studio) {
			for _, index := range []driver.Index{uint32(len(s.Batch.Instances)), driver.Transient} {
				s.wantPassRefused("a draw of row "+describeIndex(index), driver.Pass{Draws: []driver.Draw{{Indices: []driver.Index{index}}}})
			}
		}},
		{name: "casters that do not exist", needs: driver.CapLights, run: func(s *studio) {
			s.wantPassRefused("a caster beyond the table", driver.Pass{Lights: []driver.Light{floodlight(0, 0, 99)}})
		}},
		{name: "malformed textures and patches", needs: driver.CapTextures, run: func(s *studio) {
			sheet := s.Texture(mosaic(4, 4))
			s.upload()
			s.wantBatchRefused("a texture with id 0", driver.Batch{CreateTextures: []driver.Texture{{Width: 1, Height: 1}}})
			s.wantBatchRefused("a texture without height", driver.Batch{CreateTextures: []driver.Texture{{ID: 2, Width: 1}}})
			s.wantBatchRefused("a texture larger than its image", driver.Batch{CreateTextures: []driver.Texture{{ID: 2, Width: 3, Height: 3, Pixels: mosaic(2, 2)}}})
			s.wantBatchRefused("a patch that does not fit", driver.Batch{Patches: []driver.Patch{{ID: sheet, At: image.Pt(3, 0), Pixels: mosaic(2, 2)}}})
			s.wantBatchRefused("a patch without pixels", driver.Batch{Patches: []driver.Patch{{ID: sheet}}})
			s.wantBatchRefused("a patch of a released texture", driver.Batch{DestroyTextures: []driver.TextureID{sheet}, Patches: []driver.Patch{{ID: sheet, Pixels: mosaic(1, 1)}}})
		}},
		{name: "a target that is missing or is also read", needs: driver.CapTextures | driver.CapTargets, run: func(s *studio) {
			target := s.Target(4, 4)
			s.upload()
			s.wantPassRefused("a pass into a texture that does not exist", driver.Pass{Target: 9})
			s.wantPassRefused("a pass that reads its target", driver.Pass{Target: target, Draws: []driver.Draw{{Texture: target, Indices: []driver.Index{0}}}})
		}},
		{name: "sizes beyond the limits", run: beyondTheLimits},
	}
	for i, c := range cases {
		cases[i].run = func(s *studio) {
			s.landmarks()
			s.upload()
			c.run(s)
		}
	}
	return cases
}

func beyondTheLimits(s *studio) {
	limits := s.kit.info.Limits
	reachable := func(what string, limit, bytesEach int) bool {
		const affordable = 256 << 20
		if limit > affordable/bytesEach {
			s.Logf("the limit of %d %s is not tried: that takes over %d MiB", limit, what, affordable>>20)
			return false
		}
		return limit > 0
	}
	if reachable("instances", limits.Instances, sizeof.Instance) {
		rows := make([]driver.Instance, limits.Instances+1)
		s.wantBatchRefused("too many instances", driver.Batch{Instances: rows, DirtyInstances: []driver.Range{{Count: 1}}})
		s.wantFrameRefused("too many transient instances", &driver.Frame{Instances: rows})
		s.Batch.Instances = rows[:limits.Instances-1]
		last := s.put(geom.Box(10, 10), at(10, 10, white))
		s.Batch.DirtyInstances = []driver.Range{{First: last, Count: 1}}
	}
	if reachable("points", limits.Points, sizeof.Point) {
		points := make([]driver.Point, limits.Points+1)
		s.upload()
		s.wantBatchRefused("too many points", driver.Batch{Points: points})
		s.wantFrameRefused("too many transient points", &driver.Frame{Points: points})
		s.Batch.Points = points[:limits.Points]
	}
	if size := limits.TextureSize; reachable("pixels a side", size, 128) {
		s.upload()
		s.wantFrameRefused("too wide a screen", &driver.Frame{Width: size + 1, Height: 1})
		if s.can(driver.CapTextures) {
			s.wantBatchRefused("too high a texture", driver.Batch{CreateTextures: []driver.Texture{{ID: 1, Width: 1, Height: size + 1}}})
			s.Target(size, 1)
		}
	}
	s.show() // at the limits, all is well
}
