package ui_test

import (
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/ui"
)

func painter() ui.Painter { return ui.Painter{Pen: render.ScreenPen(ecs.NewWorld()), Scale: 2} }

func TestAButtonIsClickedWhereItIsDrawn(t *testing.T) {
	for cursor, want := range map[geom.Vec2]bool{{X: 15, Y: 15}: false, {X: 50, Y: 50}: true} {
		var in input.State
		in.MoveCursor(cursor)
		in.Press(input.MouseLeft)
		if got := painter().Button(ui.Box(10, 10, 20, 20), "OK", false, &in); got != want {
			t.Errorf("a click at pixel %v: got %v, want %v", cursor, got, want)
		}
	}
}

func TestFitCutsTextShort(t *testing.T) {
	for text, want := range map[string]string{"short": "short", "two\nlines": "two…", strings.Repeat("é", 1<<16): "ééééé…"} {
		if got := painter().Fit(text, 6.5*ui.MonoAdvance, ui.Style{Mono: true}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
