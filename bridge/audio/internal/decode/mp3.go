// Package decode reads WAV and MP3 files, with the methods of audio.Decoder.
package decode

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/hajimehoshi/go-mp3"
)

// The library always gives two channels of 16 bits.
const mp3FrameSize = 4

// MP3 decodes a file, less the silence that its encoder says it added, so that it loops without a gap.
type MP3 struct {
	decoder      *mp3.Decoder
	skip, length int64 // in frames
	bytes        []byte
}

// NewMP3 looks through the whole file, for its length.
func NewMP3(file *io.SectionReader) (*MP3, error) {
	decoder, err := mp3.NewDecoder(withoutEndTags(file))
	if err != nil {
		return nil, fmt.Errorf("it is not a valid MP3: %w", err)
	}
	skip, padding := encoderSilence(file, decoder.SampleRate())
	return &MP3{decoder: decoder, skip: skip, length: decoder.Length()/mp3FrameSize - skip - padding}, nil
}

// withoutEndTags cuts off the ID3v1 and APE tags, in whose bytes the library would find false frames.
func withoutEndTags(file *io.SectionReader) *io.SectionReader {
	const id3Size = 128
	var tag [32]byte
	end := file.Size()
	if _, err := file.ReadAt(tag[:], end-id3Size); err == nil && string(tag[:3]) == "TAG" {
		end -= id3Size
	}
	if _, err := file.ReadAt(tag[:], end-int64(len(tag))); err == nil && string(tag[:8]) == "APETAGEX" {
		header := int64(tag[23]>>7) * int64(len(tag))
		end = max(end-int64(le.Uint32(tag[12:]))-header, 0)
	}
	return io.NewSectionReader(file, 0, end)
}

// encoderSilence reads the tag that LAME and FFmpeg put in the first MPEG frame. It
// returns how many frames at the start and at the end are no part of the sound.
func encoderSilence(file io.ReaderAt, rate int) (start, end int64) {
	const decoderDelay = 529
	var head [200]byte
	for at := int64(0); ; {
		if n, _ := file.ReadAt(head[:], at); n < len(head) {
			return 0, 0
		}
		if string(head[:3]) != "ID3" {
			break
		}
		at += 10 + (int64(head[6])<<21 | int64(head[7])<<14 | int64(head[8])<<7 | int64(head[9]))
	}
	at := max(bytes.Index(head[:44], []byte("Xing")), bytes.Index(head[:44], []byte("Info")))
	if at < 0 {
		return 0, 0
	}
	flags := head[at+7]
	at += 8
	for bit, size := range []int{4, 4, 100, 4} { // the optional fields
		at += size * int(flags>>bit&1)
	}
	if start = 1152; rate < 32000 { // the tag's own MPEG frame
		start = 576
	}
	delay, padding := int64(head[at+21])<<4|int64(head[at+22])>>4, int64(head[at+22]&15)<<8|int64(head[at+23])
	return start + delay + decoderDelay, max(padding-decoderDelay, 0)
}

// SampleRate returns the frames in a second.
func (m *MP3) SampleRate() int { return m.decoder.SampleRate() }

// Channels returns 2.
func (m *MP3) Channels() int { return 2 }

// Length returns the number of frames.
func (m *MP3) Length() int64 { return m.length }

// SetPosition moves to a frame. It decodes from well before that, since an MPEG frame may keep its bits in earlier ones.
func (m *MP3) SetPosition(frame int64) error {
	frame += m.skip
	lead := min(frame, 16*1152)
	if _, err := m.decoder.Seek((frame-lead)*mp3FrameSize, io.SeekStart); err != nil {
		return err
	}
	_, err := io.CopyN(io.Discard, m.decoder, lead*mp3FrameSize)
	return err
}

// Read decodes the next samples.
func (m *MP3) Read(samples []float32) (int, error) {
	m.bytes = slices.Grow(m.bytes[:0], 2*len(samples))[:2*len(samples)]
	n, err := m.decoder.Read(m.bytes)
	for i := range n / 2 {
		samples[i] = float32(int16(le.Uint16(m.bytes[2*i:]))) / (1 << 15)
	}
	return n / 2, err
}
