package decode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// WAV decodes integer and floating-point WAV files. It is no library's, as go-audio/wav
// reads floating-point samples as integers and cannot seek to a frame.
type WAV struct {
	file           *io.SectionReader // the samples alone
	rate, channels int
	width          int // of a sample, in bytes
	sample         func([]byte) float32
	cutShort       bool
	bytes          []byte
}

var le = binary.LittleEndian

// NewWAV reads the chunks of a file up to its samples.
func NewWAV(file *io.SectionReader) (*WAV, error) {
	w := &WAV{}
	for at := int64(12); ; {
		var header [8]byte
		if _, err := file.ReadAt(header[:], at); err != nil {
			return nil, fmt.Errorf("it ends before its samples: %w", err)
		}
		size := int64(le.Uint32(header[4:]))
		at += int64(len(header))
		switch string(header[:4]) {
		case "fmt ":
			format := make([]byte, min(size, 40))
			if _, err := file.ReadAt(format, at); err != nil || size < 16 {
				return nil, errors.New("its format chunk is cut short")
			}
			if err := w.setFormat(format); err != nil {
				return nil, err
			}
		case "data":
			if w.sample == nil {
				return nil, errors.New("it has no format chunk before its samples")
			}
			// A program that writes to a pipe cannot go back for the size, and leaves 0 or a huge one.
			// Some others count the header in.
			if rest := file.Size() - at; size == 0 || size > rest {
				size, w.cutShort = rest, size > file.Size() && size < 1<<30
			}
			w.file = io.NewSectionReader(file, at, size)
			return w, nil
		case "\x00\x00\x00\x00":
			return nil, fmt.Errorf("it has zeros where a chunk should start, at byte %d", at-8)
		}
		at += size + size%2
	}
}

func (w *WAV) setFormat(chunk []byte) error {
	const integer, float, extensible = 1, 3, 0xfffe
	encoding, bits := le.Uint16(chunk), int(le.Uint16(chunk[14:]))
	if encoding == extensible && len(chunk) >= 26 {
		encoding = le.Uint16(chunk[24:])
	}
	w.channels, w.rate, w.width = int(le.Uint16(chunk[2:])), int(le.Uint32(chunk[4:])), (bits+7)/8
	switch {
	case w.channels == 0:
		return errors.New("it has no channels")
	case encoding == integer && w.width == 1:
		w.sample = func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case encoding == integer && w.width == 2:
		w.sample = func(b []byte) float32 { return float32(int16(le.Uint16(b))) / (1 << 15) }
	case encoding == integer && w.width == 3:
		w.sample = func(b []byte) float32 { return float32(int32(le.Uint16(b))|int32(int8(b[2]))<<16) / (1 << 23) }
	case encoding == integer && w.width == 4:
		w.sample = func(b []byte) float32 { return float32(int32(le.Uint32(b))) / (1 << 31) }
	case encoding == float && w.width == 4:
		w.sample = func(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }
	case encoding == float && w.width == 8:
		w.sample = func(b []byte) float32 { return float32(math.Float64frombits(le.Uint64(b))) }
	default:
		return fmt.Errorf("its samples have encoding %d and %d bits; export it as uncompressed PCM", encoding, bits)
	}
	return nil
}

// SampleRate returns the frames in a second.
func (w *WAV) SampleRate() int { return w.rate }

// Channels returns the samples in a frame.
func (w *WAV) Channels() int { return w.channels }

// Length returns the number of frames.
func (w *WAV) Length() int64 { return w.file.Size() / int64(w.channels*w.width) }

// CutShort reports whether the file has less than its header says.
func (w *WAV) CutShort() bool { return w.cutShort }

// SetPosition moves to a frame.
func (w *WAV) SetPosition(frame int64) error {
	_, err := w.file.Seek(frame*int64(w.channels*w.width), io.SeekStart)
	return err
}

// Read decodes the next samples.
func (w *WAV) Read(samples []float32) (int, error) {
	w.bytes = slices.Grow(w.bytes[:0], len(samples)*w.width)
	n, err := w.file.Read(w.bytes[:len(samples)*w.width])
	for i := range n / w.width {
		samples[i] = w.sample(w.bytes[i*w.width : n])
	}
	return n / w.width, err
}
