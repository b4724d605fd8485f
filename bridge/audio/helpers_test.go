package audio_test

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

const (
	frameTime = time.Second / 60
	fileRate  = 8000
)

// wav returns a file of 32-bit floats, whose channels are functions of the time.
func wav(rate int, seconds float64, channels ...func(t float64) float64) *fstest.MapFile {
	le := binary.LittleEndian
	frames := int(math.Round(seconds * float64(rate)))
	data := []byte("RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x03\x00")
	data = le.AppendUint32(le.AppendUint16(data, uint16(len(channels))), uint32(rate))
	data = le.AppendUint16(le.AppendUint32(data, uint32(4*rate*len(channels))), uint16(4*len(channels)))
	data = le.AppendUint32(append(data, "\x20\x00data"...), uint32(4*frames*len(channels)))
	for i := range frames {
		for _, channel := range channels {
			data = le.AppendUint32(data, math.Float32bits(float32(channel(float64(i)/float64(rate)))))
		}
	}
	return &fstest.MapFile{Data: data}
}

func level(value float64) func(float64) float64 { return func(float64) float64 { return value } }

func sine(hz float64) func(float64) float64 {
	return func(t float64) float64 { return 0.5 * math.Sin(2*math.Pi*hz*t) }
}

// clock makes a sample tell where in its file it is.
func clock(t float64) float64 { return t / 100 }

var stockFiles = fstest.MapFS{
	"level.wav":  wav(fileRate, 1, level(0.5)),
	"tone.wav":   wav(fileRate, 1, sine(400)),
	"blip.wav":   wav(fileRate, 0.1, level(0.5)),
	"clock.wav":  wav(fileRate, 2, clock),
	"stream.wav": wav(fileRate, 12, clock),
}

// spy is the memory backend, with a record of what it was sent.
type spy struct {
	*memory.Backend
	starts, stops int
	last          driver.Voice // started
}

func (s *spy) Apply(batch *driver.Batch) error {
	s.starts, s.stops = s.starts+len(batch.Start), s.stops+len(batch.Stop)
	for _, v := range batch.Start {
		s.last = v
	}
	return s.Backend.Apply(batch)
}

// game is a frame with sound. Reports that a test does not take fail it.
type game struct {
	*sync.Frame
	tb       testing.TB
	w        *ecs.World
	files    fstest.MapFS
	out      *spy
	sources  ecs.Store[audio.Source]
	settings *audio.Settings
	reports  []string
}

func newGame(tb testing.TB) *game {
	tb.Helper()
	out := &spy{Backend: memory.New()}
	g := newGameOn(tb, out)
	g.out = out
	return g
}

func newGameOn(tb testing.TB, backend driver.Backend) *game {
	tb.Helper()
	return newGameWith(tb, backend, sync.Config{Workers: 2})
}

func newGameWith(tb testing.TB, backend driver.Backend, config sync.Config) *game {
	tb.Helper()
	w := ecs.NewWorld()
	g := &game{tb: tb, w: w, files: fstest.MapFS{}, sources: ecs.Component[audio.Source](w), settings: audio.SettingsOf(w)}
	for name, file := range stockFiles {
		g.files[name] = file
	}
	render.TexturesOf(w).SetFS(g.files)
	w.SetErrorHandler(func(err error) { g.reports = append(g.reports, err.Error()) })
	var err error
	if g.Frame, err = sync.New(w, config); err == nil {
		err = audio.Attach(g.Frame, backend)
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := g.Close(); err != nil {
			tb.Error(err)
		}
		g.wantReports()
	})
	return g
}

func (g *game) tick(elapsed time.Duration) {
	if err := g.Tick(elapsed, nil, image.Point{}); err != nil {
		g.tb.Fatal(err)
	}
}

// run returns the samples of so many frames.
func (g *game) run(frames int) stereo {
	for range frames {
		g.tick(frameTime)
	}
	if g.out == nil {
		return nil
	}
	return slices.Clone(g.out.Take())
}

func (g *game) move(e ecs.Entity, x, y float64) {
	*ecs.Write[transform.Transform](g.w).Edit(e) = transform.At(x, y)
}

func (g *game) pushed() profile.Counts { return g.Profile().Last("audio.push") }

// wantReports takes the reports so far, each of which must hold its text.
func (g *game) wantReports(texts ...string) {
	g.tb.Helper()
	if !slices.EqualFunc(g.reports, texts, strings.Contains) {
		g.tb.Errorf("reported %q, want %q", g.reports, texts)
	}
	g.reports = nil
}

// wantLevels runs a frame, in which any ramp ends, and checks its last samples.
func (g *game) wantLevels(what string, left, right float64) {
	g.tb.Helper()
	if l, r := g.run(1).last(); math.Abs(l-left) > 1e-4 || math.Abs(r-right) > 1e-4 {
		g.tb.Errorf("%s: the levels are %.4f and %.4f, want %.4f and %.4f", what, l, r, left, right)
	}
}

type stereo []float32

func (s stereo) last() (left, right float64) { return float64(s[len(s)-2]), float64(s[len(s)-1]) }

// jump returns the largest difference between one sample of a channel and the next, from silence on.
func (s stereo) jump() float64 {
	largest := max(math.Abs(float64(s[0])), math.Abs(float64(s[1])))
	for i := 2; i < len(s); i++ {
		largest = max(largest, math.Abs(float64(s[i]-s[i-2])))
	}
	return largest
}

// errorFrom returns how far the left channel strays from a function of the time, once it has faded in.
func (s stereo) errorFrom(want func(t float64) float64) (worst float64) {
	for frame := memory.Rate / 100; frame < len(s)/2; frame++ {
		worst = max(worst, math.Abs(float64(s[2*frame])-want(float64(frame)/memory.Rate)))
	}
	return worst
}
