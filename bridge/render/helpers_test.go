package render_test

import (
	"errors"
	"image"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

var (
	red, green, blue = render.Hex(0xff0000), render.Hex(0x00ff00), render.Hex(0x0000ff)
	white, black     = render.Hex(0xffffff), render.Hex(0x000000)
	unitBox          = geom.Box(1, 1)
)

// spy watches what a backend is given, and can make it weaker than it is.
type spy struct {
	driver.Backend
	info    driver.Info
	refusal error
	frame   *driver.Frame
	ranges  int // in the last batch
	points  int // the length of its table
	created int // textures, in all
	freed   int
	closed  int
}

func spyOn(backend driver.Backend) *spy { return &spy{Backend: backend, info: backend.Info()} }

func (s *spy) Info() driver.Info { return s.info }

func (s *spy) Upload(b *driver.Batch) (driver.Stats, error) {
	if s.refusal != nil {
		return driver.Stats{}, s.refusal
	}
	s.ranges, s.points = len(b.DirtyInstances), len(b.Points)
	s.created, s.freed = s.created+len(b.CreateTextures), s.freed+len(b.DestroyTextures)
	return s.Backend.Upload(b)
}

func (s *spy) Submit(f *driver.Frame) (driver.Stats, error) {
	s.frame = f
	return s.Backend.Submit(f)
}

func (s *spy) Close() error {
	s.closed++
	return s.Backend.Close()
}

// bridge is a render bridge with its passes.
type bridge struct {
	*render.Bridge
	seam.Render[driver.Backend]
}

func connect(w *ecs.World, backend driver.Backend) (b bridge) {
	b.Bridge, b.Render = render.New(plumbing.Key{}, w, backend)
	return b
}

// stage is a world with a bridge. Its picture is 100 pixels square.
type stage struct {
	*ecs.World
	tb            testing.TB
	bridge        bridge
	backend       *spy
	width, height int
	transforms    ecs.Store[transform.Transform]
	sprites       ecs.Store[render.Sprite]
	cameras       ecs.Store[render.Camera]
	propagator    *transform.Propagator
	time          *schedule.Time
	views         render.Views
	reported      []error
}

type counts struct{ push, upload, graph, cull, draw, submit seam.Counts }

func newStage(tb testing.TB, backend driver.Backend) *stage {
	w := ecs.NewWorld()
	s := &stage{
		World: w, tb: tb, backend: spyOn(backend), width: 100, height: 100,
		transforms: ecs.Component[transform.Transform](w), sprites: ecs.Component[render.Sprite](w), cameras: ecs.Component[render.Camera](w),
		propagator: transform.PropagatorOf(w), time: ecs.WriteResource[schedule.Time](w), views: render.ViewsOf(w),
	}
	s.bridge = connect(w, s.backend)
	w.SetErrorHandler(func(err error) { s.reported = append(s.reported, err) })
	return s
}

// inBothModes runs a test on the soft backend, with a camera 20 m high on the origin.
func inBothModes(t *testing.T, test func(t *testing.T, s *stage)) {
	t.Helper()
	for _, mode := range []string{"dirty", "full"} {
		t.Run(mode, func(t *testing.T) {
			s := softStage(t)
			s.setFull(mode == "full")
			test(t, s)
		})
	}
}

func softStage(t *testing.T) *stage {
	s := newStage(t, soft.New())
	s.Spawn(ecs.Name("camera"), render.Camera{Background: black})
	return s
}

func (s *stage) setFull(full bool) {
	s.bridge.SetFull(full)
	s.propagator.SetFull(full)
}

func (s *stage) tryFrame() (c counts, err error) {
	var uploadErr, graphErr, submitErr error
	s.propagator.Run()
	c.push = s.bridge.Push()
	c.upload, uploadErr = s.bridge.Upload()
	c.graph, graphErr = s.bridge.Graph(s.width, s.height)
	c.cull = s.bridge.Cull()
	c.draw = s.bridge.Draw()
	c.submit, submitErr = s.bridge.Submit()
	s.Deliver()
	return c, errors.Join(uploadErr, graphErr, submitErr)
}

func (s *stage) frame() counts {
	c, err := s.tryFrame()
	if err != nil {
		s.tb.Helper()
		s.tb.Fatal(err)
	}
	return c
}

func (s *stage) picture() *image.RGBA {
	s.tb.Helper()
	picture, err := s.bridge.Picture()
	if err != nil {
		s.tb.Fatal(err)
	}
	return picture
}

func (s *stage) wantPixel(x, y int, want render.Color) {
	s.tb.Helper()
	c := s.picture().RGBAAt(x, y)
	if got := render.RGBA(c.R, c.G, c.B, c.A); got != want {
		s.tb.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

// screenOf returns the pixel in which the first camera shows a point of the world.
func (s *stage) screenOf(x, y float64) (int, int) {
	for view := range s.views.All() {
		p := view.WorldToScreen(geom.V(x, y))
		return int(p.X), int(p.Y)
	}
	return -1, -1
}

func (s *stage) wantColor(x, y float64, want render.Color) {
	s.tb.Helper()
	px, py := s.screenOf(x, y)
	s.wantPixel(px, py, want)
}

// wantReports checks that there is one report for each text since it was last called.
func (s *stage) wantReports(texts ...string) {
	s.tb.Helper()
	if len(s.reported) != len(texts) {
		s.tb.Fatalf("reported %q, want %q", s.reported, texts)
	}
	for i, text := range texts {
		wantError(s.tb, s.reported[i], text)
	}
	s.reported = nil
}

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Errorf("the error is %v, want one with %q", err, part)
		}
	}
}

func wantCount(tb testing.TB, what string, got, want int) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s: %d, want %d", what, got, want)
	}
}
