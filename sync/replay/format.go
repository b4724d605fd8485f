package replay

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"time"
)

// A file is the magic, a byte for the version, a byte that is 1 once the file is complete, and a
// gzip stream of chunks. A chunk is its length as a varint, and then its bytes. The first is
// the Info as JSON. Then hashes and frames take turns, and hashes come first and last.
const (
	magic    = "TANDEM RECORDING"
	version  = 1
	closedAt = len(magic) + 1
	maxChunk = 1 << 20
	// maxSide is that of the largest picture that a renderer takes.
	maxSide = 16384
	// maxScale is far beyond any display's, and keeps a file from asking for text of any size.
	maxScale = 64
)

var errBadChunk = errors.New("it holds a record that no recorder writes")

func readChunk(r *bufio.Reader, reuse []byte) ([]byte, error) {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	if size > maxChunk {
		return nil, errBadChunk
	}
	chunk := slices.Grow(reuse[:0], int(size))[:size]
	if _, err = io.ReadFull(r, chunk); errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return chunk, err
}

func appendWords(to []byte, words ...uint64) []byte {
	for _, word := range words {
		to = binary.LittleEndian.AppendUint64(to, word)
	}
	return to
}

func word(chunk []byte, i int) uint64 { return binary.LittleEndian.Uint64(chunk[8*i:]) }

func checkHashes(chunk []byte) error {
	if len(chunk) == 0 || len(chunk)%8 != 0 {
		return errBadChunk
	}
	return nil
}

func validScale(scale float64) bool { return scale >= 0 && scale <= maxScale }

func (f *Frame) appendTo(chunk []byte) []byte {
	chunk = appendWords(chunk, uint64(f.Elapsed), uint64(max(f.Size.X, 0)), uint64(max(f.Size.Y, 0)), math.Float64bits(f.Scale))
	chunk, _ = f.Input.AppendBinary(chunk) // it never fails
	return chunk
}

func (f *Frame) read(chunk []byte) error {
	const words = 4
	if len(chunk) < 8*words || max(word(chunk, 1), word(chunk, 2)) > maxSide || f.Input.UnmarshalBinary(chunk[8*words:]) != nil {
		return errBadChunk
	}
	f.Elapsed, f.Size.X, f.Size.Y, f.Scale = time.Duration(word(chunk, 0)), int(word(chunk, 1)), int(word(chunk, 2)), math.Float64frombits(word(chunk, 3))
	if !validScale(f.Scale) {
		return errBadChunk
	}
	return nil
}
