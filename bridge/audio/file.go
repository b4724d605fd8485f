package audio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/internal/decode"
	"github.com/tandem2d/tandem/internal/seam"
)

const (
	maxDecodedSeconds = 10
	minRate, maxRate  = 1000, 384000
	chunkFrames       = 4096
)

// format is a kind of file, known by its first bytes.
type format struct {
	magic string
	open  func(*io.SectionReader) (Decoder, error)
}

// formatOf goes by a file's content, as files are often misnamed.
func formatOf(file io.ReaderAt, added []format) (format, error) {
	var buffer [64]byte
	n, _ := file.ReadAt(buffer[:], 0) // a short file leaves n smaller
	head := string(buffer[:n])
	if i := slices.IndexFunc(added, func(f format) bool { return strings.HasPrefix(head, f.magic) }); i >= 0 {
		return added[i], nil
	}
	switch {
	case n == 0:
		return format{}, errors.New("it is empty")
	case n >= 12 && head[8:12] == "WAVE" && (head[:4] == "RIFF" || head[:4] == "RF64"):
		return format{open: func(file *io.SectionReader) (Decoder, error) { return decode.NewWAV(file) }}, nil
	case strings.HasPrefix(head, "ID3") || n >= 2 && head[0] == 0xff && head[1] >= 0xe0:
		return format{open: func(file *io.SectionReader) (Decoder, error) { return decode.NewMP3(file) }}, nil
	case strings.HasPrefix(head, "OggS"):
		return format{}, errors.New(`it is an Ogg file, for which no decoder is built in; export it as WAV or MP3, or give Sounds.AddFormat one for "OggS"`)
	}
	return format{}, errors.New("it is neither WAV nor MP3; another format needs a decoder, given to Sounds.AddFormat")
}

// soundFile is a loaded file. Its streams share it, each on its own goroutine.
type soundFile struct {
	driver.Sound
	format  format
	content *io.SectionReader // nil once decoded whole
	closer  io.Closer
	holders atomic.Int32          // the cache and the streams; the last closes the file
	failure atomic.Pointer[error] // the first that leaves some of it playable
}

// loadFile takes over an open file.
func loadFile(file fs.File, formats []format) (loaded *soundFile, err error) {
	f := &soundFile{closer: file}
	f.holders.Store(1)
	defer func() {
		if loaded == nil || f.Stream == nil {
			f.release()
			f.content, f.closer = nil, nil
		}
	}()
	defer seam.Catch("its decoder", &err)
	if f.content, err = contentOf(file); err != nil {
		return nil, err
	}
	if f.format, err = formatOf(f.content, formats); err != nil {
		return nil, err
	}
	decoder, err := f.newDecoder()
	if err != nil {
		return nil, err
	}
	f.Rate, f.Channels, f.Frames = decoder.SampleRate(), decoder.Channels(), decoder.Length()
	if d, ok := decoder.(interface{ CutShort() bool }); ok && d.CutShort() {
		f.failure.Store(new(fmt.Errorf("it is cut short after %.1f s; copy or export it again", float64(f.Frames)/float64(f.Rate))))
	}
	switch {
	case f.Channels != 1 && f.Channels != 2:
		return nil, fmt.Errorf("it has %d channels; it must be mono or stereo", f.Channels)
	case f.Rate < minRate || f.Rate > maxRate:
		return nil, fmt.Errorf("its sample rate is %d; it must be from %d to %d", f.Rate, minRate, maxRate)
	case f.Frames < 1:
		return nil, errors.New("it has no samples")
	case f.Frames > maxDecodedSeconds*int64(f.Rate):
		f.Stream = f.stream
		return f, nil
	}
	f.Samples = make([]float32, 0, f.Frames*int64(f.Channels))
	err = f.read(decoder, 0, false, func(samples []float32) bool {
		f.Samples = append(f.Samples, samples...)
		return true
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// contentOf gives random access to a file. One in a zip archive has none, and is read whole.
func contentOf(file fs.File) (*io.SectionReader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if content, ok := file.(io.ReaderAt); ok {
		return io.NewSectionReader(content, 0, info.Size()), nil
	}
	all, err := io.ReadAll(file)
	return io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all))), err
}

func (f *soundFile) newDecoder() (Decoder, error) {
	return f.format.open(io.NewSectionReader(f.content, 0, f.content.Size()))
}

// hold keeps the file open, and reports whether it still was.
func (f *soundFile) hold() bool {
	for {
		if n := f.holders.Load(); n == 0 || f.holders.CompareAndSwap(n, n+1) {
			return n > 0
		}
	}
}

func (f *soundFile) release() {
	if f.holders.Add(-1) == 0 {
		_ = f.closer.Close() // it was only read
	}
}

func (f *soundFile) stream(from int64, loop bool, yield func([]float32) bool) {
	if !f.hold() { // a voice fades out after the cache has let go
		return
	}
	defer f.release()
	var err error
	defer func() {
		if err != nil {
			f.failure.CompareAndSwap(nil, &err)
		}
	}()
	defer seam.Catch("its decoder", &err)
	decoder, err := f.newDecoder()
	if err == nil {
		err = f.read(decoder, from, loop, yield)
	}
}

// read yields the frames from one on, in chunks.
func (f *soundFile) read(decoder Decoder, from int64, loop bool, yield func([]float32) bool) error {
	buffer := make([]float32, chunkFrames*f.Channels)
	for ; ; from = 0 {
		if err := decoder.SetPosition(from); err != nil {
			return err
		}
		for ; from < f.Frames; from += chunkFrames {
			chunk := buffer[:int(min(f.Frames-from, chunkFrames))*f.Channels]
			if err := fill(decoder, chunk); err != nil {
				return fmt.Errorf("it is damaged after %.1f s: %w", float64(from)/float64(f.Rate), err)
			}
			if !yield(chunk) {
				return nil
			}
		}
		if !loop {
			return nil
		}
	}
}

// fill decodes a whole chunk, and clamps its samples: one NaN would silence the mix for good.
func fill(decoder Decoder, chunk []float32) error {
	const loudest = 16
	for rest := chunk; len(rest) > 0; {
		n, err := decoder.Read(rest)
		if rest = rest[n:]; len(rest) > 0 && (err != nil || n == 0) {
			return cmp.Or(err, io.ErrNoProgress)
		}
	}
	for i, sample := range chunk {
		if chunk[i] = min(max(sample, -loudest), loudest); math.IsNaN(float64(sample)) {
			chunk[i] = 0
		}
	}
	return nil
}
