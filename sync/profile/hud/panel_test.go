package hud_test

import (
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
	"github.com/tandem2d/tandem/sync/profile/hud"
)

const ms = time.Millisecond

func newFrame(t *testing.T, renderer driver.Backend) *sync.Frame {
	t.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	frame, err := sync.New(w, sync.Config{Render: renderer})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	return frame
}

func tick(t *testing.T, frame *sync.Frame) {
	t.Helper()
	if err := frame.Tick(0, nil, image.Pt(400, 160)); err != nil {
		t.Fatal(err)
	}
}

// record adds a frame of 2 ms in the bridge, 4 in a backend and 8 in a system.
func record(r *profile.Recorder, dropped int) {
	feed, start := profile.FeedOf(plumbing.Key{}, r), time.Unix(0, 0)
	for i, kind := range [...]profile.Kind{profile.Bridge, profile.Backend, profile.User} {
		feed.Record(kind, plumbing.Span{Name: string(kind), Start: start, Duration: 2 * ms << i})
		start = start.Add(2 * ms << i)
	}
	feed.EndFrame(plumbing.Totals{Duration: 14 * ms, Step: time.Second / 60, Steps: 1, DroppedSteps: dropped})
}

func TestTheGraphStacksEachKindInProportion(t *testing.T) {
	frame, recorder := newFrame(t, soft.New()), profile.NewRecorder()
	record(recorder, 0)
	covered := hud.New(frame.World(), recorder).Draw(geom.V(0, 0), 1)
	tick(t, frame)
	picture, err := frame.Render().Picture()
	if err != nil {
		t.Fatal(err)
	}
	heights := map[color.RGBA]int{}
	for y := range 108 {
		heights[picture.RGBAAt(int(covered.Max.X)-13, y)]++
	}
	// The graph's 72 pixels are a sixtieth of a second, less any row where two colours meet.
	for c, want := range map[color.RGBA]int{{0x58, 0xa6, 0xff, 255}: 8, {0xf2, 0xa6, 0x5a, 255}: 17, {0x56, 0xd3, 0x9b, 255}: 34} {
		if got := heights[c]; got < want-2 || got > want {
			t.Errorf("%v is %d pixels high, want %d", c, got, want)
		}
	}
}

// The columns are 8 pixels or more apart, and so are the legend's entries. No gap within a cell is as wide.
func TestColumnsAndLegendStayApartHoweverSlowTheFrame(t *testing.T) {
	for _, took := range []time.Duration{888 * time.Microsecond, 88800 * time.Microsecond, 100 * ms, 888 * ms, 8888 * ms, 888 * time.Second} {
		frame, recorder := newFrame(t, soft.New()), profile.NewRecorder()
		feed, rows := profile.FeedOf(plumbing.Key{}, recorder), int(took/1000)
		feed.Record(profile.User, plumbing.Span{Name: strings.Repeat("m", 50), Duration: took, Visited: rows, Sent: rows})
		feed.EndFrame(plumbing.Totals{Duration: took})
		hud.New(frame.World(), recorder).Draw(geom.V(0, 0), 1)
		if err := frame.Tick(0, nil, image.Pt(384, 200)); err != nil {
			t.Fatal(err)
		}
		picture, err := frame.Render().Picture()
		if err != nil {
			t.Fatal(err)
		}
		if legend, row := cells(picture, 112), cells(picture, 151); legend != 4 || row != 5 {
			t.Errorf("at %v the legend has %d separate entries and the row %d cells, want 4 and 5", took, legend, row)
		}
	}
}

// cells counts the stretches of ink in a line of the panel that lie well apart.
func cells(picture *image.RGBA, top int) (count int) {
	const gap = 7
	last := -gap
	for x := 16; x < 370; x++ {
		for y := top; y < top+14; y++ {
			if c := picture.RGBAAt(x, y); max(c.R, c.B) > 0x60 {
				if x-last > gap {
					count++
				}
				last = x
			}
		}
	}
	return count
}

func TestThePanelGrowsWithItsScaleAndItsFindings(t *testing.T) {
	frame, recorder := newFrame(t, nil), profile.NewRecorder()
	panel := hud.New(frame.World(), recorder)
	plain, doubled := panel.Draw(geom.V(5, 5), 1), panel.Draw(geom.V(5, 5), 2)
	record(recorder, 3)
	warning := panel.Draw(geom.V(5, 5), 1)
	tick(t, frame)
	if plain.Size().X != 384 || doubled.Size() != plain.Size().Mul(2) || warning.Size().Y < plain.Size().Y+40 {
		t.Errorf("the panel covers %v, doubled %v, and with a finding %v", plain, doubled, warning)
	}
}

func TestDrawingAllocatesNothingWhileAFindingLasts(t *testing.T) {
	frame, recorder := newFrame(t, nil), profile.NewRecorder()
	panel := hud.New(frame.World(), recorder)
	for range 360 { // enough to fill the graph
		record(recorder, 1)
	}
	// The panel shows this process's real allocations, so any digit may turn up, and a glyph is loaded on first use.
	panel.Draw(geom.V(0, 0), 1)
	render.ScreenPen(frame.World()).Text("0123456789", geom.V(0, 0), render.TextStyle{Size: 12})
	tick(t, frame)
	allocations := alloctest.Count(func() {
		for range 70 {
			record(recorder, 1)
			panel.Draw(geom.V(0, 0), 1)
			_ = frame.Tick(0, nil, image.Pt(400, 160))
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations in 70 frames, want none", allocations)
	}
}
