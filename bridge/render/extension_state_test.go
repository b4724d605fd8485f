package render_test

import (
	"errors"
	"image"
	"image/draw"
	"io"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

func TestBeforeGraphSeesTheFinalViewsAndDrawsInThatPicture(t *testing.T) {
	s := softStage(t)
	pen := render.WorldPen(s.World)
	s.bridge.BeforeGraph(func([]render.View) { panic("oops") })
	following := s.bridge.BeforeGraph(func(views []render.View) { pen.Circle(views[0].Pose.Position, 1, render.Ink{Color: red}) })
	s.bridge.OnView(func(view *render.View) { view.Pose.Position.X = 50 })
	_, err := s.tryFrame()
	wantError(t, err, "a BeforeGraph function", "oops")
	s.wantColor(50, 0, red)
	following.Cancel()
	_, _ = s.tryFrame() // the other still panics
	s.wantColor(50, 0, black)
}

// themed is a box in the colour of its painter.
type themed struct{}

type themePainter struct {
	color     render.Color
	described int
}

func (p *themePainter) Mirror(m *render.Mirror, components []themed) {
	for i := range components {
		m.Retain(i, &render.Sprite{Color: p.color})
		p.described++
	}
}

func (*themePainter) Draw(c *render.Canvas, seen render.Seen[themed]) { seen.DrawRetained(c) }

func TestRemirrorDescribesOneTypeAgainOnce(t *testing.T) {
	s, painter := softStage(t), &themePainter{color: red}
	render.AddDrawable(s.bridge.Bridge, painter)
	s.Spawn(themed{})
	s.Spawn(transform.At(5, 0), render.Sprite{})
	s.frame()
	painter.color = green
	s.frame()
	s.wantColor(0, 0, red)
	render.Remirror[themed](s.bridge.Bridge)
	wantCount(t, "rows visited", s.frame().push.Visited, 1)
	s.wantColor(0, 0, green)
	s.frame()
	wantCount(t, "descriptions", painter.described, 2)
}

func TestEffectsInFindsValidUnseenEffectsOfOneTypeOldestFirst(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		far := transform.At(100, 0)
		gone, older := s.Spawn(far, render.Light{}), s.Spawn(far, render.Light{Layers: 1})
		s.Spawn(far, render.Light{Layers: 2})
		s.Spawn(far, render.Light{Radius: -1}, render.Ambient{})
		s.Spawn(transform.At(200, 0), render.Light{})
		s.frame()
		s.Destroy(gone)
		younger := s.Spawn(far, render.Light{}) // in the row of the one that is gone
		var found []ecs.Entity
		s.bridge.OnGraph(func(g *render.Graph) {
			found = render.EffectsIn[render.Light](g, []ecs.Entity{younger}, visibility.Circle(geom.V(100, 0), 1), 1)
		})
		s.frame()
		if want := []ecs.Entity{younger, older, younger}; !slices.Equal(found, want) {
			t.Errorf("found %v, want %v", found, want)
		}
	})
}

// easel covers the picture with an image, while it has one.
type easel struct {
	pixels  *image.RGBA
	changed image.Rectangle
	id      driver.TextureID
}

func newEasel(s *stage, bounds image.Rectangle) *easel {
	e := &easel{pixels: image.NewRGBA(bounds)}
	e.paint(bounds, red)
	s.bridge.OnGraph(func(g *render.Graph) { g.Inject(render.AtHUD, 0, "easel", e) })
	return e
}

func (e *easel) paint(part image.Rectangle, color render.Color) {
	draw.Draw(e.pixels, part, image.NewUniform(color.NRGBA()), image.Point{}, draw.Src)
	e.changed = e.changed.Union(part)
}

func (e *easel) Run(r *render.Run) {
	if e.id, e.changed = r.Canvas().Image(e.pixels, e.changed), (image.Rectangle{}); e.id != 0 {
		r.Cover(e.id, white, render.BlendAlpha)
	}
}

func TestAnImageSendsOnlyWhatChangedAndShowsItAtOnce(t *testing.T) {
	s := softStage(t)
	e := newEasel(s, image.Rect(10, 10, 110, 110))
	first := s.frame().submit.Bytes
	still := s.frame().submit.Bytes
	wantCount(t, "bytes of a new image", first-still, 100*100*4)
	e.paint(image.Rect(10, 10, 20, 20), green)
	wantCount(t, "bytes of a change", s.frame().submit.Bytes-still, 10*10*4)
	s.wantPixel(5, 5, green)
	s.wantPixel(15, 15, red)

	*e.pixels = *image.NewRGBA(image.Rect(0, 0, 200, 200))
	e.paint(e.pixels.Rect, blue)
	s.frame()
	s.wantPixel(15, 15, blue)
}

func TestAnImageIsFreedOnceUnusedAndComesBackOnDemand(t *testing.T) {
	s := softStage(t)
	e := newEasel(s, image.Rect(0, 0, 8, 8))
	pixels := e.pixels
	s.frame()
	e.pixels = nil
	for range 120 {
		s.frame()
	}
	wantCount(t, "textures freed", s.backend.freed, 0)
	e.pixels = pixels
	s.frame()
	wantCount(t, "textures freed", s.backend.freed, 1)
	wantCount(t, "textures created", s.backend.created, 2)
	s.wantPixel(50, 50, red)
}

func TestAnImageFollowsASwapAndNeverPreventsOne(t *testing.T) {
	s := softStage(t)
	e := newEasel(s, image.Rect(0, 0, 64, 64))
	s.frame()
	small, flat := spyOn(soft.New()), spyOn(soft.New())
	small.info.Limits.TextureSize, flat.info.Capabilities = 32, 0
	for _, next := range []*spy{small, flat, spyOn(soft.New())} {
		if err := s.bridge.SetBackend(next); err != nil {
			t.Fatal(err)
		}
		s.frame()
		if fits := next != small && next != flat; (e.id != 0) != fits || (next.created == 1) != fits {
			t.Errorf("a backend with %+v got %d textures, and the id is %d", next.info, next.created, e.id)
		}
	}
	s.wantPixel(50, 50, red)
}

func TestAGamesPassRunsAShader(t *testing.T) {
	device := &effectCounter{}
	s := newStage(t, device)
	var errs []error
	s.bridge.OnGraph(func(g *render.Graph) {
		id, err := g.Shader("x")
		if errs = append(errs, err); err == nil {
			blur := render.ModuleFunc(func(r *render.Run) { r.Effect(driver.EffectCall{ID: id, Source: r.Source()}) })
			g.Inject(render.AtPost, 0, "blur", blur).Filters()
		}
	})
	s.frame()
	s.frame()
	wantCount(t, "effects compiled", device.compiled, 1)
	if passes := s.backend.frame.Passes; passes[len(passes)-1].Effect.ID == 0 {
		t.Error("the last pass runs no effect")
	}
	if err := s.bridge.SetBackend(soft.New()); err != nil {
		t.Fatal(err)
	}
	s.frame()
	s.frame()
	if errs[1] != nil || !errors.Is(errs[2], errors.ErrUnsupported) || !errors.Is(errs[3], errs[2]) {
		t.Errorf("the errors are %v, want none and then the same lack of support twice", errs)
	}
	s.wantReports()
}

func TestOpenAssetFindsFilesWhereTexturesAre(t *testing.T) {
	s := softStage(t)
	render.TexturesOf(s.World).SetFS(fstest.MapFS{"art/fire.txt": {Data: []byte("hot")}})
	file, err := render.OpenAsset(s.World, "art/../art/fire.txt")
	if err != nil {
		t.Fatal(err)
	}
	if data, err := io.ReadAll(file); string(data) != "hot" || err != nil || file.Close() != nil {
		t.Errorf("read %q and %v", data, err)
	}
	if _, err := render.OpenAsset(s.World, "testdata/hero.png"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening a file that is only on disk gave %v", err)
	}
}
