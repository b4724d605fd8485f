// Package tmx parses Tiled's files. One model holds what the XML and the JSON
// forms say, in Tiled's own terms: pixels, +y down, and degrees clockwise.
// It opens no files and knows no ECS.
//
// A pointer field is nil where the file leaves out what has a default other than
// zero, or what a template may supply.
package tmx

import "cmp"

// A Map is a .tmx or .tmj file.
type Map struct {
	Class           string  `xml:"class,attr"`
	Orientation     string  `xml:"orientation,attr"`
	RenderOrder     string  `xml:"renderorder,attr"`
	Width           int     `xml:"width,attr"`
	Height          int     `xml:"height,attr"`
	TileWidth       int     `xml:"tilewidth,attr"`
	TileHeight      int     `xml:"tileheight,attr"`
	Infinite        Flag    `xml:"infinite,attr"`
	HexSideLength   int     `xml:"hexsidelength,attr"`
	StaggerAxis     string  `xml:"staggeraxis,attr"`
	StaggerIndex    string  `xml:"staggerindex,attr"`
	SkewX           int     `xml:"skewx,attr"`
	SkewY           int     `xml:"skewy,attr"`
	ParallaxOriginX float64 `xml:"parallaxoriginx,attr"`
	ParallaxOriginY float64 `xml:"parallaxoriginy,attr"`
	BackgroundColor string  `xml:"backgroundcolor,attr"`
	Custom
	Tilesets []Tileset `xml:"tileset"`
	Layers   Layers    `xml:",any"`
}

// The kinds of layer. One of any other kind is to be ignored.
const (
	TileLayer   = "tilelayer"
	ObjectLayer = "objectgroup"
	ImageLayer  = "imagelayer"
	GroupLayer  = "group"
)

// A Layer is of any kind, and uses the fields of that kind.
type Layer struct {
	Type      string   `xml:"-"`
	Name      string   `xml:"name,attr"`
	Class     string   `xml:"class,attr"`
	X         float64  `xml:"x,attr"` // only old files have X and Y
	Y         float64  `xml:"y,attr"`
	OffsetX   *float64 `xml:"offsetx,attr"`
	OffsetY   *float64 `xml:"offsety,attr"`
	ParallaxX *float64 `xml:"parallaxx,attr"`
	ParallaxY *float64 `xml:"parallaxy,attr"`
	Opacity   *float64 `xml:"opacity,attr"`
	Visible   *Flag    `xml:"visible,attr"`
	TintColor string   `xml:"tintcolor,attr"`
	Mode      string   `xml:"mode,attr"`
	Custom

	Width       int     `xml:"width,attr"`
	Height      int     `xml:"height,attr"`
	StartX      int     `xml:"-"`
	StartY      int     `xml:"-"`
	Encoding    string  `xml:"-"`
	Compression string  `xml:"-"`
	Data        Data    `xml:"data"`
	Chunks      []Chunk `xml:"-"`

	DrawOrder string   `xml:"draworder,attr"`
	Objects   []Object `xml:"object"`

	Pictured
	RepeatX Flag `xml:"repeatx,attr"`
	RepeatY Flag `xml:"repeaty,attr"`

	Layers Layers `xml:",any"`
}

// Layers are from bottom to top.
type Layers []Layer

// A Tileset is a .tsx or .tsj file, or a map's entry for one: embedded, or with only a Source.
type Tileset struct {
	FirstGID        GID    `xml:"firstgid,attr"`
	Source          string `xml:"source,attr"`
	Name            string `xml:"name,attr"`
	Class           string `xml:"class,attr"`
	TileWidth       int    `xml:"tilewidth,attr"`
	TileHeight      int    `xml:"tileheight,attr"`
	Spacing         int    `xml:"spacing,attr"`
	Margin          int    `xml:"margin,attr"`
	ObjectAlignment string `xml:"objectalignment,attr"`
	TileRenderSize  string `xml:"tilerendersize,attr"`
	FillMode        string `xml:"fillmode,attr"`
	TileOffset      Point  `xml:"tileoffset"`
	Grid            Grid   `xml:"grid"`
	Pictured
	Custom
	Tiles Tiles `xml:"tile"`

	// Where JSON kept the properties of tiles before Tiled 1.2.
	TileProperties    map[int]Properties        `xml:"-"`
	TilePropertyTypes map[int]map[string]string `xml:"-"`
}

// Grid says how the collision editor lays shapes over a tile.
type Grid struct {
	Orientation string `xml:"orientation,attr"`
	Width       int    `xml:"width,attr"`
	Height      int    `xml:"height,attr"`
}

// Tiles are those of a tileset that have anything to say.
type Tiles []Tile

// A Tile is one of a tileset.
type Tile struct {
	ID int `xml:"id,attr"`
	Classed
	Pictured
	X      int `xml:"x,attr"` // X, Y, Width and Height are the part of the tile's own image
	Y      int `xml:"y,attr"`
	Width  int `xml:"width,attr"`
	Height int `xml:"height,attr"`
	Custom
	ObjectGroup *Layer  `xml:"objectgroup"`
	Animation   []Frame `xml:"animation>frame"`
}

// A Frame is one of a tile's animation.
type Frame struct {
	TileID   int `xml:"tileid,attr"`
	Duration int `xml:"duration,attr"` // in milliseconds
}

// An Object is one of an object layer, of a template, or of a tile's collision shapes.
type Object struct {
	ID   int    `xml:"id,attr"`
	Name string `xml:"name,attr"`
	Classed
	Template string   `xml:"template,attr"`
	GID      GID      `xml:"gid,attr"`
	X        float64  `xml:"x,attr"`
	Y        float64  `xml:"y,attr"`
	Width    float64  `xml:"width,attr"`
	Height   float64  `xml:"height,attr"`
	Rotation *float64 `xml:"rotation,attr"`
	Opacity  *float64 `xml:"opacity,attr"`
	Visible  *Flag    `xml:"visible,attr"`
	Custom
	Form
}

// Form says what an object is if not a rectangle or a tile. At most one field is set.
type Form struct {
	Ellipse  Flag    `xml:"ellipse"`
	Capsule  Flag    `xml:"capsule"`
	Point    Flag    `xml:"point"`
	Polygon  *Points `xml:"polygon"`
	Polyline *Points `xml:"polyline"`
	Text     *Text   `xml:"text"`
}

// Points are relative to their object.
type Points []Point

// A Point is in pixels.
type Point struct {
	X float64 `xml:"x,attr"`
	Y float64 `xml:"y,attr"`
}

// Text is that of a text object.
type Text struct {
	Text      string  `xml:",chardata"`
	PixelSize float64 `xml:"pixelsize,attr"`
	Wrap      Flag    `xml:"wrap,attr"`
	Color     string  `xml:"color,attr"`
	HAlign    string  `xml:"halign,attr"`
	VAlign    string  `xml:"valign,attr"`
}

// A Template is a .tx or .tj file. The GID of its object counts in its own tileset.
type Template struct {
	Tileset *Tileset `xml:"tileset"`
	Object  *Object  `xml:"object"`
}

// A World is a .world file, which is always JSON.
type World struct {
	Maps []struct {
		FileName      string
		X, Y          float64
		Width, Height int
	}
	Patterns []Pattern
}

// A Pattern places the maps beside a world by two numbers in their names.
type Pattern struct {
	Regexp                   string
	MultiplierX, MultiplierY *float64
	OffsetX, OffsetY         float64
	MapWidth, MapHeight      *int
}

// Classed is the class of a tile or an object, which Tiled 1.9 alone saved as "class".
type Classed struct {
	Class string `xml:"class,attr"`
	Type  string `xml:"type,attr"`
}

// ClassName returns the class under either name.
func (c Classed) ClassName() string { return cmp.Or(c.Class, c.Type) }

// Pictured is the image of a tileset, tile or layer. XML has an element for it, and JSON several keys.
type Pictured struct {
	Element          Image  `xml:"image" json:"-"`
	Source           string `xml:"-"     json:"image"`
	ImageWidth       int    `xml:"-"`
	ImageHeight      int    `xml:"-"`
	TransparentColor string `xml:"-"`
}

// Image returns the image in either form. It is zero if there is none.
func (p *Pictured) Image() Image {
	return cmp.Or(p.Element, Image{Source: p.Source, Width: p.ImageWidth, Height: p.ImageHeight, Transparent: p.TransparentColor})
}

// An Image names a file. Its size is what Tiled saw last, or zero.
type Image struct {
	Source      string `xml:"source,attr"`
	Width       int    `xml:"width,attr"`
	Height      int    `xml:"height,attr"`
	Transparent string `xml:"trans,attr"`
	Embedded    Flag   `xml:"data"`
}
