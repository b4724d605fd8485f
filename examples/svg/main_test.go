package main

import (
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/sync"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheSavedFileShowsWhatSoftDraws(t *testing.T) {
	name, w := filepath.Join(t.TempDir(), "world.svg"), newWorld()
	w.OnError(func(err error) { t.Error(err) })
	if err := save(w, name); err != nil {
		t.Fatal(err)
	}
	got := must(rasterise(must(os.ReadFile(name))))

	frame := must(sync.New(newWorld(), sync.Config{Physics: box2d.New(), Render: soft.New()}))
	for _, size := range append(make([]image.Point, 89), got.Rect.Size()) { // only the last frame is drawn
		if err := frame.Tick(time.Second/60, nil, size); err != nil {
			t.Fatal(err)
		}
	}
	want, apart := must(frame.Render().Picture()), 0
	for i, level := range want.Pix {
		if max(level, got.Pix[i])-min(level, got.Pix[i]) > 96 {
			apart++
		}
	}
	// Only the edges of letters differ that much: soft takes them from an atlas.
	if apart > len(want.Pix)/1000 {
		t.Errorf("%d of %d channels are far from soft's", apart, len(want.Pix))
	}
}
