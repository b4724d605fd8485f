package audio_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
)

func exported(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// id3 returns a tag of under 128 bytes.
func id3(version, flags byte, content []byte) []byte {
	return append([]byte{'I', 'D', '3', version, 0, flags, 0, 0, 0, byte(len(content))}, content...)
}

func TestFilesAsProgramsExportThemLoopWithoutAGap(t *testing.T) {
	plain := exported(t, "piped.wav")
	falseFrames := bytes.Repeat([]byte("\xff\xf3\x10\x00\x00"), 25)
	apeFooter := append([]byte("APETAGEX\xd0\x07\x00\x00\x9d"), make([]byte, 19)...)
	for _, c := range []struct {
		name           string
		data           []byte
		offset, within float64
	}{
		{name: "u8.wav", within: 0.01},
		{name: "s24.wav", within: 0.001},
		{name: "s32.wav", within: 0.001},
		{name: "f32.wav", within: 0.001},
		{name: "f64.wav", within: 0.001},
		{name: "piped.wav", within: 0.001},
		{name: "a size of 0", data: slices.Concat(plain[:40], make([]byte, 4), plain[44:]), within: 0.001},
		{name: "a chunk of odd size", data: slices.Concat(plain[:12], []byte("bext\x03\x00\x00\x00abc\x00"), plain[12:]), within: 0.001},
		{name: "a chunk at the end", data: append(exported(t, "s32.wav"), "LIST\x04\x00\x00\x00INFO"...), within: 0.001},
		{name: "short.mp3", offset: 0.25, within: 0.05},
		{name: "tags at the end", data: slices.Concat(exported(t, "short.mp3"), falseFrames, apeFooter, []byte("TAG"), falseFrames), offset: 0.25, within: 0.05},
		{name: "more tags at the start", data: slices.Concat(id3(4, 0x10, nil), []byte("3DI\x04\x00\x10\x00\x00\x00\x00"), id3(3, 0, falseFrames), make([]byte, 700), exported(t, "short.mp3")), offset: 0.25, within: 0.05},
		{name: "a size that counts the header", data: slices.Concat(plain[:40], []byte("\x44\x03\x00\x00"), plain[44:]), within: 0.001},
		{name: "long.mp3", offset: 10.25, within: 0.05},
	} {
		g := newGame(t)
		if c.data == nil {
			c.data = exported(t, c.name)
		}
		g.files["sound"] = &fstest.MapFile{Data: c.data}
		source := audio.Loop("sound")
		source.Offset = c.offset
		g.w.Spawn(source)
		samples, late := g.run(30), float64(g.out.last.Offset)/float64(g.out.last.Sound.Rate)
		if worst := samples.errorFrom(func(t float64) float64 { return sine(400)(t + late) }); worst > c.within {
			t.Errorf("%s: the samples are off by %v", c.name, worst)
		}
	}
}

// watchedFS counts what is done to its files.
type watchedFS struct {
	fstest.MapFS
	opens               int
	closes, reads, read atomic.Int64
}

type watchedFile struct {
	fs.File
	*watchedFS
}

func (g *game) watchFiles() *watchedFS {
	files := &watchedFS{MapFS: g.files}
	render.TexturesOf(g.w).SetFS(files)
	return files
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	file, err := w.MapFS.Open(name)
	w.opens++
	return watchedFile{file, w}, err
}

// stillOpen waits for the streams to rest, so it needs a synctest bubble.
func (w *watchedFS) stillOpen() int {
	synctest.Wait()
	return w.opens - int(w.closes.Load())
}

func (f watchedFile) Stat() (fs.FileInfo, error) { return f.File.Stat() }

func (f watchedFile) ReadAt(p []byte, at int64) (int, error) {
	f.reads.Add(1)
	f.read.Add(int64(len(p)))
	return f.File.(io.ReaderAt).ReadAt(p, at)
}

func (f watchedFile) Close() error {
	f.closes.Add(1)
	return f.File.Close()
}

func TestMusicStreamsAndLoopsWithoutAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which fails if a stream's goroutine outlives the frame
		g := newGame(t)
		g.files["music.wav"] = wav(fileRate, 60, sine(400))
		files := g.watchFiles()
		music := audio.Loop("music.wav")
		music.Offset = 59.75
		g.w.Spawn(music)
		if worst := g.run(30).errorFrom(sine(400)); worst > 0.001 {
			t.Errorf("the samples are off by %v", worst)
		}
		synctest.Wait()
		if read, size := files.read.Load(), len(g.files["music.wav"].Data); int(read) > size/8 || g.out.last.Sound.Samples != nil {
			t.Errorf("%d of %d bytes were read", read, size)
		}
		if err := g.Close(); err != nil || files.opens != 1 || files.closes.Load() != 1 {
			t.Errorf("%d opens, %d closes, error %v", files.opens, files.closes.Load(), err)
		}
	})
}

func TestAFileStaysOpenUntilItsVoiceHasFadedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t)
		files := g.watchFiles()
		g.w.Spawn(audio.Loop("stream.wav"))
		g.run(1)
		audio.SoundsOf(g.w).Reload()
		if g.tick(time.Millisecond); files.stillOpen() != 2 {
			t.Error("a file was closed under its stream")
		}
		if g.run(1); files.stillOpen() != 1 {
			t.Errorf("%d files are open for one voice", files.stillOpen())
		}
	})
}

func TestMusicStreamsFromAZipArchive(t *testing.T) {
	var packed bytes.Buffer
	packer := zip.NewWriter(&packed)
	if err := errors.Join(packer.AddFS(stockFiles), packer.Close()); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	g := newGame(t)
	render.TexturesOf(g.w).SetFS(archive)
	g.w.Spawn(audio.Once("stream.wav").WithVolume(100))
	g.run(29)
	g.wantLevels("after half a second", 0.5, 0.5)
}

func TestABadFileIsReportedOnceWithItsPathAndJoinsWhenReloaded(t *testing.T) {
	one := level(0.5)
	for cause, data := range map[string][]byte{
		"file does not exist":           nil,
		"it is neither WAV nor MP3":     []byte("version https://git-lfs"),
		"it is an Ogg file":             []byte("OggS\x00\x02"),
		"its format chunk is cut short": exported(t, "u8.wav")[:30],
		"it ends before its samples":    exported(t, "u8.wav")[:36],
		"it has no samples":             exported(t, "u8.wav")[:44],
		"its samples have encoding 17":  exported(t, "adpcm.wav"),
		"it has 3 channels":             wav(fileRate, 0.1, one, one, one).Data,
		"its sample rate is 50":         wav(50, 1, one).Data,
		"it is empty":                   {},
		"it cannot be read as an MP3":   exported(t, "short.mp3")[:100],
	} {
		g := newGame(t)
		if data != nil {
			g.files["sfx/bad.wav"] = &fstest.MapFile{Data: data}
		}
		steps := g.finishes()
		g.w.Spawn(audio.Once("sfx/bad.wav"))
		g.w.Spawn(audio.Loop("sfx/bad.wav"))
		for range 3 {
			audio.Play(g.w, audio.Once("sfx/bad.wav"))
			g.wantLevels(cause, 0, 0)
		}
		if g.wantReports(`sound "sfx/bad.wav": ` + cause); len(*steps) != 1 {
			t.Errorf("%s: a game that waits for it would hang", cause)
		}
		g.files["sfx/bad.wav"] = stockFiles["level.wav"]
		audio.SoundsOf(g.w).Reload("sfx/bad.wav")
		g.wantLevels("reloaded", 0.5, 0.5)
	}
}

func TestAFileThatIsCutShortLoopsWhatItHasAndIsReportedIfItCanTell(t *testing.T) {
	short, long := exported(t, "short.mp3"), exported(t, "long.mp3")
	for _, c := range []struct {
		data    []byte
		offset  float64
		reports []string
	}{
		{stockFiles["tone.wav"].Data[:44+4*fileRate/5+1], 0, []string{`sound "cut": it is cut short after 0.2 s`}},
		{short[:len(short)*2/3], 0, []string{"it is cut short after 0.3 s"}},
		{long[:len(long)-500], 10.2, []string{"it is cut short after 10."}},
		{bytes.Replace(long[:len(long)-500], []byte("Xing"), make([]byte, 4), 1), 10.2, nil},
	} {
		g := newGame(t)
		g.files["cut"] = &fstest.MapFile{Data: c.data}
		source := audio.Loop("cut")
		source.Offset = c.offset
		g.w.Spawn(source)
		if g.run(30); slices.Max(g.run(6)) < 0.45 {
			t.Errorf("%d bytes: it does not loop", len(c.data))
		}
		g.wantReports(c.reports...)
	}
}

func TestAnMP3IsReadInLargePieces(t *testing.T) {
	g := newGame(t)
	g.files["long.mp3"] = &fstest.MapFile{Data: exported(t, "long.mp3")}
	files := g.watchFiles()
	audio.SoundsOf(g.w).Preload("long.mp3")
	if g.run(1); files.reads.Load() > 20 {
		t.Errorf("%d reads for its length", files.reads.Load())
	}
}

func TestSamplesThatAreNoNumbersDoNotSpoilTheMix(t *testing.T) {
	g := newGame(t)
	g.files["a.wav"] = wav(fileRate, 0.05, level(math.NaN()), level(math.Inf(1)))
	audio.Play(g.w, audio.Once("a.wav"))
	g.w.Spawn(audio.Loop("level.wav"))
	g.run(60)
	g.wantLevels("afterwards", 0.5, 0.5)
}

// fragile decodes a steady level, and panics after the first second.
type fragile struct{ length, at int64 }

func (*fragile) SampleRate() int { return fileRate }
func (*fragile) Channels() int   { return 1 }
func (f *fragile) Length() int64 { return f.length }

func (f *fragile) SetPosition(frame int64) error {
	f.at = frame
	return nil
}

func (f *fragile) Read(samples []float32) (int, error) {
	if f.at++; f.at > fileRate {
		panic("out of range")
	}
	samples[0] = 0.5
	return 1, nil
}

func TestAnAddedFormatPlaysAndItsPanicsAreContained(t *testing.T) {
	g := newGame(t)
	audio.SoundsOf(g.w).AddFormat("SECS", func(file io.ReadSeeker) (audio.Decoder, error) {
		var seconds int64
		_, err := fmt.Fscanf(file, "SECS %d", &seconds)
		return &fragile{length: seconds * fileRate}, err
	})
	for name, content := range map[string]string{"good": "SECS 1", "short": "SECS 2", "long": "SECS 20"} {
		g.files[name] = &fstest.MapFile{Data: []byte(content)}
		g.w.Spawn(audio.Loop(name).WithVolume(0.5))
	}
	g.wantLevels("two of three", 0.5, 0.5)
	g.wantReports(`sound "short": its decoder panicked`)
	g.run(60)
	g.wantLevels("one of three", 0.25, 0.25)
	g.wantReports(`sound "long": its decoder panicked`)
}

func TestPreloadedSoundsStayAndTheLongestUnusedAreFreed(t *testing.T) {
	synctest.Test(t, preloadAndCrowd)
}

func preloadAndCrowd(t *testing.T) {
	g := newGame(t)
	files, sounds := g.watchFiles(), audio.SoundsOf(g.w)
	opensOf := func(act func()) int {
		before := files.opens
		act()
		g.run(8)
		return files.opens - before
	}
	blip := func() { audio.Play(g.w, audio.Once("blip.wav")) }
	crowd := func() { // more music than is kept
		for i := range 12 {
			name := fmt.Sprint("music", i)
			g.files[name] = stockFiles["stream.wav"]
			e := g.w.Spawn(audio.Loop(name))
			g.run(1)
			g.w.Destroy(e)
		}
		g.run(1)
	}
	if preloading := opensOf(func() { sounds.Preload("blip.wav") }); preloading != 1 || opensOf(blip) != 0 {
		t.Error("the preload did not spare the first use")
	}
	if crowd(); opensOf(blip) != 0 || files.stillOpen() != 8 {
		t.Errorf("the preloaded sound was freed, or %d files are open", files.stillOpen())
	}
	if sounds.Release("blip.wav"); opensOf(blip) != 0 {
		t.Error("a sound was freed while there was room")
	}
	if crowd(); opensOf(blip) != 1 {
		t.Error("an unused sound was kept")
	}
}

func TestReleasingNoNameReleasesAll(t *testing.T) {
	g := newGame(t)
	files, sounds := g.watchFiles(), audio.SoundsOf(g.w)
	sounds.Preload("blip.wav", "tone.wav")
	g.run(1)
	sounds.Release()
	sounds.Reload() // which opens only those that are still wanted
	if g.run(1); files.opens != 2 {
		t.Errorf("%d opens, want the 2 of the preload", files.opens)
	}
}

func TestTheSpellingsOfANameAreOneSound(t *testing.T) {
	g := newGame(t)
	files, sounds := g.watchFiles(), audio.SoundsOf(g.w)
	wantOpens := func(what string, want int) {
		t.Helper()
		if g.run(10); files.opens != want {
			t.Errorf("%s: %d opens, want %d", what, files.opens, want)
		}
	}
	sounds.Preload("./blip.wav")
	audio.Play(g.w, audio.Once("blip.wav"))
	audio.Play(g.w, audio.Once("sfx/../blip.wav"))
	wantOpens("played", 1)
	sounds.Reload("music/../blip.wav")
	wantOpens("reloaded", 2)
	sounds.Release("sfx/../blip.wav")
	sounds.Reload()
	wantOpens("released", 2)
	audio.Play(g.w, audio.Once("sfx/../blip.wav"))
	wantOpens("played after it was freed", 3)
}

func FuzzAnyFileIsPlayedOrReported(f *testing.F) {
	for _, name := range []string{"s24.wav", "piped.wav", "short.mp3"} {
		f.Add(exported(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g := newGame(t)
		g.files["a"] = &fstest.MapFile{Data: data}
		ecs.NewSpawner(g.w, audio.Loop("a").WithPitch(8)).Spawn()
		if slices.ContainsFunc(g.run(3), func(s float32) bool { return !(s >= -1 && s <= 1) }) || g.out.starts+len(g.reports) == 0 {
			t.Errorf("%d voices started, and the reports are %q", g.out.starts, g.reports)
		}
		g.reports = nil
	})
}
