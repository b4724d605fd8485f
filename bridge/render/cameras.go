package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/visibility"
)

// cameras turns the world's cameras into views. Each is a viewer and costs a
// frame far more than reading it does, so they are read anew every time.
type cameras struct {
	*host
	inUse, all *ecs.Query
	cameras    ecs.Reader[Camera]
	worlds     ecs.Reader[transform.World]
	perfects   ecs.Reader[PixelPerfect]
	follows    ecs.Reader[Follow]
	noParallax ecs.Reader[NoParallax]
	rejections rejections
	views      *latestViews
	adjusters  seam.Hooks[func(*View)]

	everyCamera ecs.Reader[Camera]
	onScreen    int // cameras without a target, in use or not
	targets     []*texture
	abandoned   bool // a target has lost its last camera
}

func newCameras(h *host) cameras {
	c := cameras{
		host: h, inUse: ecs.NewQuery(h.world), all: ecs.NewQuery(h.world), views: ecs.WriteResource[latestViews](h.world),
		perfects: ecs.Read[PixelPerfect](h.world), follows: ecs.Read[Follow](h.world), noParallax: ecs.Read[NoParallax](h.world),
	}
	ecs.WithEnabled[Camera](c.inUse)
	c.cameras, c.worlds = ecs.Read[Camera](c.inUse), ecs.Read[transform.World](c.inUse.Optional())
	c.everyCamera = ecs.Read[Camera](c.all)
	c.all.IncludeInactive()
	return c
}

// collectViews returns the views of a picture, in the order drawn. A world with none for the screen gets one that frames subject.
func (c *cameras) collectViews(width, height int, alpha float64, subject geom.Rect) []View {
	views := c.views.list[:0]
	c.rejections.nextFrame()
	for batch := range c.inUse.Batches() {
		cameras, worlds := c.cameras.Of(batch), c.worlds.Of(batch)
		for i, e := range batch.Entities() {
			camera, placed := cameras[i].withDefaults(), transform.Identity()
			if worlds != nil {
				placed = worlds[i]
			}
			pose := c.drawnPose(&placed, alpha)
			size := c.surfaceOf(&camera, image.Pt(width, height))
			view, shows := newView(e, camera, pose, size.X, size.Y)
			if c.constrain(&view); c.validate(&view, &placed) && shows {
				views = append(views, view)
			}
		}
	}
	if c.onScreen == 0 && min(width, height) > 0 {
		views = append(views, framing(subject, width, height))
	}
	for adjust := range c.adjusters.All {
		for i := range views {
			adjust(&views[i])
		}
	}
	for i := range views {
		if view := &views[i]; view.isPixelPerfect() {
			if view.Pose.Position = view.snap(view.Pose.Position); !c.info.Capabilities.Has(targetFeatures) {
				*view = view.enlarged()
			}
		}
	}
	slices.SortFunc(views, func(a, b View) int {
		return cmp.Or(a.stage()-b.stage(), cmp.Compare(a.Camera.Order, b.Camera.Order), a.Entity.Compare(b.Entity))
	})
	c.views.list = views
	return views
}

// stage puts the cameras that draw textures before those that may show them on the screen.
func (v *View) stage() int {
	if v.Camera.Target != "" {
		return 0
	}
	return 1
}

// drawnPose takes the angle from the rotations rather than the matrix, so that a
// camera stays upright when its parent is mirrored.
func (c *cameras) drawnPose(placed *transform.World, alpha float64) geom.Pose {
	from, to, local := c.drawn.Span(placed)
	now := from.Lerp(to, alpha)
	return geom.Pose{Position: now.Apply(local.Origin), Rotation: placed.Rotation + now.Rotation - to.Rotation}
}

// constrain applies the components beside a camera.
func (c *cameras) constrain(view *View) {
	e := view.Entity
	view.noParallax = c.noParallax.Enabled(e)
	if perfect := c.perfects.Peek(e); c.perfects.Enabled(e) && c.accept(e, "PixelPerfect", perfect.flaw(c.textures.maxSide())) {
		perfect.apply(view)
	}
	// Its system may have known another size of the picture.
	if follow := c.follows.Peek(e); c.follows.Enabled(e) && !follow.flaw().found() && !view.flaw().found() {
		view.Pose.Position = follow.confine(view.Pose.Position, view)
	}
}

// validate reports whether a camera is valid.
func (c *cameras) validate(view *View, placed *transform.World) bool {
	switch f := view.flaw(); {
	case f.found():
		return c.accept(view.Entity, "Camera", f)
	case !inRange(view.Pose.Position) || !inRange(geom.V(view.Pose.Rotation, 0)):
		return c.accept(view.Entity, "Transform", transformFlaw(placed))
	}
	return c.accept(view.Entity, "Camera", c.targetFlaw(view))
}

// accept reports whether f is the zero flaw, and says once why it is not.
func (c *cameras) accept(e ecs.Entity, component string, f flaw) bool {
	if f.found() && c.rejections.isNew(e, component, f) {
		c.reportFlaw(e, component, f)
	}
	return !f.found()
}

// flaw returns what is wrong with the view's Camera, or the zero flaw.
func (v *View) flaw() flaw {
	const maxPictures = 16
	within := func(x, low, high float64) bool { return x >= low && x <= high }
	switch c, part := &v.Camera, v.Camera.Viewport; {
	case !within(c.Height, 1/maxLength, maxLength):
		return flaw{"Height", c.Height, wantPositive}
	case !within(c.Width, 0, maxLength):
		return flaw{"Width", c.Width, wantLength}
	case !within(max(c.Height, c.Width)/c.Zoom, 0, maxLength), !within(c.Height/c.Zoom, 1/maxLength, maxLength):
		return flaw{"Zoom", c.Zoom, "be above 0, and leave a view at most " + maxLengthText + " high"}
	case !(min(part.Width, part.Height) > 0) || !within(max(math.Abs(part.X), math.Abs(part.Y), part.Width, part.Height), 0, maxPictures):
		if part.Width == noWidth {
			part.Width = 0
		}
		return flaw{"Viewport", part, "be fractions of the picture, with a width and a height above 0"}
	}
	return flaw{}
}

// framing returns a view of the whole picture that shows all of subject, with some room around it.
func framing(subject geom.Rect, width, height int) View {
	const room = 1.2
	var camera Camera
	var pose geom.Pose
	if size := subject.Size(); size.Finite() {
		camera.Height, pose.Position = room*max(size.Y, size.X*float64(height)/float64(width)), subject.Center()
	}
	view, _ := newView(ecs.Entity{}, camera.withDefaults(), pose, width, height)
	return view
}

func (v *View) viewer() visibility.Viewer {
	return visibility.Viewer{ID: visibility.ViewerID(v.Entity.Serial()), Volume: v.Volume(), Layers: v.Camera.Layers}
}

func drawBackground(r *Run) {
	switch background := r.View().Camera.Background; background.NRGBA().A {
	case 0:
	case math.MaxUint8:
		r.Clear(background)
	default:
		r.Cover(0, background, BlendAlpha)
	}
}

func drawScene(r *Run) { r.Draw(r.CameraViewer()) }
