package main

import (
	"image"
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/examples/svg"
	"github.com/tandem2d/tandem/sync"
)

func TestTheViewerHasThePixelsOfTheDocument(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{Height: 4})
	w.Spawn(render.Sprite{Color: render.Hex(0xff0000)})
	frame, err := sync.New(w, sync.Config{Render: viewer{svg.New()}})
	if err == nil {
		err = frame.Tick(0, nil, image.Pt(16, 16))
	}
	if err != nil {
		t.Fatal(err)
	}
	if picture, err := frame.Render().Picture(); err != nil || picture.RGBAAt(8, 8) != (color.RGBA{R: 255, A: 255}) {
		t.Errorf("the middle is not red; error %v", err)
	}
}
