package tiles

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// artCache finds the pictures of the tiles that are seen, and keeps their textures loaded.
type artCache struct {
	world   *ecs.World
	bridge  *render.Bridge
	layers  ecs.Reader[Layer]
	sprites ecs.Reader[Sprite]

	sheets  []*sheet
	bySet   map[Tileset]*sheet
	version int   // changes when what was looked up before no longer holds
	now     int64 // the clock, in microseconds
}

// sheet is what has been looked up of one tileset.
type sheet struct {
	set      Tileset
	user     ecs.Entity // the last that drew from it
	images   []*sheetImage
	tiles    map[int]*tileArt
	reported bool // that a tile lies outside its image
}

type sheetImage struct {
	name string
	render.TextureInfo
}

func (i *sheetImage) texture() driver.TextureID {
	if i == nil {
		return 0
	}
	return i.ID
}

// picture is the part of an image that a tile shows.
type picture struct {
	image   *sheetImage // nil for a flat colour
	region  driver.Region
	color   color.NRGBA
	covers  geom.Vec2 // the share of the tile, from its top left: less than all if the image ends inside it, and 0 with no picture
	missing bool
}

// tileArt is how one tile looks.
type tileArt struct {
	sheet  *sheet
	size   geom.Vec2
	frames []Frame
	shown  picture
	during interval // in which it is that
}

// interval is the microseconds from one time up to another.
type interval struct{ from, until int64 }

func always() interval { return interval{math.MinInt64, math.MaxInt64} }

func (i interval) has(time int64) bool { return time >= i.from && time < i.until }

// micros makes whole numbers of times, so that when a frame ends does not depend on when that was asked.
func micros(seconds float64) int64 { return int64(math.Round(seconds * 1e6)) }

func newArtCache(w *ecs.World, bridge *render.Bridge) artCache {
	return artCache{world: w, bridge: bridge, layers: ecs.Read[Layer](w), sprites: ecs.Read[Sprite](w), bySet: map[Tileset]*sheet{}}
}

// refresh starts a picture. Asking for the textures keeps them loaded, and shows which have been replaced.
func (a *artCache) refresh(elapsed float64) {
	a.now = micros(elapsed)
	for _, s := range a.sheets {
		for _, loaded := range s.images {
			now := a.bridge.FindTexture(s.user, loaded.name, s.set.peek().ColorKey)
			if now.Size != loaded.Size || now.Missing != loaded.Missing {
				clear(s.tiles)
				a.version++
			}
			loaded.TextureInfo = now
		}
	}
}

// sweep lets go of the tilesets whose last users are gone. If others remain, they load them again.
func (a *artCache) sweep() {
	a.sheets = slices.DeleteFunc(a.sheets, func(s *sheet) bool {
		layer, sprite := a.layers.Peek(s.user), a.sprites.Peek(s.user)
		if layer != nil && slices.Contains(layer.Tilesets, s.set) || sprite != nil && sprite.Tileset == s.set {
			return false
		}
		delete(a.bySet, s.set)
		a.version++
		return true
	})
}

// find returns a tile's art, which holds for as long as the version does.
func (a *artCache) find(set Tileset, id int, user ecs.Entity) *tileArt {
	s := a.bySet[set]
	if s == nil {
		s = &sheet{set: set, tiles: map[int]*tileArt{}}
		a.sheets, a.bySet[set] = append(a.sheets, s), s
	}
	s.user = user
	art := s.tiles[id]
	if art == nil {
		def := set.TileDef(id)
		art = &tileArt{sheet: s, size: set.peek().size(&def), frames: def.Frames}
		if s.tiles[id] = art; len(def.Frames) == 0 {
			art.shown, art.during = a.pictureOf(s, id), always()
		}
	}
	return art
}

// current returns what a tile shows now, or nil for nothing.
func (a *artCache) current(art *tileArt) *picture {
	if !art.during.has(a.now) {
		var id int
		id, art.during = frameAt(art.frames, a.now)
		art.shown = a.pictureOf(art.sheet, id)
	}
	if art.shown.covers.X == 0 {
		return nil
	}
	return &art.shown
}

// frameAt returns the tile that an animation shows at a time, and for how long it does.
func frameAt(frames []Frame, time int64) (id int, during interval) {
	var period int64
	for _, f := range frames {
		period += micros(f.Duration)
	}
	if period > 0 {
		during.until = time - time%period
		for _, f := range frames {
			if during = (interval{during.until, during.until + micros(f.Duration)}); during.has(time) {
				return f.ID, during
			}
		}
	}
	return frames[0].ID, always()
}

func (a *artCache) pictureOf(s *sheet, id int) picture {
	set, def := s.set.peek(), s.set.TileDef(id)
	p, name := picture{color: def.Color.NRGBA(), covers: geom.V(1, 1)}, cmp.Or(def.Image, set.Image)
	switch {
	case name == "" && def.Color == render.Color{}:
		return picture{}
	case name == "":
		return p
	}
	if p.image = a.imageOf(s, name); p.image.Missing {
		p.color, p.missing = render.Color{}.NRGBA(), true
		return p
	}
	wanted := set.regionOf(id, &def, p.image.Size)
	found := wanted.Intersect(image.Rectangle{Max: p.image.Size})
	if found.Empty() {
		if !s.reported {
			s.reported = true
			a.world.Report(fmt.Errorf("%s: tile %d of tileset %q is drawn in magenta: it lies at %v, outside the %dx%d pixels of %q",
				a.world.Describe(s.user), id, s.set, wanted, p.image.Size.X, p.image.Size.Y, name))
		}
		return picture{color: render.Hex(0xff00ff).NRGBA(), covers: p.covers, missing: true}
	}
	p.region = driver.Region{X: uint16(found.Min.X), Y: uint16(found.Min.Y), Width: uint16(found.Dx()), Height: uint16(found.Dy())}
	p.covers = geom.V(float64(found.Dx())/float64(wanted.Dx()), float64(found.Dy())/float64(wanted.Dy()))
	return p
}

func (a *artCache) imageOf(s *sheet, name string) *sheetImage {
	for _, loaded := range s.images {
		if loaded.name == name {
			return loaded
		}
	}
	loaded := &sheetImage{name, a.bridge.FindTexture(s.user, name, s.set.peek().ColorKey)}
	s.images = append(s.images, loaded)
	return loaded
}

// regionOf returns where a tile lies in its image, which is of the given size.
func (d *TilesetDef) regionOf(id int, t *TileDef, size image.Point) image.Rectangle {
	switch r := t.Region; {
	case r != render.Region{}:
		return image.Rect(0, 0, int(r.Width), int(r.Height)).Add(image.Pt(int(r.X), int(r.Y)))
	case t.Image != "":
		return image.Rectangle{Max: size}
	}
	across, down := d.TileWidth+d.Spacing, d.TileHeight+d.Spacing
	columns := cmp.Or(d.Columns, max((size.X-d.Margin+d.Spacing)/across, 1))
	return image.Rect(0, 0, d.TileWidth, d.TileHeight).Add(image.Pt(d.Margin+id%columns*across, d.Margin+id/columns*down))
}
