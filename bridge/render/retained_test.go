package render_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// posts returns red boxes of 1 m at some places along the x axis.
func posts(xs ...float32) (all []driver.Instance) {
	for _, x := range xs {
		at := driver.Pose{X: x}
		in := driver.Instance{From: at, To: at, Local: driver.Identity(), Color: red.NRGBA()}
		in.SetShape(unitBox)
		all = append(all, in)
	}
	return all
}

func TestARetainedListSendsOnlyWhatDiffers(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		var list render.Retained
		wanted, first, style := posts(-4, 0, 4), 0, render.DrawStyle{}
		s.bridge.OnDraw(func(c *render.Canvas) {
			c.Retain(&list, ecs.Entity{}, wanted)
			c.AddRetained(0, style, &list, first, len(wanted))
		})
		wantCount(t, "records at first", s.frame().submit.Sent, 3)
		wantCount(t, "records when still", s.frame().submit.Sent, 0)
		wanted = posts(-4, 2, 4, 6)
		wantCount(t, "records after an edit", s.frame().submit.Sent, 2)
		s.wantColor(0, 0, black)
		s.wantColor(2, 0, red)

		s.Spawn(render.Fill(unitBox, green).WithOrder(1))
		s.frame()
		first, style.Entity = 1, s.Spawn(render.Parallax{Origin: geom.V(0, -3)})
		wantCount(t, "records after a shift", s.frame().submit.Sent, 0)
		s.wantColor(-4, 3, black)
		s.wantColor(2, 3, red)
		s.wantColor(2, 0, black)
		s.wantColor(0, 0, green)

		wanted = posts(-4, float32(math.NaN()), 4)
		s.frame()
		s.wantColor(4, 3, red)
		s.wantReports("its numbers must be finite")
	})
}

func TestAPassCannotAddARetainedList(t *testing.T) {
	s := softStage(t)
	s.bridge.OnGraph(func(g *render.Graph) {
		g.Inject(render.AtOverlay, 0, "early", render.ModuleFunc(func(r *render.Run) {
			r.Canvas().AddRetained(0, render.DrawStyle{}, &render.Retained{}, 0, 0)
		}))
	})
	_, err := s.tryFrame()
	wantError(t, err, "call it from a Drawable")
}
