package decode_test

import (
	"bytes"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/audio/internal/decode"
)

// The file has no ID3 tag, and bytes that look like a header just before one of its MPEG frames.
func TestASeekToAnyPlaceInAnMP3GivesItsSamples(t *testing.T) {
	data, err := os.ReadFile("../../testdata/sweep.mp3")
	if err != nil {
		t.Fatal(err)
	}
	m, err := decode.NewMP3(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		t.Fatal(err)
	}
	read := func(from, frames int64) []float32 {
		samples, err := make([]float32, 2*frames), m.SetPosition(from)
		for rest := samples; len(rest) > 0 && err == nil; {
			var n int
			n, err = m.Read(rest)
			rest = rest[n:]
		}
		if err != nil {
			t.Fatalf("from frame %d: %v", from, err)
		}
		return samples
	}
	all := read(0, m.Length())
	for from := m.Length() - 100; from > m.Length()/2; from -= 576 {
		if !slices.Equal(read(from, 100), all[2*from:][:200]) {
			t.Errorf("the samples from frame %d differ", from)
		}
	}
}
