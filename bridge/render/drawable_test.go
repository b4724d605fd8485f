package render_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// gauge is a retained bar, or only bounds if it has no length.
type gauge struct {
	Length, Margin float64
	Bounds         geom.Rect
}

type gauges struct{}

func (gauges) Mirror(m *render.Mirror, components []gauge) {
	for i, g := range components {
		if bar := render.Fill(geom.Box(g.Length, 1), green); g.Length > 0 {
			m.Retain(i, &bar)
		} else {
			m.Bound(i, g.Bounds, g.Margin, 0)
		}
	}
}

func (gauges) Draw(c *render.Canvas, seen render.Seen[gauge]) { seen.DrawRetained(c) }

func TestARetainedDrawableIsSentOnlyWhenItChanges(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		render.AddDrawable(s.bridge.Bridge, gauges{})
		e := s.Spawn(transform.At(12, 0), gauge{Length: 1})
		wantCount(t, "records at first", s.frame().upload.Sent, 1)
		ecs.Write[gauge](s.World).Edit(e).Length = 8
		wantCount(t, "records after an edit", s.frame().upload.Sent, 1)
		c := s.frame()
		wantCount(t, "records at rest", c.upload.Sent+c.submit.Sent, 0)
		s.wantColor(9, 0, green)
	})
}

func TestADrawablesBadBoundsHarmNothingElse(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		render.AddDrawable(s.bridge.Bridge, gauges{})
		s.Spawn(gauge{Bounds: geom.Rect{Max: geom.V(math.NaN(), 1)}})
		s.Spawn(gauge{Bounds: geom.Rect{Min: geom.V(1, 1)}})
		s.Spawn(gauge{Margin: math.NaN()})
		s.Spawn(gauge{Length: 2})
		s.frame()
		wantCount(t, "seen", s.frame().cull.Sent, 1)
		s.wantColor(0, 0, green)
		s.wantReports("gauge.bounds", "gauge.bounds", "gauge.margin")
	})
}
