package render

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Follow is the component that moves a camera after another entity, as that is drawn. It sets the
// position of the camera's Transform in the system "render.follow", which comes with it, in
// the Mirror phase. Lengths are in metres, along the world's axes.
type Follow struct {
	// Target is what to follow. With none, or a destroyed one, the camera stays where it is put, within Bounds.
	Target ecs.Entity
	// Offset is from the target to the point that the camera looks at.
	Offset geom.Vec2 `unit:"m"`
	// DeadZone is the width and height of the box in which that point can move without moving the camera.
	DeadZone geom.Vec2 `unit:"m"`
	// Smoothing is the seconds by which the camera trails a steady target. With 0 it keeps up exactly.
	Smoothing float64 `unit:"s"`
	// Bounds, unless left out, is what the view stays inside. Where it is smaller than
	// the view, it is centred. A side may be infinite.
	Bounds geom.Rect

	// Tracking says that the camera has reached its first target, and that the next two fields hold.
	Tracking bool
	// Focus is the centre of the dead zone, and Position the camera on its way there. Leave them to the system.
	Focus, Position geom.Vec2 `unit:"m"`
}

// Snap has the camera jump to its target in the next picture, as it does in the first. Call it at a respawn.
func (f *Follow) Snap() { f.Tracking = false }

// Declare implements [ecs.Declarer]. A Transform comes with it.
func (Follow) Declare(t *ecs.Type) {
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
	// Not in PostPhysics, where it would miss a target that another system moves.
	schedule.SetDefaultSystem(t, schedule.System{Name: "render.follow", Phase: schedule.Mirror, Modes: schedule.Play, Setup: newFollower})
}

func (f *Follow) flaw() flaw {
	low, high := f.Bounds.Min, f.Bounds.Max
	switch {
	case !inRange(f.Offset):
		return flaw{"Offset", f.Offset, wantRange}
	case !(min(f.DeadZone.X, f.DeadZone.Y) >= 0):
		return flaw{"DeadZone", f.DeadZone, "have a width and a height of 0 or more"}
	case !isLength(f.Smoothing):
		return flaw{"Smoothing", f.Smoothing, wantLength}
	case !(low.X <= high.X && low.Y <= high.Y && max(low.X, low.Y, -high.X, -high.Y) <= maxLength):
		return flaw{"Bounds", f.Bounds, "have a Min that is neither right of nor above its Max"}
	}
	return flaw{}
}

// confine returns the nearest place to at from which the view lies within the bounds.
func (f *Follow) confine(at geom.Vec2, view *View) geom.Vec2 {
	if f.Bounds == (geom.Rect{}) {
		return at
	}
	var half geom.Vec2
	if view.Pixels.Width > 0 && view.Pixels.Height > 0 {
		half = geom.RectAround(geom.Vec2{}, view.Size()).Transform(geom.Pose{Rotation: view.Pose.Rotation}.Affine()).Max
	}
	room := geom.Rect{Min: f.Bounds.Min.Add(half), Max: f.Bounds.Max.Sub(half)}
	if view.isPixelPerfect() {
		room = view.gridWithin(room)
	}
	if room.Min.X > room.Max.X {
		room.Min.X, room.Max.X = f.Bounds.Center().X, f.Bounds.Center().X
	}
	if room.Min.Y > room.Max.Y {
		room.Min.Y, room.Max.Y = f.Bounds.Center().Y, f.Bounds.Center().Y
	}
	return nearestIn(room, at)
}

// chase moves the focus and the position on by some seconds, at the end of which the target is at a point.
func (f *Follow) chase(target geom.Vec2, seconds float64, view *View) {
	const arrived = 1e-6 // metres; from there on nothing is written
	aim := target.Add(f.Offset)
	if !f.Tracking || !inRange(f.Focus) || !inRange(f.Position) {
		at := f.confine(aim, view)
		f.Tracking, f.Focus, f.Position = true, at, at
		return
	}
	from, lag := f.Focus, f.Position.Sub(f.Focus)
	f.Focus = f.confine(nearestIn(geom.RectAround(aim, f.DeadZone), from), view)
	switch k := seconds / f.Smoothing; {
	case f.Smoothing == 0:
		lag = geom.Vec2{}
	case k == 0:
		lag = f.Position.Sub(f.Focus)
	default:
		// The exact decay towards a focus that moves evenly through the frame. One that
		// is taken to stand at its end would be trailed by more at a higher frame rate.
		change := math.Expm1(-k) // not Exp, whose last bit differs between machines
		lag = lag.Mul(1 + change).Add(f.Focus.Sub(from).Mul(change / k))
	}
	if lag.Len() < arrived {
		lag = geom.Vec2{}
	}
	f.Position = f.confine(f.Focus.Add(lag), view)
}

// follower is the system of Follow.
type follower struct {
	world      ecs.View
	query      *ecs.Query
	follows    ecs.Writer[Follow]
	locals     ecs.Writer[transform.Transform]
	worlds     ecs.Reader[transform.World]
	cameras    ecs.Reader[Camera]
	perfects   ecs.Reader[PixelPerfect]
	drawn      transform.Drawn
	pen        Pen
	rejections rejections
}

func newFollower(s *schedule.Setup) schedule.Run {
	f := &follower{
		world: ecs.ViewOf(s), query: ecs.NewQuery(s), follows: ecs.Write[Follow](s), locals: ecs.Write[transform.Transform](s),
		worlds: ecs.Read[transform.World](s), cameras: ecs.Read[Camera](s), perfects: ecs.Read[PixelPerfect](s),
		drawn: transform.DrawnOf(s), pen: ScreenPen(s),
	}
	ecs.WithEnabled[Follow](f.query)
	ecs.With[transform.World](f.query)
	return func(c *schedule.Context) {
		f.rejections.nextFrame()
		for e := range f.query.Entities() {
			f.move(e, c.Time.Delta)
		}
	}
}

func (f *follower) move(e ecs.Entity, seconds float64) {
	follow := f.follows.MustGet(e)
	fault, following := follow.flaw(), f.world.Alive(follow.Target)
	if following && (follow.Target == e || !f.worlds.Has(follow.Target)) {
		fault = flaw{"Target", f.world.Describe(follow.Target), "be another entity, with a Transform"}
	}
	if fault.found() {
		if f.rejections.isNew(e, "Follow", fault) {
			f.world.Report(fault.errorFor(f.world, e, "Follow"))
		}
		return
	}

	view, before := f.viewOf(e), follow
	at := view.Pose.Position
	if target := f.drawn.Affine(follow.Target).Origin; following && inRange(target) {
		follow.chase(target, seconds, &view)
		if at = follow.Position; view.isPixelPerfect() {
			at = follow.confine(view.snapWith(target, before.Position, at, !before.Tracking), &view)
		}
	} else if at = follow.confine(at, &view); follow.Tracking {
		follow.Focus, follow.Position = at, at // the next target is approached from here
	}
	if follow != before {
		*f.follows.Edit(e) = follow
	}
	toParent, ok := f.drawn.Affine(f.worlds.InParents(f.world.Parent(e))).Inverse()
	if local := toParent.Apply(at); ok && at != view.Pose.Position && inRange(at) && local != f.locals.Peek(e).Position {
		f.locals.Edit(e).Position = local
	}
}

// viewOf returns e's view in the coming picture, as far as that is known. It has no pixels unless e is a valid camera.
func (f *follower) viewOf(e ecs.Entity) (view View) {
	if camera := f.cameras.Peek(e); camera != nil {
		size := f.pen.PictureSize()
		surface := Resolution{int(size.X), int(size.Y)}
		if camera.Target != "" {
			surface = cmp.Or(camera.Resolution, Resolution{defaultTargetSide, defaultTargetSide})
		}
		view, _ = newView(e, camera.withDefaults(), geom.Pose{}, surface.Width, surface.Height)
		if perfect := f.perfects.Peek(e); f.perfects.Enabled(e) && !perfect.flaw(maxTextureSide).found() {
			perfect.apply(&view)
		}
		if view.flaw().found() {
			view = View{}
		}
	}
	view.Pose = geom.Pose{Position: f.drawn.Affine(e).Origin, Rotation: f.worlds.Peek(e).Rotation}
	return view
}
