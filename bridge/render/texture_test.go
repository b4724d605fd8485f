package render_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

var (
	magenta = render.Hex(0xff00ff)
	poster  = geom.Box(8, 8)
)

// stripes returns an image one pixel high, with a pixel of each colour.
func stripes(colors ...render.Color) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		picture.SetNRGBA(x, 0, c.NRGBA())
	}
	return picture
}

func pngOf(tb testing.TB, picture image.Image) *fstest.MapFile {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		tb.Fatal(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}

// claiming returns a one-pixel PNG whose header gives another size.
func claiming(tb testing.TB, width, height uint32) *fstest.MapFile {
	file := pngOf(tb, stripes(red))
	binary.BigEndian.PutUint32(file.Data[16:], width)
	binary.BigEndian.PutUint32(file.Data[20:], height)
	binary.BigEndian.PutUint32(file.Data[29:], crc32.ChecksumIEEE(file.Data[12:29]))
	return file
}

func (s *stage) textures() *render.Textures { return render.TexturesOf(s.World) }

func (s *stage) setTexture(name string, picture image.Image) {
	s.tb.Helper()
	if err := s.textures().Set(name, picture); err != nil {
		s.tb.Fatal(err)
	}
}

func (s *stage) idle(frames int) {
	for range frames {
		s.frame()
	}
}

// wantPlaceholder checks a poster at the origin.
func (s *stage) wantPlaceholder() {
	s.tb.Helper()
	s.wantColor(-3, 3, magenta)
	s.wantColor(-1, 3, black)
}

// limitedStage has a soft backend that claims less than it can do.
func limitedStage(t *testing.T, limit func(*driver.Info)) *stage {
	s := newStage(t, limited(limit))
	s.Spawn(render.Camera{Background: black})
	return s
}

func limited(limit func(*driver.Info)) *spy {
	backend := spyOn(soft.New())
	limit(&backend.info)
	return backend
}

func smallTextures(info *driver.Info) { info.Limits.TextureSize = 128 }

func withoutTargets(info *driver.Info) { info.Capabilities &^= driver.CapTargets }

func TestASpriteWithoutAShapeIsAMetreHighWithItsTexturesProportions(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		s.setTexture("wide", stripes(red, red, red, red))
		e := s.Spawn(transform.At(0, 0).Scaled(4, 4), render.Sprite{Texture: "wide"})
		wantWidth := func(metres float64, c render.Color) {
			t.Helper()
			s.frame()
			s.wantColor(metres/2-0.5, 1.5, c)
			s.wantColor(metres/2+0.5, 1.5, black)
			s.wantColor(0, 2.5, black)
		}
		wantWidth(16, red)
		s.setTexture("wide", stripes(green, green, green))
		wantWidth(12, green)
		s.sprites.Edit(e).Region = render.Cell(0, 0, 2, 1)
		wantWidth(8, green)
		s.sprites.Edit(e).Texture = ""
		wantWidth(4, white)
		s.wantReports()
	})
}

func TestEveryKindOfPNGIsRead(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	deep, grey := image.NewRGBA64(one), image.NewGray(one)
	deep.Set(0, 0, blue.NRGBA())
	grey.Set(0, 0, color.Gray{Y: 0x40})
	for want, picture := range map[render.Color]image.Image{
		red: stripes(red), blue: deep, render.Hex(0x404040): grey,
		green:                image.NewPaletted(one, color.Palette{green.NRGBA()}),
		render.Hex(0x800000): stripes(red.WithAlpha(0x80)),
	} {
		s := softStage(t)
		s.textures().SetFS(fstest.MapFS{"art/a.png": pngOf(t, picture)})
		s.Spawn(render.Sprite{Shape: poster, Texture: "./art/a.png"})
		s.frame()
		s.wantColor(0, 0, want)
	}
}

func TestABadFileIsAPlaceholderReportedOnceUntilItIsMended(t *testing.T) {
	good := pngOf(t, stripes(green, green))
	for reason, file := range map[string]*fstest.MapFile{
		"does not exist":     nil,
		"not a regular file": {Mode: fs.ModeDir},
		"not a PNG file":     {Data: []byte("some words, and some more")},
		"unexpected EOF":     {},
		"not a valid PNG":    {Data: good.Data[:len(good.Data)-20]},
		"at most 16384":      claiming(t, 100_000, 100_000),
		"in all":             claiming(t, 16_000, 16_000),
	} {
		t.Run(reason, func(t *testing.T) {
			s, files := newStage(t, limited(func(info *driver.Info) { info.Limits.TextureSize = 0 })), fstest.MapFS{}
			s.Spawn(render.Camera{Background: black})
			if file != nil {
				files["art/a.png"] = file
			}
			s.textures().SetFS(files)
			sprite := render.Sprite{Shape: poster, Texture: "art/a.png", Color: green, Region: render.Cell(1, 0, 1, 1)}
			e := s.Spawn(ecs.Name("crate"), sprite)
			s.Spawn(sprite)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			s.idle(3)
			runtime.ReadMemStats(&after)
			if spent := after.TotalAlloc - before.TotalAlloc; spent > 8<<20 {
				t.Errorf("%d bytes were allocated", spent)
			}
			s.sprites.Set(e, sprite)
			s.frame()
			s.wantPlaceholder()
			wantError(t, errors.Join(s.reported...), `"crate"`, reason)
			s.wantReports("art/a.png")

			files["art/a.png"] = good
			s.textures().Reload("art/a.png")
			s.frame()
			s.wantColor(-1, 3, green)
			s.wantReports()
		})
	}
}

func TestAFailureIsReportedAgainOnlyAfterAReload(t *testing.T) {
	s := softStage(t)
	name := filepath.Join(t.TempDir(), "gone.png")
	e := s.Spawn(render.Sprite{Texture: name})
	s.frame()
	if !errors.Is(errors.Join(s.reported...), fs.ErrNotExist) {
		t.Errorf("reported %v, want fs.ErrNotExist", s.reported)
	}
	s.Destroy(e)
	s.idle(121)
	s.Spawn(render.Sprite{Texture: name})
	s.frame()
	s.wantReports("gone.png")
	s.textures().Reload()
	s.idle(2)
	s.wantReports("gone.png")
}

func TestAllSpellingsOfAPathShareATexture(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("a.png", pngOf(t, stripes(red)).Data, 0o600); err != nil {
		t.Fatal(err)
	}
	s := softStage(t)
	for _, name := range []string{"a.png", "./a.png", filepath.Join(dir, "a.png")} {
		s.Spawn(render.Sprite{Shape: poster, Texture: name})
	}
	wantCount(t, "draw calls", s.frame().submit.DrawCalls, 1)
	s.wantColor(0, 0, red)
	s.setTexture("a.png", stripes(blue))
	s.frame()
	s.wantColor(0, 0, blue)
	s.textures().Remove("./a.png")
	s.frame()
	s.wantColor(0, 0, red)
}

func TestSetCopiesTheImageAndRefusesAnUnusableOne(t *testing.T) {
	s := softStage(t)
	picture := stripes(red, green)
	s.setTexture("a", picture.SubImage(image.Rect(1, 0, 2, 1)))
	clear(picture.Pix)
	wantError(t, s.textures().Set("a", nil), `"a"`, "nil")
	wantError(t, s.textures().Set("a", stripes()), `"a"`, "0x1")
	wantError(t, s.textures().Set("a", image.White), `"a"`, "at most")
	wantError(t, s.textures().Set("", picture), "name")
	s.Spawn(render.Sprite{Shape: poster, Texture: "a"})
	s.frame()
	s.wantColor(-3, 0, green)
}

func TestARegionOutsideItsTextureIsReportedAndJoinsWhenTheTextureGrows(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		s.setTexture("sheet", stripes(red))
		for _, region := range []render.Region{render.Cell(1, 0, 1, 1), {Width: 1}, render.Cell(-1, 0, 1, 1), render.Cell(65536, 0, 1, 1)} {
			s.Spawn(render.Sprite{Shape: poster, Texture: "sheet", Region: region})
		}
		s.idle(121)
		s.wantColor(0, 0, black)
		s.wantReports(slices.Repeat([]string{`within the 1x1 pixels of "sheet"`}, 4)...)
		s.setTexture("sheet", stripes(red, blue))
		wantCount(t, "sprites drawn", s.frame().draw.Sent, 1)
		s.wantColor(0, 0, blue)
		s.wantReports()
	})
}

func TestTexturesThatNothingUsesAreFreed(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		var sprites []ecs.Entity
		for _, name := range []string{"a", "b", "c", "kept", "asked for"} {
			s.setTexture(name, stripes(red))
		}
		for _, name := range []string{"a", "b", "c", "kept"} {
			sprites = append(sprites, s.Spawn(transform.At(100, 0), render.Sprite{Texture: name}))
		}
		run := func(frames int) {
			for range frames {
				s.bridge.Texture("asked for")
				s.frame()
			}
		}
		run(1)
		s.Destroy(sprites[0])
		s.sprites.Edit(sprites[1]).Texture = "kept"
		s.sprites.SetEnabled(sprites[2], false)
		run(60)
		wantCount(t, "textures freed at once", s.backend.freed, 0)
		run(200)
		wantCount(t, "textures freed", s.backend.freed, 3)
		wantCount(t, "textures created", s.backend.created, 5)

		s.Spawn(render.Sprite{Shape: poster, Texture: "a"})
		s.frame()
		s.wantColor(0, 0, red)
	})
}

func TestAnimatingTexturesCostsWhatChanged(t *testing.T) {
	s := newStage(t, driver.Null{})
	s.Spawn(render.Camera{})
	s.Spawn(render.Camera{Target: "monitor"}, render.Sprite{Texture: "monitor"})
	video := stripes(red, green)
	s.setTexture("video", video)
	s.setTexture("sheet", video)
	for range 100 {
		s.Spawn(render.Sprite{Texture: "video"})
	}
	hero, cell := s.Spawn(render.Sprite{Texture: "sheet"}), 0
	s.frame()
	wantCount(t, "bytes uploaded by a still world", s.frame().upload.Bytes, 0)

	var c counts
	frames := func() {
		for range 130 {
			cell = 1 - cell
			s.sprites.Edit(hero).Region = render.Cell(cell, 0, 1, 1)
			s.setTexture("video", video)
			c = s.frame()
		}
	}
	wantCount(t, "allocations", alloctest.Count(frames), 0)
	wantCount(t, "rows visited", c.push.Visited, 1)
	wantCount(t, "bytes uploaded", c.upload.Bytes, sizeof.Instance+len(video.Pix))
}

func TestResizingATextureCostsItsSprites(t *testing.T) {
	s := softStage(t)
	resize := func(width int) int {
		if err := s.textures().Set("sign", image.NewRGBA(image.Rect(0, 0, width, 1))); err != nil {
			t.Fatal(err)
		}
		return s.frame().push.Visited
	}
	if err := s.textures().Set("wall", stripes(red)); err != nil {
		t.Fatal(err)
	}
	var signs []ecs.Entity
	for i := range 5000 {
		if s.Spawn(transform.At(100, 0), render.Sprite{Texture: "wall"}); i%1000 == 0 {
			signs = append(signs, s.Spawn(render.Sprite{Texture: "sign"}))
		}
	}
	resize(1)
	wantCount(t, "rows visited", resize(2), 5)

	s.Destroy(signs[0])
	s.SetActive(signs[2], false)
	s.sprites.Edit(signs[4]).Texture = "wall"
	resize(3)
	wantCount(t, "rows visited once three have left", resize(4), 2)

	s.SetActive(signs[2], true)
	camera := s.Spawn(transform.At(0, 100), render.Camera{Target: "sign", Resolution: render.Resolution{Width: 4, Height: 1}})
	s.frame()
	s.cameras.Edit(camera).Resolution.Width = 8
	c := s.frame()
	wantCount(t, "rows visited for a camera's target", c.push.Visited, 3)
	wantCount(t, "records sent", c.push.Sent, 3)
}

func TestTexturesFollowTheBackendAndItsLimits(t *testing.T) {
	s := limitedStage(t, smallTextures)
	s.textures().SetFS(fstest.MapFS{"long.png": pngOf(t, stripes(slices.Repeat([]render.Color{red}, 129)...))})
	s.setTexture("small", stripes(green))
	s.Spawn(render.Sprite{Shape: poster, Texture: "long.png"})
	s.Spawn(transform.At(7, 0), render.Sprite{Texture: "small"})
	s.frame()
	s.wantPlaceholder()
	s.wantReports("129x1 pixels; each side must be at most 128")

	if err := s.bridge.SetBackend(soft.New()); err != nil {
		t.Fatal(err)
	}
	wantError(t, s.bridge.SetBackend(limited(smallTextures)), "long.png", "at most 128")
	wantError(t, s.bridge.SetBackend(limited(func(info *driver.Info) { info.Capabilities = 0 })), "needs textures")
	s.frame()
	s.wantColor(-1, 3, red)
	s.wantColor(7, 0, green)
	s.wantReports()
}

func TestABackendWithoutTexturesSaysSoOnce(t *testing.T) {
	s := limitedStage(t, func(info *driver.Info) { info.Capabilities = 0 })
	s.Spawn(ecs.Name("crate"), render.Sprite{Texture: "a.png"})
	s.Spawn(ecs.Name("eye"), render.Camera{Target: "monitor"})
	s.idle(3)
	s.wantReports("needs textures, which the soft renderer lacks", "soft renderer cannot draw into textures")
	wantCount(t, "textures created", s.backend.created, 0)
}

func TestFiltersRoundTripAsText(t *testing.T) {
	for _, filter := range []render.Filter{render.FilterLinear, render.FilterNearest} {
		text, _ := filter.MarshalText()
		if back := render.Filter(9); back.UnmarshalText(text) != nil || back != filter {
			t.Errorf("%s came back as %v", text, back)
		}
	}
	wantError(t, new(render.Filter).UnmarshalText([]byte("cubic")), "cubic", "nearest")
}
