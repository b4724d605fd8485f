package ui_test

import (
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/ui"
)

func painter() ui.Painter { return ui.Painter{Pen: render.ScreenPen(ecs.NewWorld()), Scale: 2} }

func TestFitCutsTextShort(t *testing.T) {
	for text, want := range map[string]string{"short": "short", "two\nlines": "two…", strings.Repeat("é", 1<<16): "ééééé…"} {
		if got := painter().Fit(text, 6.5*ui.MonoAdvance, ui.Style{Mono: true}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
