package physicsdraw_test

import (
	"bytes"
	"errors"
	"image"
	"strings"
	"testing"

	physics "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/internal/physicsdraw"
)

// inspected is a physics backend that holds a given snapshot, or fails.
type inspected struct {
	physics.Null
	holds physics.Snapshot
	fail  func() error
}

func (b *inspected) Inspect(out *physics.Snapshot) error {
	if *out = b.holds; b.fail != nil {
		return b.fail()
	}
	return nil
}

// stage shows a box of each kind along y = 6, a joint and a contact.
type stage struct {
	*ecs.World
	t        *testing.T
	frame    *sync.Frame
	backend  *inspected
	overlay  *physicsdraw.Overlay
	reported []error
}

func newStage(t *testing.T) *stage {
	s := &stage{World: ecs.NewWorld(), t: t, backend: &inspected{}}
	holds, box := &s.backend.holds, physics.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(2, 2)))
	for i, body := range []physics.Body{{}, {Type: physics.KinematicBody}, {Type: physics.DynamicBody}, {Type: physics.DynamicBody, Asleep: true}, {}} {
		body.ID, body.Pose.Position = physics.BodyID(2*i+1), geom.V(float64(4*i-8), 6)
		holds.Bodies = append(holds.Bodies, body)
		holds.Shapes = append(holds.Shapes, physics.Shape{Body: body.ID, Sensor: i == 4, Geometry: box})
	}
	holds.Joints = []physics.Joint{{Kind: physics.DistanceJoint, B: 1, AnchorA: geom.V(-8, -6), AnchorB: geom.V(0, -3)}}
	holds.Contacts = []physics.Contact{{Point: geom.V(4, -4.1), Normal: geom.V(1, 0)}}

	s.Spawn(render.Camera{Background: render.Hex(0)})
	s.SetErrorHandler(func(err error) { s.reported = append(s.reported, err) })
	var err error
	s.frame, err = sync.New(s.World, sync.Config{Render: soft.New()})
	s.must(err)
	t.Cleanup(func() { s.must(s.frame.Close()) })
	s.overlay = physicsdraw.Add(s.World, s.frame.Render(), func() physics.Backend { return s.backend })
	s.overlay.Show(true)
	return s
}

func (s *stage) must(err error) {
	if err != nil {
		s.t.Helper()
		s.t.Fatal(err)
	}
}

func (s *stage) tick() { s.must(s.frame.Tick(0, nil, image.Pt(100, 100))) }

func (s *stage) wantColor(x, y float64, rgb uint32) {
	s.t.Helper()
	picture, err := s.frame.Render().Picture()
	s.must(err)
	c := picture.RGBAAt(int(50+5*x), int(50-5*y))
	if got := render.RGBA(c.R, c.G, c.B, c.A); got != render.Hex(rgb) {
		s.t.Errorf("(%v, %v) is %v, want %v", x, y, got, render.Hex(rgb))
	}
}

func TestTheFirstPictureShowsWhatTheBackendHolds(t *testing.T) {
	s := newStage(t)
	s.tick()
	for i, color := range []uint32{0xa9b4c0, 0xb48cff, 0xffa040, 0x4f8fe8, 0xf5e050} {
		s.wantColor(float64(4*i-8), 6.9, color)
	}
	s.wantColor(-8, -2, 0x3fe0c8)
	s.wantColor(5.5, -4.1, 0xff4050)
	s.wantColor(2.5, -4.1, 0)
	if allocations := alloctest.Count(s.tick); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
	s.overlay.Show(false)
	s.tick()
	s.wantColor(0, 6.9, 0)
}

func TestItIsAsFineOverAPixelPerfectCamera(t *testing.T) {
	s := newStage(t)
	s.tick()
	want, err := s.frame.Render().Picture()
	s.must(err)
	cameras := ecs.NewQuery(s.World)
	ecs.With[render.Camera](cameras)
	ecs.Component[render.PixelPerfect](s.World).AddAll(cameras, render.PixelPerfect{Width: 20, Height: 20, PixelsPerMeter: 1})
	s.tick()
	got, err := s.frame.Render().Picture()
	if s.must(err); !bytes.Equal(got.Pix, want.Pix) {
		t.Error("the picture differs from an ordinary camera's")
	}
}

func TestAGamesPensDrawOverIt(t *testing.T) {
	s := newStage(t)
	render.WorldPen(s.World).Circle(geom.V(0, 7), 1, render.Ink{Color: render.Hex(0x00ff00)})
	s.tick()
	s.wantColor(0, 6.9, 0x00ff00)
}

func TestAFailingBackendIsReportedOnceAndNotDrawn(t *testing.T) {
	for _, fail := range []func() error{func() error { return errors.New("locked") }, func() error { panic("locked") }} {
		s := newStage(t)
		s.tick()
		s.backend = &inspected{holds: s.backend.holds, fail: fail}
		for range 3 {
			s.tick()
		}
		s.wantColor(0, 6.9, 0)
		if len(s.reported) != 1 || !strings.Contains(s.reported[0].Error(), "backend cannot be drawn") || !strings.Contains(s.reported[0].Error(), "locked") {
			t.Errorf("reported %q, want once that the backend cannot be drawn", s.reported)
		}
	}
}
