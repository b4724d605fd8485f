package render_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestOnlyChangesAreSent(t *testing.T) {
	const n = 100_000
	f := newField(t, n)
	wantCount(t, "records sent at first", f.frame().upload.Sent, n)
	wantCount(t, "ranges", f.backend.ranges, 1)

	f.pan()
	c := f.frame()
	wantCount(t, "rows visited under moving cameras", c.push.Visited, 0)
	wantCount(t, "bytes sent under moving cameras", c.upload.Bytes, 0)
	wantCount(t, "draw calls", c.submit.DrawCalls, len(f.viewers))
	if c.cull.Visited > n/5 || c.cull.Sent < 3000 {
		t.Errorf("culling tested %d objects to find %d", c.cull.Visited, c.cull.Sent)
	}

	for i := range 10 {
		f.transforms.Edit(f.entities[i*977]).Position.X++
	}
	c = f.frame()
	wantCount(t, "rows visited", c.push.Visited, 10)
	wantCount(t, "records in the batch", c.push.Sent, 10)
	wantCount(t, "bytes sent", c.upload.Bytes, 10*sizeof.Instance)

	for _, e := range f.entities[:100] {
		f.transforms.Set(e, f.transforms.MustGet(e))
		f.sprites.Set(e, f.sprites.MustGet(e))
	}
	wantCount(t, "records sent for equal values", f.frame().upload.Sent, 0)

	f.setFull(true)
	f.sprites.Edit(f.entities[5]).Color = blue
	c = f.frame()
	wantCount(t, "rows visited in full mode", c.push.Visited, n)
	wantCount(t, "records sent in full mode", c.upload.Sent, 1)
	f.setFull(false)
	wantCount(t, "records sent on leaving full mode", f.frame().upload.Sent, 0)
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for _, full := range []bool{false, true} {
		f := newField(t, 5000)
		f.setFull(full)
		render.AddEffect(f.bridge.Bridge, &lamps{})
		render.AddDrawable(f.bridge.Bridge, sparkPainter{})
		f.Spawn(f.transforms.MustGet(f.viewers[0]), lamp{Radius: 5}, sparks{Count: 9}, render.Fill(geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0, 1)), red))
		step := 1.0
		frame := func() {
			step = -step
			for i := range 100 {
				f.transforms.Edit(f.entities[i*37]).Position.X += step
			}
			f.frame()
		}
		for range 20 {
			frame()
		}
		if allocs := testing.AllocsPerRun(20, frame); allocs != 0 {
			t.Errorf("full %v: %v allocations a frame", full, allocs)
		}
	}
}

// editor makes the same random edits to any world that it is given.
type editor struct {
	*stage
	random   *rand.Rand
	entities []ecs.Entity
}

func (d *editor) sprite() render.Sprite {
	r := d.random
	size := float64(r.IntN(4)) // 0 is invalid
	a, b, c := geom.V(-size, 0), geom.V(size, -1), geom.V(0, size)
	shapes := []geom.Shape{geom.Box(size, 2), geom.Circle(size), geom.Polygon(a, b, c), geom.Polygon(a, b.Neg(), c, b), geom.Chain(a, b, c), geom.Segment(b, a)}
	return render.Sprite{
		Shape: shapes[r.IntN(len(shapes))], Color: render.Hex(r.Uint32()).WithAlpha(200), Outline: float64(r.IntN(2)) / 2,
		Order: r.IntN(3) - 1, Layers: render.Layers(r.IntN(4)), Blend: render.Blend(r.IntN(8) / 7), Pivot: geom.V(0, float64(r.IntN(2))),
	}
}

func (d *editor) edit() {
	r := d.random
	pose := geom.Pose{Position: geom.V(r.NormFloat64()*7, r.NormFloat64()*7), Rotation: r.Float64()}
	at := transform.Transform{Position: pose.Position, Rotation: pose.Rotation}
	slot := &d.entities[r.IntN(len(d.entities))]
	switch e := *slot; r.IntN(15) {
	case 0, 1, 2:
		d.Destroy(e)
		*slot = d.Spawn(at, d.sprite())
	case 3:
		d.Destroy(e)
	case 4:
		d.sprites.Set(e, d.sprite())
	case 5:
		d.sprites.Remove(e)
	case 6:
		d.sprites.SetEnabled(e, r.IntN(2) == 0)
	case 7:
		d.SetActive(e, r.IntN(2) == 0)
	case 8:
		_ = d.SetParent(e, d.entities[r.IntN(len(d.entities))]) // a refusal is as good an edit as any
	case 9:
		glide(d.stage, e, geom.Pose{}, pose)
	case 10:
		d.transforms.Remove(e)
	case 11:
		modify(d, e, render.YSort{WithParent: r.IntN(2) == 0})
	case 12:
		modify(d, e, render.Parallax{Factor: geom.V(float64(r.IntN(3))/2, 1), Origin: pose.Position})
	case 13:
		modify(d, e, render.Repeat{Size: geom.V(1, 1), EndlessX: r.IntN(2) == 0})
	default:
		d.transforms.Set(e, at)
	}
}

func modify[T any](d *editor, e ecs.Entity, modifier T) {
	switch store := ecs.Component[T](d.World); d.random.IntN(4) {
	case 0:
		store.Remove(e)
	case 1:
		store.SetEnabled(e, d.random.IntN(2) == 0)
	default:
		store.Set(e, modifier)
	}
}

func TestEveryModeAndARebuildGiveTheSamePicture(t *testing.T) {
	var editors [4]*editor
	for i := range editors {
		d := &editor{softStage(t), rand.New(rand.NewPCG(1, 2)), make([]ecs.Entity, 80)}
		d.width, d.height, d.time.Alpha = 48, 48, 0.4
		d.Spawn(transform.At(0, 0).Turned(1), render.Camera{Viewport: topRight, Layers: 1})
		editors[i] = d
	}
	dirty, full, switching, rebuilt := editors[0], editors[1], editors[2], editors[3]
	full.setFull(true)
	drawn := 0
	for frame := range 150 {
		var sent [len(editors)]int
		for i, d := range editors {
			for range 15 {
				d.edit()
			}
			switch d {
			case switching:
				d.setFull(frame%5 < 2)
			case rebuilt:
				if err := d.bridge.Close(); err != nil {
					t.Fatal(err)
				}
				d.bridge = connect(d.World, soft.New())
			}
			c := d.frame()
			sent[i], drawn = c.upload.Sent, drawn+c.draw.Sent
			if !bytes.Equal(d.picture().Pix, dirty.picture().Pix) {
				t.Fatalf("frame %d: world %d's picture differs", frame, i)
			}
		}
		if sent[0] != sent[1] || sent[0] != sent[2] || len(dirty.reported) != len(full.reported) {
			t.Fatalf("frame %d: sent %v records, with %d and %d reports", frame, sent[:3], len(dirty.reported), len(full.reported))
		}
	}
	if drawn < 5000 || len(dirty.reported) == 0 {
		t.Errorf("the edits drew %d sprites and made %d reports, which proves little", drawn, len(dirty.reported))
	}
}

func TestARefusedUploadIsOfferedAgain(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Fill(unitBox, red))
	s.backend.refusal = errors.New("out of memory")
	_, err := s.tryFrame()
	wantError(t, err, "soft renderer", "out of memory")
	s.backend.refusal = nil
	s.frame()
	s.wantColor(0, 0, red)
}

func TestANewBackendGetsTheWholeWorld(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		render.AddEffect(s.bridge.Bridge, &lamps{})
		s.Spawn(lamp{Radius: 9}, render.Fill(geom.Polygon(geom.V(1, 1), geom.V(5, 0), geom.V(0, 5)), red))
		s.Spawn(render.Sprite{Shape: unitBox, Blend: render.BlendAdd})
		s.frame()
		before := s.picture()
		if err := s.bridge.SetBackend(soft.New()); err != nil {
			t.Fatal(err)
		}
		wantCount(t, "records sent afterwards", s.frame().upload.Sent, 0)
		wantCount(t, "times the old backend was closed", s.backend.closed, 1)
		if !bytes.Equal(before.Pix, s.picture().Pix) {
			t.Error("the picture changed")
		}
	})
}

func TestAnUnfitBackendIsRefused(t *testing.T) {
	for text, weaken := range map[string]func(*spy){
		`"glow": Sprite needs blend modes`: func(s *spy) { s.info.Capabilities = 0 },
		"limits":                           func(s *spy) { s.info.Limits.Instances = 1 },
		"no context":                       func(s *spy) { s.refusal = errors.New("no context") },
	} {
		s, unfit := softStage(t), spyOn(driver.Null{})
		s.Spawn(render.Fill(unitBox, red))
		s.Spawn(ecs.Name("glow"), render.Sprite{Shape: unitBox, Color: green, Blend: render.BlendAdd})
		s.frame()
		weaken(unfit)
		wantError(t, s.bridge.SetBackend(unfit), text, "null")
		s.frame()
		s.wantColor(0, 0, render.Hex(0xffff00))
		s.wantReports()
		wantCount(t, "backends closed", s.backend.closed+unfit.closed, 0)
	}
}

func TestWhatABackendCannotHoldIsReportedAndJoinsLater(t *testing.T) {
	for _, full := range []bool{false, true} {
		weak := spyOn(driver.Null{})
		weak.info.Capabilities, weak.info.Limits = 0, driver.Limits{Instances: 3, Points: 2}
		s := newStage(t, weak)
		s.setFull(full)
		glow := s.Spawn(render.Sprite{Shape: unitBox, Blend: render.BlendAdd})
		s.Spawn(render.Fill(geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0, 1)), red))
		for range 3 {
			s.Spawn(render.Fill(unitBox, red))
		}
		s.frame()
		wantCount(t, "sprites drawn", s.frame().draw.Sent, 1)
		s.wantReports("at most 3 objects", "blend modes, which the null renderer lacks", "in the 2 points")
		s.Destroy(glow)
		wantCount(t, "sprites drawn", s.frame().draw.Sent, 2)
		s.wantReports()
	}
}

func TestCloseClosesTheBackendOnce(t *testing.T) {
	s := softStage(t)
	s.frame()
	if err := errors.Join(s.bridge.Close(), s.bridge.Close()); err != nil {
		t.Fatal(err)
	}
	wantCount(t, "times closed", s.backend.closed, 1)
	s.Spawn(render.Fill(unitBox, red))
	c, err := s.tryFrame()
	wantError(t, err, "closed")
	wantCount(t, "rows visited", c.push.Visited, 0)
}

func TestColoursAndBlendsRoundTripAsText(t *testing.T) {
	for text, want := range map[string]render.Color{"#d9913b": render.Hex(0xd9913b), "#00000000": render.RGBA(0, 0, 0, 0), "": {}} {
		got := red
		err := got.UnmarshalText([]byte(text))
		if back, _ := got.MarshalText(); err != nil || got != want || string(back) != text {
			t.Errorf("%q reads as %v, %v, and is written %q", text, got, err, back)
		}
	}
	for _, text := range []string{"d9913b", "#fff", "#d9913g", "#0011223344"} {
		wantError(t, new(render.Color).UnmarshalText([]byte(text)), text, "#rrggbb")
	}
	var blend render.Blend
	text, _ := render.BlendMultiply.MarshalText()
	if err := blend.UnmarshalText(text); err != nil || blend != render.BlendMultiply {
		t.Errorf("%q reads as %v, %v", text, blend, err)
	}
	wantError(t, blend.UnmarshalText([]byte("screen")), "screen", "multiply")
}
