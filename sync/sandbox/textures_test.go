package sandbox_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const texturedScene = `{"version": 1, "entities": [
	{"components": {"Camera": {"height": 1}}},
	{"components": {"Camera": {"viewport": [0, 0, 0, 0]}}},
	{"components": {"Transform": {"position": [-1, 0]}, "Sprite": {"texture": "art/sheet.png", "region": [1, 0, 1, 1], "filter": "nearest", "flipX": true}}},
	{"components": {"Sprite": {"texture": "feed"}}},
	{"components": {"Transform": {"position": [50, 0]}, "Camera": {"target": "feed", "resolution": [8, 8], "background": "#00ff00"}}},
	{"components": {"Transform": {"position": [1, 0]}, "Sprite": {"texture": "art/lost.png"}}}
]}`

func TestTexturesAreFoundBesideTheSceneFileWhereverItIsSaved(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	sheet, file := image.NewGray(image.Rect(0, 0, 2, 1)), new(bytes.Buffer)
	sheet.Pix[1] = 0x80
	if err := errors.Join(
		png.Encode(file, sheet), os.MkdirAll("level/art", 0o700), os.Mkdir("saves", 0o700),
		os.WriteFile("level/art/sheet.png", file.Bytes(), 0o600), os.WriteFile("level/one.json", []byte(texturedScene), 0o600),
	); err != nil {
		t.Fatal(err)
	}

	for _, files := range [][2]string{{"level/one.json", "saves/a.json"}, {filepath.Join(dir, "saves/a.json"), "saves/b.json"}} {
		got := runSandbox("-headless", "-hud=false", "-scene", files[0], "-frames", "3", "-size", "120x40", "-save", files[1], "-screenshot", "shot.png")
		if strings.Count(got.stderr, "level/art/lost.png") != 1 || strings.Count(got.stderr, "warning") != 2 {
			t.Errorf("want one warning for the lost texture and one for the empty viewport, got %q", got.stderr)
		}
		picture := readPicture(t, "shot.png")
		for x, want := range map[int]color.NRGBA{20: {0x80, 0x80, 0x80, 0xff}, 60: {0, 0xff, 0, 0xff}, 85: {0xff, 0, 0xff, 0xff}} {
			if got := pixel(picture, x, 5); got != want {
				t.Errorf("%s: the pixel at x = %d is %v, want %v", files[0], x, got, want)
			}
		}
		wantText(t, readText(t, files[1]), `"texture": "../level/art/sheet.png"`, `"region": [1, 0, 1, 1]`, `"target": "../level/feed"`, `"viewport": [0, 0, 0, 0]`)
	}
	if readText(t, "saves/a.json") != readText(t, "saves/b.json") {
		t.Error("the scene file changed")
	}
}

func TestWatchFollowsAnImageThatIsMissingAtFirst(t *testing.T) {
	level := tempFile(t, "level.json")
	paint := func(grey uint8) {
		sheet, file := image.NewGray(image.Rect(0, 0, 1, 1)), new(bytes.Buffer)
		sheet.Pix[0] = grey
		if err := png.Encode(file, sheet); err != nil {
			t.Fatal(err)
		}
		put(t, filepath.Join(filepath.Dir(level), "wall.png"), file.String())
	}
	put(t, level, `{"version": 1, "entities": [{"components": {"Sprite": {"texture": "wall.png"}}}]}`)
	stderr := onHost(t, func(h *host) {
		h.advance(1)
		paint(0x40)
		if h.advance(1); pixel(h.picture, 20, 20).R != 0x40 {
			t.Errorf("once its file is there, the wall is %v", pixel(h.picture, 20, 20))
		}
		paint(0x90)
		eventually(t, "the wall's new colour", func() bool {
			h.advance(1)
			return pixel(h.picture, 20, 20).R == 0x90
		})
	}, "-scene", level, "-watch", "-render", "soft", "-size", "40x40", "-hud=false")
	if strings.Count(stderr, "warning") != 1 {
		t.Errorf("want one warning, for the missing file, got\n%s", stderr)
	}
}
