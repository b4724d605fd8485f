package tmx

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// A GID is a tile's number among all the tilesets of a map, with flags in its top bits. 0 is no tile.
type GID uint32

// The flags of a GID.
const (
	FlipX        GID = 1 << 31
	FlipY        GID = 1 << 30
	FlipDiagonal GID = 1 << 29 // on a hexagonal map, a turn by 60 degrees
	Turn120      GID = 1 << 28 // only on a hexagonal map
	Flags            = FlipX | FlipY | FlipDiagonal | Turn120
)

// Data is tile data as the file has it. It is decoded straight into where it is needed.
type Data struct {
	text                  []byte
	encoding, compression string
	chunks                []Chunk
}

// A Chunk is a rectangle of an infinite map's layer.
type Chunk struct {
	X, Y, Width, Height int
	Data                Data
}

// Parts returns a tile layer's chunks, or one for all of a finite layer.
func (l *Layer) Parts() []Chunk {
	parts := slices.Concat(l.Chunks, l.Data.chunks)
	if len(l.Data.text) > 0 {
		parts = []Chunk{{X: l.StartX, Y: l.StartY, Width: l.Width, Height: l.Height, Data: l.Data}}
	}
	for i := range parts {
		parts[i].X += int(l.X)
		parts[i].Y += int(l.Y)
	}
	return parts
}

// A Decoder decodes the tile layers of one map, and holds them to the limits. Its zero is ready for use.
type Decoder struct {
	inMap, inLayer int64 // cells so far

	// Kept between chunks, of which a map has thousands.
	band  []GID
	run   [1024]GID
	bytes [4 * 1024]byte
	gzip  gzip.Reader
	zlib  io.ReadCloser
	zstd  *zstd.Decoder
}

// bandRows is the height of the chunks of a tile layer, each of which is then written once.
const bandRows = 16

// Decode calls put with each band of a few rows of the layer. Its tiles are row by row, and valid during the call.
func (d *Decoder) Decode(l *Layer, put func(area image.Rectangle, tiles []GID) error) error {
	d.inLayer = 0
	for _, c := range l.Parts() {
		c.Data.encoding = cmp.Or(l.Data.encoding, l.Encoding, c.Data.encoding)
		c.Data.compression = cmp.Or(l.Data.compression, l.Compression)
		if err := d.decode(c, put); err != nil {
			if len(l.Data.text) == 0 {
				err = fmt.Errorf("chunk at %d,%d: %w", c.X, c.Y, err)
			}
			return err
		}
	}
	return nil
}

func (d *Decoder) decode(c Chunk, put func(image.Rectangle, []GID) error) error {
	if err := d.admit(c); err != nil {
		return err
	}
	read, err := d.open(c.Data)
	if err != nil {
		return err
	}
	d.band = d.band[:0]
	area := image.Rect(c.X, c.Y, c.X+c.Width, c.Y)
	for y := range c.Height {
		for x := 0; x < c.Width; x += len(d.run) {
			run := d.run[:min(c.Width-x, len(d.run))]
			if n, err := read(run); errors.Is(err, io.EOF) {
				return fmt.Errorf("the data has %d tiles, and %dx%d cells need %d", y*c.Width+x+n, c.Width, c.Height, c.Width*c.Height)
			} else if err != nil {
				return fmt.Errorf("cell %d,%d: %w", c.X+x+n, c.Y+y, err)
			}
			d.band = append(d.band, run...)
		}
		if area.Max.Y++; area.Max.Y%bandRows == 0 || y == c.Height-1 {
			if err := put(area, d.band); err != nil {
				return err
			}
			d.band, area.Min.Y = d.band[:0], area.Max.Y
		}
	}
	// Reading on also checks a compressed stream's sum.
	switch _, err := read(d.run[:1]); {
	case err == nil:
		return fmt.Errorf("the data has more tiles than its %dx%d cells", c.Width, c.Height)
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

// admit counts a chunk's cells, in whole squares of the size that a layer stores.
func (d *Decoder) admit(c Chunk) error {
	if min(c.Width, c.Height) < 0 {
		return fmt.Errorf("its size is %dx%d; it must not be negative", c.Width, c.Height)
	}
	if min(c.X, c.Y) < -MaxCell || max(c.X, c.Y, c.Width, c.Height) > MaxCell || max(c.X+c.Width, c.Y+c.Height) > MaxCell {
		return fmt.Errorf("its %dx%d cells at %d,%d are past the limit of %d each way", c.Width, c.Height, c.X, c.Y, MaxCell)
	}
	padded := func(n int) int64 { return int64(max(n, 1)+bandRows-1) / bandRows * bandRows }
	cells := padded(c.Width) * padded(c.Height)
	d.inMap, d.inLayer = d.inMap+cells, d.inLayer+cells
	if d.inMap > MaxMapCells || d.inLayer > MaxLayerCells {
		return fmt.Errorf("its %dx%d cells are past the limit of %d in a layer, or %d in a map; split the map, and join the parts in a world",
			c.Width, c.Height, MaxLayerCells, MaxMapCells)
	}
	return nil
}

// A gidReader fills run, or says how far it came and why. The end of the data is io.EOF.
type gidReader func(run []GID) (int, error)

func (d *Decoder) open(data Data) (gidReader, error) {
	switch data.encoding {
	case "", "csv":
		return (&csv{data.text}).read, nil
	case "base64":
		text := data.text
		if bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\t') >= 0 { // an XML editor has wrapped and indented it
			text = bytes.Join(bytes.Fields(text), nil)
		}
		r, err := d.inflate(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)), data.compression)
		return func(run []GID) (int, error) { return d.readBinary(r, run) }, err
	}
	return nil, fmt.Errorf("the encoding %q is not supported; set the map's tile layer format to CSV or Base64", data.encoding)
}

// maxWindow bounds what a zstd stream may have its decoder allocate. It is what the highest level of compression uses.
const maxWindow = 128 << 20

func (d *Decoder) inflate(r io.Reader, compression string) (_ io.Reader, err error) {
	switch compression {
	case "":
	case "gzip":
		r, err = &d.gzip, d.gzip.Reset(r)
	case "zlib":
		if reusable, ok := d.zlib.(zlib.Resetter); ok {
			err = reusable.Reset(r, nil)
		} else {
			d.zlib, err = zlib.NewReader(r)
		}
		r = d.zlib
	case "zstd":
		if d.zstd != nil {
			err = d.zstd.Reset(r)
		} else { // with a concurrency of 1 it starts no goroutine, and needs no closing
			d.zstd, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
		}
		r = d.zstd
	default:
		return nil, fmt.Errorf("the compression %q is not supported; set the map's tile layer format to gzip, zlib or Zstandard", compression)
	}
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

func damaged(err error) error { return fmt.Errorf("the data is damaged: %w", err) }

func (d *Decoder) readBinary(r io.Reader, run []GID) (int, error) {
	// Not io.ReadFull, whose error for a short read is also that for a stream cut short.
	buf, n := d.bytes[:4*len(run)], 0
	for n < len(buf) {
		more, err := r.Read(buf[n:])
		n += more
		switch {
		case err == nil, errors.Is(err, io.EOF) && n == len(buf):
		case errors.Is(err, io.EOF):
			return n / 4, io.EOF
		default:
			return n / 4, damaged(err)
		}
	}
	for i := range run {
		run[i] = GID(binary.LittleEndian.Uint32(buf[4*i:]))
	}
	return len(run), nil
}

// csv reads numbers between commas. As in Tiled, a comma may end the list.
type csv struct{ rest []byte }

func (c *csv) read(run []GID) (int, error) {
	text, at := c.rest, 0
	for i := range run {
		if at >= len(text) {
			return i, io.EOF
		}
		start := at
		for at < len(text) && text[at] <= ' ' {
			at++
		}
		first, gid := at, uint64(0)
		for ; at < len(text) && text[at]-'0' <= 9 && gid <= math.MaxUint32; at++ {
			gid = 10*gid + uint64(text[at]-'0')
		}
		empty := at == first
		for at < len(text) && text[at] <= ' ' {
			at++
		}
		if empty || gid > math.MaxUint32 || at < len(text) && text[at] != ',' {
			field, _, _ := bytes.Cut(text[start:], []byte(","))
			return i, fmt.Errorf("%.20q is not a tile's number", bytes.TrimSpace(field))
		}
		run[i] = GID(gid)
		at++
	}
	c.rest = text[min(at, len(text)):]
	return len(run), nil
}
