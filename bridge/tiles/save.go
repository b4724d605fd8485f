package tiles

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
)

// Register lets scene files hold a [Layer] as "TileLayer", and a [Sprite] as "TileSprite".
func Register(r *scene.Registry) {
	scene.Register[Layer](r, "TileLayer", "Tiles")
	scene.Register[Sprite](r, "TileSprite", "Tiles")
}

// MarshalScene implements [scene.Marshaler].
func (s Tileset) MarshalScene() (any, error) {
	if s.data == nil {
		return nil, nil
	}
	return s.data.TilesetDef, nil
}

// UnmarshalScene implements [scene.Unmarshaler].
func (s *Tileset) UnmarshalScene(decode func(into any) error) (err error) {
	var def *TilesetDef
	*s = Tileset{}
	if err = decode(&def); err == nil && def != nil {
		*s, err = NewTileset(*def)
	}
	return err
}

// savedCollider is a Collider without its methods.
type savedCollider Collider

// MarshalScene implements [scene.Marshaler].
func (c Collider) MarshalScene() (any, error) { return savedCollider(c), nil }

// UnmarshalScene implements [scene.Unmarshaler]. What a file leaves out is as [physics.Solid] has it.
func (c *Collider) UnmarshalScene(decode func(into any) error) error {
	*c = Collider{Collider: physics.Solid(geom.Shape{})}
	return decode((*savedCollider)(c))
}

// maxSavedChunks bounds the memory that a few bytes of a file can ask for.
const maxSavedChunks = MaxArea / len(chunk{})

// savedCells is the form of Cells in a file.
type savedCells struct {
	Chunks int
	// Data is the base64 of a zlib stream of that many records.
	Data string
}

// record is a chunk in a file: its key as two little-endian int32s, then the lowest
// byte of each tile, then the next, and so on. Like bytes compress better together.
type record [keyBytes + tileBytes*len(chunk{})]byte

const keyBytes, tileBytes = 8, 4

func (r *record) set(key image.Point, tiles *chunk) {
	binary.LittleEndian.PutUint32(r[0:], uint32(key.X))
	binary.LittleEndian.PutUint32(r[4:], uint32(key.Y))
	for plane := range tileBytes {
		for i, tile := range tiles {
			r[keyBytes+plane*len(tiles)+i] = byte(tile >> (8 * plane))
		}
	}
}

func (r *record) key() image.Point {
	return image.Pt(int(int32(binary.LittleEndian.Uint32(r[0:]))), int(int32(binary.LittleEndian.Uint32(r[4:]))))
}

func (r *record) tile(cell image.Point) (tile Tile) {
	for plane := range tileBytes {
		tile |= Tile(r[keyBytes+plane*len(chunk{})+indexInChunk(cell)]) << (8 * plane)
	}
	return tile
}

// MarshalScene implements [scene.Marshaler].
func (c Cells) MarshalScene() (any, error) {
	if c.root == nil {
		return nil, nil
	}
	var packed bytes.Buffer
	var r record
	out, count := zlib.NewWriter(&packed), 0
	for key, tiles := range c.chunks() {
		if count++; count > maxSavedChunks {
			return nil, fmt.Errorf("the tiles lie in more than %d chunks of %dx%[2]d cells; split the layer", maxSavedChunks, chunkSide)
		}
		r.set(key, tiles)
		_, _ = out.Write(r[:]) // Close returns any error
	}
	err := out.Close()
	return savedCells{count, base64.StdEncoding.EncodeToString(packed.Bytes())}, err
}

// UnmarshalScene implements [scene.Unmarshaler].
func (c *Cells) UnmarshalScene(decode func(into any) error) (err error) {
	var saved *savedCells
	*c = Cells{}
	if err := decode(&saved); err != nil || saved == nil {
		return err
	}
	if saved.Chunks < 0 || saved.Chunks > maxSavedChunks {
		return &fieldError{"chunks", saved.Chunks, fmt.Sprintf("be from 0 to %d", maxSavedChunks)}
	}
	if *c, err = saved.unpack(); err != nil {
		return fmt.Errorf("the data is damaged: %w", err)
	}
	return nil
}

func (s *savedCells) unpack() (c Cells, err error) {
	in, err := zlib.NewReader(bufio.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(s.Data))))
	if err != nil {
		return Cells{}, err
	}
	var r record
	for i := range s.Chunks {
		if _, err := io.ReadFull(in, r[:]); err != nil {
			return Cells{}, fmt.Errorf("chunk %d of %d: %w", i+1, s.Chunks, err)
		}
		if !r.key().In(image.Rectangle{chunkOf(allCells().Min), chunkOf(allCells().Max)}) {
			return Cells{}, fmt.Errorf("chunk %d lies beyond the %d cells that a layer reaches", i+1, MaxCell)
		}
		c = c.painted(chunkArea(r.key()), r.tile)
	}
	// Reading on to the end checks the sum.
	switch _, err := io.ReadFull(in, r[:1]); {
	case err == nil:
		return Cells{}, fmt.Errorf("it has more than its %d chunks", s.Chunks)
	case !errors.Is(err, io.EOF):
		return Cells{}, err
	}
	return c, nil
}
