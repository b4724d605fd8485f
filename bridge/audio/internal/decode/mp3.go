// Package decode reads WAV and MP3 files, with the methods of audio.Decoder.
package decode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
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
	cutShort     bool
	bytes        []byte
}

// NewMP3 looks through the whole file, for its length.
func NewMP3(file *io.SectionReader) (*MP3, error) {
	file = withoutTags(file)
	source := io.NewSectionReader(tagged{file}, 0, int64(len(emptyTag))+file.Size())
	decoder, err := mp3.NewDecoder(buffered{bufio.NewReaderSize(source, 32<<10), source})
	if err != nil {
		return nil, fmt.Errorf("it cannot be read as an MP3 (%w); export it again at 16 kHz or more, or as WAV", err)
	}
	block := int64(1152) // the frames in an MPEG frame
	if decoder.SampleRate() < 32000 {
		block = 576
	}
	m := &MP3{decoder: decoder, length: decoder.Length() / mp3FrameSize}
	if _, err := decoder.Seek(-mp3FrameSize, io.SeekEnd); errors.Is(err, io.EOF) { // the library counts one that is not all there
		m.length -= block
	}
	if blocks, start, end, ok := encoderTag(file); ok { // it takes an MPEG frame of its own
		m.skip, m.cutShort = block+start, m.length < blocks*block
		m.length -= m.skip + end
	}
	return m, nil
}

const emptyTag = "ID3\x03\x00\x00\x00\x00\x00\x00"

// tagged is a file behind an empty tag. In one with no tag the library places every
// MPEG frame 3 bytes early, and so about one seek in a hundred finds a false frame.
type tagged struct{ file io.ReaderAt }

func (t tagged) ReadAt(p []byte, at int64) (int, error) {
	const size = int64(len(emptyTag))
	ofTag := copy(p, emptyTag[min(at, size):])
	n, err := t.file.ReadAt(p[ofTag:], max(at-size, 0))
	return ofTag + n, err
}

// buffered spares the disk the library's two reads for each MPEG frame.
type buffered struct {
	*bufio.Reader
	file *io.SectionReader
}

func (b buffered) Seek(offset int64, whence int) (int64, error) {
	if whence == io.SeekCurrent {
		offset -= int64(b.Buffered())
	}
	b.Reset(b.file)
	return b.file.Seek(offset, whence)
}

// withoutTags cuts off the ID3 and APE tags, in whose bytes the library would find false frames.
func withoutTags(file *io.SectionReader) *io.SectionReader {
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
	start := min(afterStartTags(file), end)
	return io.NewSectionReader(file, start, end-start)
}

// afterStartTags skips ID3v2 tags. Tag editors leave several, and zeros after them.
func afterStartTags(file io.ReaderAt) (at int64) {
	const headerSize, hasFooter = 10, 0x10
	var head [512]byte
	for {
		n, _ := file.ReadAt(head[:], at) // the end of the file ends the tags
		if zeros := n - len(bytes.TrimLeft(head[:n], "\x00")); zeros > 0 {
			at += int64(zeros)
			continue
		}
		if n < headerSize || string(head[:3]) != "ID3" {
			return at
		}
		at += headerSize + (int64(head[6])<<21 | int64(head[7])<<14 | int64(head[8])<<7 | int64(head[9]))
		if head[5]&hasFooter != 0 {
			at += headerSize
		}
	}
}

// encoderTag reads the tag that LAME and FFmpeg put in the first MPEG frame. It returns how many
// of those follow, if it says, and how many frames at the start and at the end are no part of the sound.
func encoderTag(file io.ReaderAt) (blocks, start, end int64, ok bool) {
	const decoderDelay = 529
	var head [200]byte
	n, _ := file.ReadAt(head[:], 0)
	at := max(bytes.Index(head[:44], []byte("Xing")), bytes.Index(head[:44], []byte("Info")))
	if at < 0 || n < len(head) {
		return 0, 0, 0, false
	}
	flags := head[at+7]
	if at += 8; flags&1 != 0 {
		blocks = int64(binary.BigEndian.Uint32(head[at:]))
	}
	for bit, size := range []int{4, 4, 100, 4} { // the optional fields
		at += size * int(flags>>bit&1)
	}
	delay, padding := int64(head[at+21])<<4|int64(head[at+22])>>4, int64(head[at+22]&15)<<8|int64(head[at+23])
	return blocks, delay + decoderDelay, max(padding-decoderDelay, 0), true
}

// SampleRate returns the frames in a second.
func (m *MP3) SampleRate() int { return m.decoder.SampleRate() }

// Channels returns 2.
func (m *MP3) Channels() int { return 2 }

// Length returns the number of frames.
func (m *MP3) Length() int64 { return m.length }

// CutShort reports whether the file has less than its encoder wrote.
func (m *MP3) CutShort() bool { return m.cutShort }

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
