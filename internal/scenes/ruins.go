package scenes

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync"
)

// ruins is the horde's map: a square of cells, with a wall around it and a clearing in the middle.
type ruins struct {
	side         int
	floor, walls []byte // Tiled's tile numbers, row by row
}

const grassTile, wallTile, bushTile = 1, 3, 4 // 2 is darker grass

// ruinsMap is a Tiled map, given its side and its two layers. A wall collides as a box, and a bush as a circle.
const ruinsMap = `{"type": "map", "orientation": "orthogonal", "width": %[1]d, "height": %[1]d, "tilewidth": 16, "tileheight": 16,
"tilesets": [{"firstgid": 1, "name": "ruins", "tilewidth": 16, "tileheight": 16, "image": "blank.png", "tiles": [
	{"id": 2, "objectgroup": {"objects": [{"width": 16, "height": 16}]}},
	{"id": 3, "objectgroup": {"objects": [{"x": 2, "y": 2, "width": 12, "height": 12, "ellipse": true}]}}]}],
"layers": [
	{"type": "tilelayer", "name": "floor", "width": %[1]d, "height": %[1]d, "data": [%[2]s]},
	{"type": "tilelayer", "name": "walls", "width": %[1]d, "height": %[1]d, "data": [%[3]s],
		"properties": [{"name": "YSort", "type": "bool", "value": true}]},
	{"type": "objectgroup", "name": "actors", "properties": [{"name": "YSort", "type": "bool", "value": true}]}]}`

func newRuins(side int, random *rand.Rand) *ruins {
	const cellsPerBush, cellsPerWall, clearing = 60, 125, 12
	r := &ruins{side, make([]byte, side*side), make([]byte, side*side)}
	for i := range r.floor {
		r.floor[i] = byte(grassTile + random.IntN(2))
		if x, y := i%side, i/side; min(x, y) == 0 || max(x, y) == side-1 {
			r.walls[i] = wallTile
		} else if random.IntN(cellsPerBush) == 0 {
			r.walls[i] = bushTile
		}
	}
	for range side * side / cellsPerWall {
		x, y, across := random.IntN(side), random.IntN(side), random.IntN(2)
		for k := range 3 + random.IntN(10) {
			r.walls[min(y+k*(1-across), side-1)*side+min(x+k*across, side-1)] = wallTile
		}
	}
	corner := (side - clearing) / 2
	for y := range clearing {
		clear(r.walls[(corner+y)*side+corner:][:clearing])
	}
	return r
}

func (r *ruins) middle() geom.Vec2 { return geom.V(float64(r.side)/2, -float64(r.side)/2) }

// load opens the map from memory, as a game would from its files. The sounds lie beside it.
func (r *ruins) load(frame *sync.Frame) error {
	var atlas bytes.Buffer
	if err := png.Encode(&atlas, image.NewGray(image.Rect(0, 0, 64, 16))); err != nil {
		return err
	}
	files := fstest.MapFS{
		"blank.png": {Data: atlas.Bytes()},
		"ruins.tmj": {Data: fmt.Appendf(nil, ruinsMap, r.side, commaSeparated(r.floor), commaSeparated(r.walls))},
		shotSound:   {Data: beep(880)},
		hitSound:    {Data: beep(196)},
	}
	registry := sync.NewRegistry()
	tiles.Register(registry)
	level.Register(registry)
	tiles.Attach(frame)
	project, err := tiled.Open(registry, files, "ruins.tmj", tiled.Config{})
	if err == nil {
		err = project.Load(frame.World())
	}
	if err != nil {
		return err
	}
	return errors.Join(append(project.Warnings(), paintTiles(frame.World()))...)
}

// paintTiles gives the tiles flat colours in the place of their image, so that a saved world needs no other file.
func paintTiles(w *ecs.World) error {
	layers := ecs.Write[tiles.Layer](w)
	floor, walls := layers.Edit(w.Find("floor")), layers.Edit(w.Find("walls"))
	def := walls.Tilesets[0].Def()
	def.Image = ""
	for id, color := range []uint32{night, dusk, steel, pine} {
		tile := def.Tiles[id]
		tile.Color = render.Hex(color)
		def.Tiles[id] = tile
	}
	painted, err := tiles.NewTileset(def)
	floor.Tilesets, walls.Tilesets = []tiles.Tileset{painted}, []tiles.Tileset{painted}
	return err
}

func commaSeparated(digits []byte) []byte {
	text := make([]byte, 0, 2*len(digits))
	for _, digit := range digits {
		text = append(text, ',', '0'+digit)
	}
	return text[1:]
}

// beep returns a WAV file of a tone that fades within a tenth of a second.
func beep(hertz float64) []byte {
	const rate, samples, formatLength, integers, channels, bits = 22050, 2200, 16, 1, 1, 8
	order := binary.LittleEndian
	file := append(order.AppendUint32([]byte("RIFF"), 36+samples), "WAVEfmt "...)
	for _, word := range []uint32{formatLength, integers | channels<<16, rate, rate, channels | bits<<16} {
		file = order.AppendUint32(file, word)
	}
	file = order.AppendUint32(append(file, "data"...), samples)
	for i := range samples {
		file = append(file, byte(128+40*math.Sin(2*math.Pi*hertz*float64(i)/rate)*float64(samples-i)/samples))
	}
	return file
}
