package replay_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"flag"
	"image"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/replay"
)

var writeFixture = flag.String("write", "", "write a recording of the present format to this file")

// frames uses every kind of input, and frames of no step and of several.
func frames() (all []replay.Frame) {
	var in input.State
	check(in.SetDeadZone(0.1))
	for i, feed := range []func(){
		func() {},
		func() { in.Press(input.KeySpace); in.Type('é', '漢') },
		func() { in.Press(input.KeySpace); in.MoveCursor(geom.V(3.5, -4)); in.AddScroll(geom.V(0, -1)) },
		func() {
			in.MoveCursor(geom.V(9, 9))
			in.Pad(7).Press(input.PadSouth)
			in.Pad(1).MoveSticks(geom.V(0.5, -1), geom.V(0, 1))
		},
		func() { in.MoveTouch(-3, geom.V(1, 2)); in.MoveTouch(5, geom.V(7, 8)) },
		func() { in.EndTouch(5); in.SetFocused(false) },
	} {
		in.ClearEvents()
		feed()
		all = append(all, replay.Frame{Elapsed: time.Duration(i) * 9 * time.Millisecond, Input: in, Size: image.Pt(300+i, 200), Scale: 1.5})
	}
	return all
}

// record returns the file as a crash in the last frame would leave it, and as it is once closed.
func record(tb testing.TB) (crashed, closed []byte) {
	tb.Helper()
	path, game := filepath.Join(tb.TempDir(), "run"), newGame(1)
	file, err := os.Create(path)
	check(err)
	recorder, err := replay.NewRecorder(file, game, replay.Info{"level": "one", "build": "any"})
	check(err)
	for _, f := range frames() {
		check(recorder.Record(&f))
		check(game.Tick(f.Elapsed, &f.Input, f.Size))
	}
	crashed, err = os.ReadFile(path)
	check(errors.Join(err, recorder.Close(), file.Close()))
	closed, err = os.ReadFile(path)
	check(err)
	return crashed, closed
}

func play(file []byte, tamper func(w *ecs.World, frame int)) (played []replay.Frame, err error) {
	player, err := replay.Open(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	game := newGame(1)
	check(player.Start(game, nil))
	for {
		f, err := player.Next()
		if err != nil {
			return played, err
		}
		played = append(played, *f)
		if check(game.Tick(f.Elapsed, &f.Input, f.Size)); tamper != nil {
			tamper(game.World(), len(played))
		}
	}
}

func sameFrames(a, b []replay.Frame) bool {
	return slices.EqualFunc(a, b, func(a, b replay.Frame) bool {
		x, _ := a.Input.AppendBinary(nil)
		y, _ := b.Input.AppendBinary(nil)
		return bytes.Equal(x, y) && slices.Equal(a.Input.Touches(), b.Input.Touches()) && string(a.Input.Text()) == string(b.Input.Text()) &&
			a.Elapsed == b.Elapsed && a.Size == b.Size && a.Scale == b.Scale
	})
}

func TestEveryFramePlaysBackAfterACrashAndFromTheFirstFormat(t *testing.T) {
	crashed, closed := record(t)
	if *writeFixture != "" {
		check(os.WriteFile(*writeFixture, closed, 0o600))
	}
	first, err := os.ReadFile("testdata/format1.rec")
	check(err)
	for name, file := range map[string][]byte{"crashed": crashed, "closed": closed, "format 1": first} {
		if played, err := play(file, nil); !errors.Is(err, io.EOF) || !sameFrames(played, frames()) {
			t.Errorf("%s: %d frames played, and then %v", name, len(played), err)
		}
	}
}

func TestADifferenceAfterTheLastStepIsFound(t *testing.T) {
	_, file := record(t)
	_, err := play(file, func(w *ecs.World, frame int) {
		if frame == 6 {
			w.Spawn()
		}
	})
	if d, ok := errors.AsType[*replay.DesyncError](err); !ok || !errors.Is(err, sync.ErrDesync) || d.Played != 6 || d.Step != 8 || !strings.Contains(err.Error(), "before step 8") {
		t.Errorf("the error is %v", err)
	}
}

func TestEveryCutAndEveryFlippedBitIsRefusedOrHarmless(t *testing.T) {
	_, file := record(t)
	for n := 1; n < len(file); n++ {
		if _, err := replay.Open(bytes.NewReader(file[:n])); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("%d of %d bytes: %v", n, len(file), err)
		}
		damaged := slices.Clone(file)
		damaged[n] ^= 4
		if played, err := play(damaged, nil); len(played) > 0 && (!errors.Is(err, io.EOF) || !sameFrames(played, frames())) {
			t.Fatalf("with byte %d damaged, %d frames played, and then %v", n, len(played), err)
		}
	}
	file[len("TANDEM RECORDING")] = 2
	for text, want := range map[string]string{"": "empty", `{"entities": []}`: "not a Tandem recording", string(file): "format 2"} {
		if _, err := replay.Open(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

func TestAFrameCanBeRecordedTwiceAndClosedBeforeItsRecorder(t *testing.T) {
	var whole, dropped bytes.Buffer
	game := newGame(1)
	first, err := replay.NewRecorder(&dropped, game, nil)
	check(err)
	recorder, err := replay.NewRecorder(&whole, game, nil)
	check(errors.Join(err, first.Close(), first.Close(), recorder.Watch(game)))
	for _, f := range frames() {
		check(errors.Join(recorder.Record(&f), game.Tick(f.Elapsed, &f.Input, f.Size)))
	}
	check(errors.Join(game.Close(), recorder.Close()))
	if played, err := play(whole.Bytes(), nil); !errors.Is(err, io.EOF) || !sameFrames(played, frames()) {
		t.Errorf("%d frames played, and then %v", len(played), err)
	}
	if err := first.Record(new(replay.Frame)); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("a closed recorder's error is %v", err)
	}
}

func TestRecordingASteadyFrameAllocatesNothing(t *testing.T) {
	game, f := newGame(1), frames()[3]
	recorder, err := replay.NewRecorder(io.Discard, game, nil)
	check(err)
	if n := testing.AllocsPerRun(100, func() { check(errors.Join(recorder.Record(&f), game.Tick(f.Elapsed, &f.Input, f.Size))) }); n != 0 {
		t.Errorf("it allocates %v times", n)
	}
}

// headerSize counts the magic, the version and the mark of a finished file.
const headerSize = len("TANDEM RECORDING") + 2

// unpack returns a file's chunks, and pack the file that has some.
func unpack(file []byte) []byte {
	stream, err := gzip.NewReader(bytes.NewReader(file[headerSize:]))
	check(err)
	chunks, err := io.ReadAll(stream)
	check(err)
	return chunks
}

func pack(chunks []byte) []byte {
	file := bytes.NewBufferString("TANDEM RECORDING\x01\x01")
	stream, _ := gzip.NewWriterLevel(file, gzip.NoCompression)
	_, err := stream.Write(chunks)
	check(errors.Join(err, stream.Close()))
	return file.Bytes()
}

func TestAScaleThatNoWindowHasIsNeitherWrittenNorRead(t *testing.T) {
	recorder, err := replay.NewRecorder(io.Discard, newGame(1), nil)
	check(err)
	_, file := record(t)
	bits := func(scale float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(scale)) }
	for _, scale := range []float64{-1, 1e9, math.NaN()} {
		if err := recorder.Record(&replay.Frame{Scale: scale}); err == nil || !strings.Contains(err.Error(), "from 0 to 64") {
			t.Errorf("recording a scale of %v: %v", scale, err)
		}
		edited := pack(bytes.Replace(unpack(file), bits(frames()[0].Scale), bits(scale), 1))
		if _, err := replay.Open(bytes.NewReader(edited)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("opening a scale of %v: %v", scale, err)
		}
	}
}

func TestAPlayerAsksToBeStarted(t *testing.T) {
	_, file := record(t)
	player, err := replay.Open(bytes.NewReader(file))
	check(err)
	_, err = player.Next()
	for _, err := range []error{err, player.Watch(newGame(1))} {
		if err == nil || !strings.Contains(err.Error(), "call Start first") {
			t.Errorf("the error is %v", err)
		}
	}
}

// FuzzOpen plays whatever opens. It also packs its input, or few edits would get past gzip's checks to the chunks.
func FuzzOpen(f *testing.F) {
	crashed, closed := record(f)
	f.Add(crashed, false)
	f.Add(closed, false)
	f.Add(unpack(closed), true)
	f.Fuzz(func(t *testing.T, file []byte, chunks bool) {
		if chunks {
			file = pack(file)
		}
		if _, err := replay.Open(bytes.NewReader(file)); err != nil {
			return
		}
		_, err := play(file, nil)
		if _, desync := errors.AsType[*replay.DesyncError](err); !desync && !errors.Is(err, io.EOF) {
			t.Errorf("a file that opened ended with %v", err)
		}
	})
}
