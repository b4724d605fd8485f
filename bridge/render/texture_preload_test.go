package render_test

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// disk counts the files opened and closed. Each read of one calls read first, and gives a few bytes.
type disk struct {
	fstest.MapFS
	opened, closed atomic.Int32
	read           func()
}

type diskFile struct {
	fs.File
	disk *disk
}

func (d *disk) Open(name string) (fs.File, error) {
	file, err := d.MapFS.Open(name)
	d.opened.Add(1)
	return diskFile{file, d}, err
}

func (f diskFile) Read(p []byte) (int, error) {
	if f.disk.read != nil {
		f.disk.read()
		p = p[:min(len(p), 8)]
	}
	return f.File.Read(p)
}

func (f diskFile) Close() error {
	f.disk.closed.Add(1)
	return f.File.Close()
}

// mount gives a stage a disk with a.png, red and green, and b.png, blue.
func (s *stage) mount() *disk {
	d := &disk{MapFS: fstest.MapFS{"a.png": pngOf(s.tb, stripes(red, green)), "b.png": pngOf(s.tb, stripes(blue))}}
	s.textures().SetFS(d)
	return d
}

func (d *disk) wantDecodes(tb testing.TB, want int) {
	tb.Helper()
	wantCount(tb, "decodes", int(d.opened.Load()), want)
}

// flash shows a texture for one frame.
func (s *stage) flash(name string) {
	e := s.Spawn(render.Sprite{Shape: poster, Texture: name, Filter: render.FilterNearest})
	s.frame()
	s.Destroy(e)
}

func (s *stage) wantProgress(done, total int) {
	s.tb.Helper()
	if gotDone, gotTotal := s.textures().Progress(); gotDone != done || gotTotal != total {
		s.tb.Errorf("the progress is %d of %d, want %d of %d", gotDone, gotTotal, done, total)
	}
}

func TestASheetShownEveryThreeSecondsIsDecodedOnceAndFreedInTheEnd(t *testing.T) {
	s := newStage(t, driver.Null{})
	d := s.mount()
	for range 25 {
		s.flash("a.png")
		s.idle(180)
	}
	d.wantDecodes(t, 1)
	wantCount(t, "textures created", s.backend.created, 1)
	wantCount(t, "allocations", alloctest.Count(func() { s.idle(130) }), 0)
	s.idle(3600)
	wantCount(t, "textures freed", s.backend.freed, 1)
}

func TestIdleTexturesStayWithinABudgetAndTheOldestGoFirst(t *testing.T) {
	s := newStage(t, driver.Null{})
	d := s.mount()
	for i := range 3 {
		name := fmt.Sprint(i, ".blank")
		d.MapFS[name] = blankFile(4096, 4096) // half of it
		s.flash(name)
		s.idle(60)
	}
	s.idle(120)
	wantCount(t, "textures freed", s.backend.freed, 1)
	s.flash("1.blank")
	s.flash("2.blank")
	d.wantDecodes(t, 3)
}

func TestAnIdleTextureIsReadAgainOnlyWhenItIsShownAndOutOfDate(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		d := s.mount()
		s.flash("a.png")
		s.idle(121)
		d.MapFS["a.png"] = d.MapFS["b.png"]
		s.textures().Reload()
		s.frame()
		d.wantDecodes(t, 1)
		s.flash("a.png")
		s.wantColor(0, 0, blue)

		s.textures().SetFS(nil)
		level := s.loadPack(levelPack(t, red))
		level.Unload()
		s.idle(121)
		s.loadPack(levelPack(t, green))
		s.wantColor(0, 0, green)
	})
}

// The preload keeps the copy in the backend, where it is idle and follows no change.
func TestAnIdleCopyWithAColourKeyIsBroughtUpToDateWhenItIsShown(t *testing.T) {
	for name, first := range map[string]func(*stage){
		"missing": func(*stage) {},
		"set":     func(s *stage) { s.setTexture("c.png", stripes(red)) },
	} {
		s := newStage(t, driver.Null{})
		d := s.mount()
		first(s)
		s.bridge.FindTexture(ecs.Entity{}, "c.png", red)
		s.idle(60)
		s.textures().Preload("c.png")
		s.idle(60)
		d.MapFS["c.png"] = d.MapFS["a.png"]
		s.textures().Remove("c.png")
		s.textures().Reload("c.png")
		s.frame()
		wantCount(t, "width of one that was "+name, s.bridge.FindTexture(ecs.Entity{}, "c.png", red).Size.X, 2)
		if name == "missing" {
			s.wantReports(`"c.png" is drawn as a placeholder`)
		}
	}
}

func TestAPreloadedTextureIsOnTheBackendUntilItIsReleased(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		d := s.mount()
		s.textures().Preload("a.png", "./b.png", "b.png", "gone.png")
		s.wantProgress(0, 3)
		s.frame()
		s.textures().Preload("a.png")
		s.wantProgress(3, 3)
		wantCount(t, "textures created", s.backend.created, 3)
		s.idle(130)
		s.wantReports(`"gone.png"`)

		next := spyOn(soft.New())
		if err := s.bridge.SetBackend(next); err != nil {
			t.Fatal(err)
		}
		s.frame()
		created := next.created
		s.flash("a.png")
		s.wantColor(-2, 0, red)
		wantCount(t, "textures created for the first showing", next.created-created, 0)
		if found := s.bridge.FindTexture(ecs.Entity{}, "a.png", red); found.Size != image.Pt(2, 1) {
			t.Errorf("with a colour key it is %+v", found)
		}

		s.textures().Release()
		s.textures().Preload("a.png")
		s.wantProgress(0, 1)
		s.idle(120)
		wantCount(t, "textures freed", next.freed, 2)
		d.wantDecodes(t, 2)
		s.textures().Release("./a.png")
		s.idle(120)
		wantCount(t, "textures freed", next.freed, 3)
		s.wantReports()
	})
}

func TestALaterBridgeLoadsWhatIsPreloaded(t *testing.T) {
	s := softStage(t)
	s.mount()
	s.textures().Preload("a.png")
	s.frame()
	if err := s.bridge.Close(); err != nil {
		t.Fatal(err)
	}
	s.backend = spyOn(soft.New())
	s.bridge = connect(s.World, s.backend)
	s.frame()
	wantCount(t, "textures created", s.backend.created, 1)
}

func TestOneMorePreloadCostsTheSameBesideMany(t *testing.T) {
	allocations := func(preloaded int) int {
		s := newStage(t, driver.Null{})
		d := s.mount()
		for i := range preloaded {
			name := fmt.Sprint(i, ".png")
			d.MapFS[name] = d.MapFS["a.png"]
			s.textures().Preload(name)
		}
		s.idle(3)
		return int(testing.AllocsPerRun(20, func() {
			s.textures().Release("0.png")
			s.textures().Preload("0.png")
			s.frame()
		}))
	}
	wantCount(t, "allocations beside 500 preloads", allocations(500), allocations(1))
}

// inBackground runs a test with a disk whose reads wait until it calls finish, which then draws a frame.
func inBackground(t *testing.T, test func(t *testing.T, s *stage, d *disk, finish func())) {
	synctest.Test(t, func(t *testing.T) {
		s := softStage(t)
		d := s.mount()
		d.read = func() { time.Sleep(time.Second) }
		test(t, s, d, func() {
			time.Sleep(time.Hour)
			s.frame()
		})
		if err := s.bridge.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestNoFrameWaitsForTheBackground(t *testing.T) {
	inBackground(t, func(t *testing.T, s *stage, d *disk, finish func()) {
		frames := func(want render.Color) {
			t.Helper()
			start := time.Now()
			s.idle(3)
			if s.wantColor(0, 0, want); !time.Now().Equal(start) {
				t.Error("a frame waited for a file")
			}
		}
		d.MapFS["torn.png"] = &fstest.MapFile{Data: d.MapFS["a.png"].Data[:45]}
		s.textures().PreloadInBackground("a.png", "b.png", "torn.png")
		s.Spawn(render.Sprite{Shape: poster, Texture: "a.png", Region: render.Cell(1, 0, 1, 1)})
		frames(black)
		s.wantProgress(0, 3)
		finish()
		s.wantProgress(3, 3)
		frames(green)
		s.wantReports(`"torn.png" is drawn as a placeholder: it is not a valid PNG`)
		d.wantDecodes(t, 3)

		d.MapFS["a.png"] = pngOf(t, stripes(red, white))
		s.textures().Reload("a.png")
		frames(green)
		s.wantProgress(0, 1)
		finish()
		frames(white)
		s.wantReports()
	})
}

func TestRepeatsSlicesAndColourKeysWaitUnseenForTheBackground(t *testing.T) {
	inBackground(t, func(t *testing.T, s *stage, _ *disk, finish func()) {
		s.textures().PreloadInBackground("a.png")
		s.Spawn(transform.At(-5, 0), render.Sprite{Shape: poster, Texture: "a.png", Region: render.Cell(1, 0, 1, 1)}, render.Repeat{})
		s.Spawn(transform.At(5, 0), render.Sprite{Shape: poster, Texture: "a.png", Filter: render.FilterNearest}, render.NineSlice{Left: 1, PixelsPerMeter: 1})
		keyed := func() render.TextureInfo { return s.bridge.FindTexture(ecs.Entity{}, "a.png", red) }
		s.frame()
		if bounds, _ := s.inked(); !bounds.Empty() || !keyed().Missing {
			t.Errorf("there is ink in %v, and the keyed texture is %+v", bounds, keyed())
		}
		finish()
		s.wantColor(-5, 0, green)
		s.wantColor(5, 0, green)
		s.wantProgress(1, 1)
		wantCount(t, "width with a colour key", keyed().Size.X, 2)
		s.wantReports()
	})
}

// A copy with a colour key that is shown early has a decoder of its own, which may be the slower.
func TestAColourKeyIsReadyWhenProgressSaysSo(t *testing.T) {
	inBackground(t, func(t *testing.T, s *stage, d *disk, _ func()) {
		d.MapFS["torn.png"] = &fstest.MapFile{Data: d.MapFS["a.png"].Data[:45]}
		for name, width := range map[string]int{"a.png": 2, "torn.png": 4} {
			s.textures().PreloadInBackground(name)
			s.frame()
			time.Sleep(3 * time.Second)
			s.bridge.FindTexture(ecs.Entity{}, name, red)
			for done := 0; done == 0; done, _ = s.textures().Progress() {
				time.Sleep(time.Second)
				s.frame()
			}
			wantCount(t, "width of "+name+" with an early key", s.bridge.FindTexture(ecs.Entity{}, name, red).Size.X, width)
			wantCount(t, "width of "+name+" with a late key", s.bridge.FindTexture(ecs.Entity{}, name, green).Size.X, width)
		}
		s.wantReports(`"torn.png" is drawn as a placeholder`)
	})
}

func TestWhatOvertakesABackgroundLoadStays(t *testing.T) {
	for name, overtake := range map[string]func(*stage){
		"Set":      func(s *stage) { s.setTexture("a.png", stripes(blue)) },
		"SetFS":    func(s *stage) { s.textures().SetFS(fstest.MapFS{"a.png": pngOf(s.tb, stripes(blue))}) },
		"a camera": func(s *stage) { s.Spawn(render.Camera{Target: "a.png", Background: blue, Layers: 2}) },
	} {
		t.Run(name, func(t *testing.T) {
			inBackground(t, func(_ *testing.T, s *stage, _ *disk, finish func()) {
				s.textures().PreloadInBackground("a.png")
				s.Spawn(render.Sprite{Shape: poster, Texture: "a.png", Layers: 1})
				s.frame()
				overtake(s)
				s.frame()
				finish()
				s.wantPixel(50, 50, blue)
				s.wantProgress(1, 1)
				s.wantReports()
			})
		})
	}
}

func TestPreloadWaitsForWhatWasInTheBackground(t *testing.T) {
	inBackground(t, func(_ *testing.T, s *stage, _ *disk, _ func()) {
		s.textures().PreloadInBackground("b.png")
		s.frame()
		s.textures().Preload("b.png")
		s.flash("b.png")
		s.wantColor(0, 0, blue)
		s.wantProgress(1, 1)
	})
}

func TestABackgroundLoadKeepsToTheLimitsOfANewBackend(t *testing.T) {
	inBackground(t, func(t *testing.T, s *stage, d *disk, finish func()) {
		d.MapFS["long.blank"] = blankFile(129, 1)
		s.textures().PreloadInBackground("long.blank", "b.png")
		if err := s.bridge.SetBackend(limited(smallTextures)); err != nil {
			t.Fatal(err)
		}
		finish()
		s.wantProgress(2, 2)
		s.wantReports("at most 128")
	})
}

func TestBackgroundUploadsAreSpreadOverFrames(t *testing.T) {
	inBackground(t, func(_ *testing.T, s *stage, d *disk, finish func()) {
		d.MapFS["1.blank"], d.MapFS["2.blank"] = blankFile(2048, 2048), blankFile(2048, 2048)
		s.textures().PreloadInBackground("1.blank", "2.blank")
		s.frame()
		finish()
		s.wantProgress(1, 2)
		s.frame()
		s.wantProgress(2, 2)
	})
}

func TestAPanicInTheBackgroundIsReported(t *testing.T) {
	inBackground(t, func(t *testing.T, s *stage, d *disk, finish func()) {
		d.read = func() { panic("worn out") }
		s.textures().PreloadInBackground("a.png")
		s.frame()
		finish()
		wantError(t, errors.Join(s.reported...), "worn out")
		s.wantReports("a.png")
	})
}

func TestCloseEndsBackgroundLoadsAtTheirNextRead(t *testing.T) {
	inBackground(t, func(t *testing.T, s *stage, d *disk, _ func()) {
		var reads atomic.Int32
		d.read = func() {
			reads.Add(1)
			time.Sleep(time.Second)
		}
		for i := range 500 {
			name := fmt.Sprint(i, ".png")
			d.MapFS[name] = d.MapFS["a.png"]
			s.textures().PreloadInBackground(name)
		}
		s.frame()
		synctest.Wait()
		inFlight := int(d.opened.Load())
		if err := s.bridge.Close(); err != nil || inFlight == 0 {
			t.Fatalf("closing with %d files open: %v", inFlight, err)
		}
		d.wantDecodes(t, inFlight)
		wantCount(t, "reads", int(reads.Load()), inFlight)
		wantCount(t, "files closed", int(d.closed.Load()), inFlight)
		s.wantReports()
	})
}

func TestTextureFilesAreThoseOfTheOperatingSystem(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.png", pngOf(t, stripes(red)).Data, 0o600); err != nil {
		t.Fatal(err)
	}
	s := softStage(t)
	s.setTexture("made", stripes(red))
	s.Spawn(render.Camera{Target: "monitor"})
	for _, name := range []string{"a.png", "gone.png", "made", "monitor"} {
		s.Spawn(render.Sprite{Texture: name})
	}
	s.loadPack(levelPack(t, red))
	if got := slices.Sorted(render.TextureFiles(plumbing.Key{}, s.bridge.Bridge)); !slices.Equal(got, []string{"a.png", "gone.png"}) {
		t.Errorf("the files are %q", got)
	}
}

// BenchmarkFirstShowing times the frame in which a sheet of 2048x2048 appears.
func BenchmarkFirstShowing(b *testing.B) {
	sheet := image.NewNRGBA(image.Rect(0, 0, 2048, 2048))
	for i := range sheet.Pix {
		sheet.Pix[i] = uint8(i * i >> 12)
	}
	files := fstest.MapFS{"sheet.png": pngOf(b, sheet)}
	for _, way := range []string{"on demand", "preloaded"} {
		b.Run(way, func(b *testing.B) {
			s := newStage(b, driver.Null{})
			s.textures().SetFS(files)
			if way == "preloaded" {
				s.textures().Preload("sheet.png")
			}
			s.frame()
			for b.Loop() {
				if way == "on demand" {
					s.textures().Reload()
				}
				s.flash("sheet.png")
			}
		})
	}
}
