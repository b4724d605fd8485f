package devtools

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/ui"
)

const (
	// zoomPerNotch and maxZoom are in doublings.
	zoomPerNotch, maxZoom = 0.25, 10
)

// lens is the user's pan and zoom of one camera. It changes the picture and not
// the world, so a camera goes on following its subject and is saved as it was.
type lens struct {
	offset geom.Vec2
	zoom   float64 // in doublings
}

// lenses is the pan and zoom of every camera.
type lenses struct {
	// of is keyed by the cameras' serials, which a restart gives out again.
	of       map[uint64]lens
	panStart geom.Vec2
}

func newLenses() lenses { return lenses{of: map[uint64]lens{}} }

func (l *lenses) adjust(view *render.View) {
	if lens, ok := l.of[view.Entity.Serial()]; ok {
		view.Pose.Position = view.Pose.Position.Add(lens.offset)
		view.Camera.Zoom *= math.Exp2(lens.zoom)
	}
}

// steer pans and zooms the view under the cursor, or the one in which a pan began.
func (l *lenses) steer(views render.Views, in *input.State) {
	if startsPan(in) {
		l.panStart = in.Cursor()
	}
	if view, ok := views.At(l.panStart); ok && panning(in) {
		lens := l.of[view.Entity.Serial()]
		lens.offset = lens.offset.Add(view.ScreenToWorld(in.Cursor().Sub(in.Motion())).Sub(view.ScreenToWorld(in.Cursor())))
		l.of[view.Entity.Serial()] = lens
	}
	if view, ok := views.At(in.Cursor()); ok && in.Scroll().Y != 0 {
		lens := l.of[view.Entity.Serial()]
		zoom := min(max(lens.zoom+zoomPerNotch*in.Scroll().Y, -maxZoom), maxZoom)
		toCursor := view.ScreenToWorld(in.Cursor()).Sub(view.Pose.Position)
		lens.offset, lens.zoom = lens.offset.Add(toCursor.Mul(1-math.Exp2(lens.zoom-zoom))), zoom
		l.of[view.Entity.Serial()] = lens
	}
}

func startsPan(in *input.State) bool {
	return in.Pressed(input.MouseRight) || in.Pressed(input.MouseMiddle)
}

// panning leaves out the frame of the press, whose motion came before it.
func panning(in *input.State) bool {
	return !startsPan(in) && ui.Held(in, input.MouseRight, input.MouseMiddle)
}
