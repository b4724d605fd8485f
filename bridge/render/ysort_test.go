package render_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestYSortDrawsTheLowerOnTopWithinAnOrder(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		sorts := ecs.Component[render.YSort](s.World)
		top := func(want render.Color) {
			t.Helper()
			s.frame()
			s.wantColor(0, 0, want)
		}
		low := s.Spawn(transform.At(0, -1), render.Fill(poster, red), render.YSort{})
		high := s.Spawn(transform.At(0, 1), render.Fill(poster, green), render.YSort{})
		s.Spawn(transform.At(0, -2), render.Fill(poster, blue)) // the ground
		top(red)
		sorts.Edit(high).Offset = -2
		wantCount(t, "records sent", s.frame().upload.Sent, 0)
		top(green) // the younger of equals
		s.transforms.Edit(low).Position.Y = -1.5
		top(red)
		s.sprites.Edit(high).Order = 1
		top(green)
		s.Destroy(high)
		top(red)
		sorts.SetEnabled(low, false)
		top(blue)
		sorts.SetEnabled(low, true)
		top(red)
		render.WorldPen(s.World).Rect(geom.RectAround(geom.Vec2{}, geom.V(1, 1)), render.Ink{Color: white})
		top(white)
		sorts.Remove(low)
		top(blue)
	})
}

func TestYSortGoesByWhereABodyIsDrawn(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		walker := s.Spawn(render.Fill(poster, red), render.YSort{})
		s.Spawn(render.Fill(poster, green), render.YSort{})
		glide(s, walker, geom.Pose{Position: geom.V(0, 1)}, geom.Pose{Position: geom.V(0, -1)})
		s.frame()
		for alpha, want := range map[float64]render.Color{0.4: green, 0.6: red} {
			s.time.Alpha = alpha
			wantCount(t, "records sent", s.frame().upload.Sent, 0)
			s.wantColor(0, 0, want)
		}
	})
}

func TestAChildCanBeSortedWithItsParent(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		hero := s.Spawn(render.Fill(poster, red), render.YSort{Offset: -1})
		hat := s.Spawn(transform.At(0, 3), render.Fill(poster, blue), render.YSort{WithParent: true})
		tree := s.Spawn(transform.At(0, -0.9), render.Fill(poster, green), render.YSort{})
		if err := s.SetParent(hat, hero); err != nil {
			t.Fatal(err)
		}
		s.frame()
		s.wantColor(0, 0, blue)
		s.transforms.Edit(tree).Position.Y = -1.1
		s.frame()
		s.wantColor(0, 0, green)
		ecs.Component[render.YSort](s.World).Remove(hero)
		s.transforms.Edit(tree).Position.Y = 0.1
		s.frame()
		s.wantColor(0, 0, blue)
	})
}

func TestYSortHoldsForAnyDrawable(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		style := render.TextStyle{Size: 40, Align: render.AlignCenter, Anchor: render.AnchorMiddle, Color: red}
		sign := s.Spawn(transform.At(0, -1), render.Text{Content: "I", TextStyle: style}, render.YSort{})
		s.Spawn(render.Fill(poster, green), render.YSort{})
		s.frame()
		s.wantColor(0, 0, red)
		s.transforms.Edit(sign).Position.Y = 1
		s.frame()
		s.wantColor(0, 0, green)
	})
}
