package tiles_test

import (
	"bytes"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

const tilesInAChunk, sixtieth = 16 * 16, time.Second / 60

// viewOfSquare returns a rig that shows 80 by 45 tiles of a full map, after its first frame.
func viewOfSquare(tb testing.TB, side int) (*drawRig, ecs.Entity) {
	r := newDrawRig(tb, driver.Null{}, 160, 90)
	r.animate()
	e := r.Spawn(r.square(side))
	r.move(r.camera, 10, -10)
	r.tick(0)
	return r, e
}

func TestAFrameCostsWhatIsSeenAndWhatChanged(t *testing.T) {
	small, _ := viewOfSquare(t, 100)
	r, e := viewOfSquare(t, 1000)
	r.wantCount("records in the first frame", r.backend.sent, 80*45, 6*4*tilesInAChunk)
	r.wantCount("indices, against those of a small map", r.backend.indices, small.backend.indices, small.backend.indices)
	r.wantCount("draw calls", r.backend.calls, 1, 1)

	sent := func(what string, least, most int, edit func()) {
		t.Helper()
		edit()
		r.tick(0)
		r.wantCount("records sent after "+what, r.backend.sent, least, most)
	}
	sent("nothing", 0, 0, func() {})
	sent("a small move of the camera", 0, 0, func() { r.move(r.camera, 1, 0) })
	sent("an edit that changes nothing", 0, 0, func() { r.layer(e).Order = 0 })
	sent("an edit out of view", 0, 0, func() { r.layer(e).Fill(image.Rect(200, 200, 400, 400), motley) })
	sent("replacing a tile", 1, 1, func() { r.layer(e).Set(image.Pt(21, 20), motley) })
	sent("digging a tile", 1, tilesInAChunk, func() { r.layer(e).Set(image.Pt(33, 33), tiles.Empty) })
	sent("a change to full mode", 0, 0, func() { r.frame.SetFull(true) })
	r.frame.SetFull(false)

	total := 0
	for range 15 {
		r.tick(11 * time.Millisecond)
		total += r.backend.sent
	}
	r.wantCount("records sent in one turn of an animation", total, 2, 2)
}

func TestASteadyFrameOfTilesAllocatesNothing(t *testing.T) {
	r, e := viewOfSquare(t, 200)
	r.layer(e).Fill(image.Rect(20, 20, 30, 30), motley)
	r.layer(e).CastShadows = true
	r.Spawn(*r.layer(e), render.Parallax{Factor: geom.V(0.9, 1)}, render.YSort{})
	r.Spawn(transform.At(30, -30), tiles.NewSprite(r.atlas, 1), render.Light{Radius: 10})
	places := ecs.Write[transform.Transform](r.World)
	r.wantCount("allocations", alloctest.Count(func() {
		for i := range 200 {
			places.Edit(r.camera).Position.X += float64(i/100*2-1) / -10
			r.tick(sixtieth)
		}
	}), 0, 0)
}

func TestMemoryFollowsWhatIsSeenAndAlive(t *testing.T) {
	r, e := viewOfSquare(t, 1000)
	places, most := ecs.Write[transform.Transform](r.World), 0
	for i := range 100 {
		places.Edit(r.camera).Position = transform.At(float64(50+i%10*100), -float64(50+i/10*100)).Position
		r.tick(0)
		most = max(most, r.backend.rows)
	}
	r.wantCount("rows while jumping over a million tiles", most, 80*45, 400*tilesInAChunk)
	r.Destroy(e)
	for range 1000 {
		r.tick(0)
	}
	r.wantCount("rows long after", r.backend.rows, 0, 0)
	r.wantCount("textures long after", r.backend.textures, 0, 0)
}

func TestThePictureSurvivesTheCompactionOfRows(t *testing.T) {
	r := newDrawRig(t, soft.New(), 8, 8)
	var crowd []ecs.Entity
	for range 20_000 {
		crowd = append(crowd, r.Spawn(transform.At(100, 100), render.Sprite{}))
	}
	r.Spawn(r.square(16))
	r.tick(0)
	want := r.picture().Pix
	for _, e := range crowd {
		r.Destroy(e)
	}
	for frame := range 600 {
		if r.tick(0); !bytes.Equal(r.picture().Pix, want) {
			t.Fatalf("the picture changes in frame %d", frame)
		}
	}
	r.wantCount("rows", r.backend.rows, tilesInAChunk, tilesInAChunk+1)
}

func TestAMapSeenFromAfarCostsAboutItsPixels(t *testing.T) {
	r := newDrawRig(t, soft.New(), 100, 100)
	l := r.row()
	l.Fill(image.Rect(0, 0, 1024, 512), redTile)
	l.Fill(image.Rect(0, 512, 1024, 1024), blueTile)
	e := r.Spawn(l)
	*ecs.Write[transform.Transform](r.World).Edit(r.camera) = transform.At(512, -512)
	ecs.Write[render.Camera](r.World).Edit(r.camera).Height = 1024
	want := imageOf("R")
	want.Pix = slices.Concat(bytes.Repeat(want.Pix, 5000), bytes.Repeat(imageOf("B").Pix, 5000))
	r.tick(0)
	r.wantCount("indices", r.backend.indices, 100*100/4, 2*100*100)
	if !bytes.Equal(r.picture().Pix, want.Pix) {
		t.Error("the picture is not half red and half blue")
	}
	r.layer(e).Fill(image.Rect(0, 0, 100, 100), greenTile)
	if r.tick(0); r.picture().RGBAAt(4, 4) != inks['G'] {
		t.Error("an edit does not show")
	}
}

func BenchmarkLargeMapToFirstFrame(b *testing.B) {
	for name, height := range map[string]float64{"near": 45, "whole": 2000} {
		b.Run(name, func(b *testing.B) {
			var megabytes float64
			for b.Loop() {
				b.StopTimer()
				before := alloctest.LiveHeap()
				b.StartTimer()
				r := newDrawRig(b, driver.Null{}, 1280, 720)
				*ecs.Write[transform.Transform](r.World).Edit(r.camera) = transform.At(1000, -1000)
				ecs.Write[render.Camera](r.World).Edit(r.camera).Height = height
				r.Spawn(r.square(2000))
				r.tick(0)
				b.StopTimer()
				megabytes = (alloctest.LiveHeap() - before) / 1e6
				b.StartTimer()
			}
			b.ReportMetric(megabytes, "MB")
		})
	}
}

// BenchmarkLargeMapAgainstSmall times frames of a 2,000x2,000 map and of a 100x100 one by turns, and reports the medians.
func BenchmarkLargeMapAgainstSmall(b *testing.B) {
	for name, edit := range map[string]func(r *drawRig, e ecs.Entity, frame int){
		"still":  func(*drawRig, ecs.Entity, int) {},
		"moving": func(r *drawRig, e ecs.Entity, frame int) { r.move(e, float64(frame%2*2-1), 0) },
		"digging": func(r *drawRig, e ecs.Entity, frame int) {
			cell, tile := image.Pt(10+frame*7%80, 10+frame/80%45), tiles.Empty
			if r.layer(e).Get(cell) == tiles.Empty {
				tile = redTile
			}
			r.layer(e).Set(cell, tile)
		},
	} {
		b.Run(name, func(b *testing.B) {
			var rigs [2]*drawRig
			var maps [2]ecs.Entity
			var times [2][]time.Duration
			rigs[0], maps[0] = viewOfSquare(b, 2000)
			rigs[1], maps[1] = viewOfSquare(b, 100)
			for frame := 0; b.Loop(); frame++ {
				for i, r := range rigs {
					start := time.Now()
					edit(r, maps[i], frame)
					r.tick(sixtieth)
					times[i] = append(times[i], time.Since(start))
				}
			}
			median := func(all []time.Duration) float64 { return float64(slices.Sorted(slices.Values(all))[len(all)/2]) }
			b.ReportMetric(median(times[0])/1e3, "µs/frame")
			b.ReportMetric(median(times[0])/median(times[1]), "ratio")
		})
	}
}
