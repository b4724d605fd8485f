package render_test

import (
	"errors"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestEveryShapeIsDrawn(t *testing.T) {
	a, b, c := geom.V(-6, -6), geom.V(6, -6), geom.V(0, 6)
	for name, test := range map[string]struct {
		sprite  render.Sprite
		in, out geom.Vec2
	}{
		"box":          {render.Fill(geom.Box(8, 4), red), geom.V(3.5, 1.5), geom.V(0, 2.5)},
		"circle":       {render.Fill(geom.Circle(5), red), geom.V(4.5, 0), geom.V(4.5, 4.5)},
		"capsule":      {render.Fill(geom.Capsule(16, 8), red), geom.V(4, 3.5), geom.V(7.5, 3.5)},
		"polygon":      {render.Fill(geom.Polygon(a, b, c), red), geom.V(0, 0), geom.V(5, 5)},
		"outlined box": {render.Outline(geom.Box(8, 8), red, 1), geom.V(3.5, 0), geom.V(0, 0)},
		"segment":      {render.Outline(geom.Segment(b, c), red, 1), geom.V(3, 0), geom.V(0, 0)},
		"chain":        {render.Outline(geom.Chain(a, b, c), red, 1), geom.V(0, -6), geom.V(-3, 0)},
		"loop":         {render.Outline(geom.Loop(a, b, c), red, 1), geom.V(-3, 0), geom.V(0, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			s := softStage(t)
			s.Spawn(test.sprite)
			s.frame()
			s.wantColor(test.in.X, test.in.Y, red)
			s.wantColor(test.out.X, test.out.Y, black)
			s.wantReports()
		})
	}
}

func TestASpriteWithoutAColourIsWhite(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Sprite{Shape: unitBox})
	s.frame()
	s.wantColor(0, 0, white)
}

func TestDrawOrderIsExplicitOrderThenAge(t *testing.T) {
	type marker struct{ int }
	inBothModes(t, func(_ *testing.T, s *stage) {
		bar := geom.Box(4, 4)
		unrelated := s.Spawn(transform.At(0, 8), render.Fill(unitBox, white))
		a := s.Spawn(transform.At(-2, 0), render.Fill(bar, red))
		s.Spawn(transform.At(0, 0), render.Fill(bar, green))
		s.frame()

		// The youngest takes the lowest row, and the oldest moves to the last table.
		s.Destroy(unrelated)
		s.frame()
		s.Spawn(transform.At(2, 0), render.Fill(bar, blue))
		ecs.Component[marker](s.World).Add(a, marker{1})
		s.frame()
		s.wantColor(-3, 0, red)
		s.wantColor(-1, 0, green)
		s.wantColor(1, 0, blue)

		s.sprites.Edit(a).Order = 1
		wantCount(s.tb, "records sent for a new order", s.frame().upload.Sent, 0)
		s.wantColor(-1, 0, red)
	})
}

func TestOnlyAChangeOfBlendSplitsADraw(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Fill(geom.Box(8, 8), red))
	s.Spawn(transform.At(6, 6), render.Fill(geom.Circle(1), blue))
	wantCount(t, "draw calls", s.frame().submit.DrawCalls, 1)

	s.Spawn(render.Sprite{Shape: geom.Box(4, 4), Color: green, Blend: render.BlendAdd})
	s.Spawn(render.Fill(unitBox, blue))
	wantCount(t, "draw calls", s.frame().submit.DrawCalls, 3)
	s.wantColor(1.5, 0, render.Hex(0xffff00))
	s.wantColor(0, 0, blue)
}

func TestHiddenSpritesAreNotDrawn(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		e := s.Spawn(render.Fill(unitBox, red))
		for _, show := range []func(bool){
			func(on bool) { s.sprites.SetEnabled(e, on) },
			func(on bool) { s.SetActive(e, on) },
			func(on bool) {
				if s.sprites.Remove(e); on {
					s.sprites.Add(e, render.Fill(unitBox, red))
				}
			},
		} {
			s.frame()
			x := s.transforms.MustGet(e).Position.X
			show(false)
			s.frame()
			s.wantColor(x, 0, black)
			s.transforms.Edit(e).Position.X += 2
			show(true)
			s.frame()
			s.wantColor(x, 0, black)
			s.wantColor(x+2, 0, red)
		}
	})
}

func TestInvalidSpritesAreLeftOutAndReportedOnce(t *testing.T) {
	nan, o := math.NaN(), geom.V(0, 0)
	for _, test := range []struct {
		field  string
		sprite render.Sprite
		at     transform.Transform
	}{
		{field: "Sprite.Filter", sprite: render.Sprite{Texture: "a", Filter: 9}},
		{field: "Sprite.Shape", sprite: render.Fill(geom.Box(1, 0), red)},
		{field: "Sprite.Shape", sprite: render.Fill(geom.Circle(nan), red)},
		{field: "Sprite.Shape", sprite: render.Fill(geom.Polygon(), red)},
		{field: "Sprite.Shape", sprite: render.Fill(geom.Polygon(o, geom.V(1, 1), geom.V(2, 2)), red)},
		{field: "Sprite.Shape", sprite: render.Fill(geom.Chain(o), red)},
		{field: "Sprite.Shape", sprite: render.Fill(geom.Segment(o, geom.V(math.Inf(1), 0)), red)},
		{field: "Sprite.Outline", sprite: render.Outline(unitBox, red, -1)},
		{field: "Sprite.Blend", sprite: render.Sprite{Shape: unitBox, Blend: 9}},
		{field: "Transform.Position", sprite: render.Fill(unitBox, red), at: transform.At(nan, 0)},
		{field: "Transform.Rotation", sprite: render.Fill(unitBox, red), at: transform.At(0, 0).Turned(nan)},
		{field: "Transform.Scale", sprite: render.Fill(unitBox, red), at: transform.At(0, 0).Scaled(1e300, 1)},
	} {
		inBothModes(t, func(t *testing.T, s *stage) {
			s.Spawn(transform.At(5, 5), render.Fill(unitBox, blue))
			e := s.Spawn(ecs.Name("crate"), test.sprite, test.at)
			for range 2 { // a relapse is reported again
				for range 3 {
					s.sprites.Set(e, test.sprite)
					s.transforms.Set(e, test.at)
					wantCount(t, "sprites drawn", s.frame().draw.Sent, 1)
				}
				s.wantColor(5, 5, blue)
				if field, ok := errors.AsType[*ecs.FieldError](errors.Join(s.reported...)); !ok || field.Entity != e {
					t.Fatalf("reported %v, want a FieldError for %v", s.reported, e)
				}
				s.wantReports(`"crate": ` + test.field)

				s.sprites.Set(e, render.Fill(unitBox, red))
				s.transforms.Set(e, transform.At(0, 0))
				s.frame()
				s.wantColor(0, 0, red)
			}
		})
	}
}

func TestBoundsFollowShapeParentAndRotation(t *testing.T) {
	for name, grow := range map[string]func(s *stage, parent, e ecs.Entity){
		"widened": func(s *stage, _, e ecs.Entity) { s.sprites.Edit(e).Shape = geom.Box(6, 1) },
		"scaled":  func(s *stage, parent, _ ecs.Entity) { s.transforms.Edit(parent).Scale = geom.V(6, 6) },
		"turned":  func(s *stage, _, e ecs.Entity) { s.transforms.Edit(e).Rotation = math.Pi / 2 },
		"a wide line": func(s *stage, _, e ecs.Entity) {
			s.sprites.Set(e, render.Outline(geom.Segment(geom.V(0, 1), geom.V(0, -1)), red, 6))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, s *stage) {
				parent, e := s.Spawn(transform.At(12, 0)), s.Spawn(render.Fill(geom.Box(1, 6), red))
				if err := s.SetParent(e, parent); err != nil {
					t.Fatal(err)
				}
				wantCount(t, "sprites seen", s.frame().cull.Sent, 0)
				grow(s, parent, e)
				wantCount(t, "sprites seen", s.frame().cull.Sent, 1)
				s.wantColor(9.5, 0, red)
			})
		})
	}
}

// glide leaves e as a simulation step from one pose to another would.
func glide(s *stage, e ecs.Entity, from, to geom.Pose) {
	s.transforms.Set(e, transform.Transform{Position: to.Position, Rotation: to.Rotation})
	ecs.Component[transform.Motion](s.World).Set(e, transform.Motion{From: from, To: to, Mode: transform.MotionSimulated})
}

func TestMotionIsInterpolatedWithoutUploads(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		e := s.Spawn(render.Fill(unitBox, red))
		glide(s, e, geom.Pose{Position: geom.V(-40, 0)}, geom.Pose{Position: geom.V(40, 0)}) // both out of view
		s.frame()
		for _, x := range []float64{-8, 0, 4} {
			s.time.Alpha = (x + 40) / 80
			wantCount(t, "records sent", s.frame().upload.Sent, 0)
			s.wantColor(x, 0, red)
			s.wantColor(x+1, 0, black)
		}
	})
}

func TestASwingIsSeenBetweenItsEnds(t *testing.T) {
	const wound = 2e6 * math.Pi // beyond single precision
	for _, swing := range []float64{0.4, 1, 3} {
		s := softStage(t)
		pivot, bob := s.Spawn(), s.Spawn(transform.At(100, 0), render.Fill(unitBox, red))
		if err := s.SetParent(bob, pivot); err != nil {
			t.Fatal(err)
		}
		at := geom.V(-109, 0)
		glide(s, pivot, geom.Pose{Position: at, Rotation: wound - swing}, geom.Pose{Position: at, Rotation: wound + swing})
		s.time.Alpha = 0.5
		s.frame()
		s.wantColor(-9, 0, red)
	}
}

func TestEqualShapesSharePointsAndFreedOnesAreReused(t *testing.T) {
	s := newStage(t, driver.Null{})
	wedge := func(size float64) geom.Shape { return geom.Polygon(geom.V(0, 0), geom.V(size, 0), geom.V(0, size)) }
	var last ecs.Entity
	for range 50 {
		last = s.Spawn(render.Fill(wedge(1), red))
	}
	wantCount(t, "bytes sent", s.frame().upload.Bytes, 50*sizeof.Instance+3*sizeof.Point)
	for i := range 100 {
		s.sprites.Edit(last).Shape = wedge(float64(i + 2))
		s.frame()
	}
	wantCount(t, "points held", s.backend.points, 3*4)
}
