package ldtk

import (
	"encoding/json"
	"image"

	"github.com/tandem2d/tandem/bridge/render"
)

// These are the parts of LDtk's JSON that matter to a game. A key that an older editor lacks is
// a pointer, unless zero is its default. Names that start with "__" repeat what definitions say.

type projectJSON struct {
	DefaultGrid int `json:"defaultGridSize"`
	BgColor     render.Color
	Defs        *defsJSON
	Worlds      []worldJSON
	// Without the option of several worlds, the one world's keys are here.
	WorldLayout string
	Levels      []levelJSON
}

type worldJSON struct {
	Identifier  string
	WorldLayout string
	Levels      []levelJSON
}

type defsJSON struct {
	Layers   []layerDef
	Entities []entityDef
	Tilesets []tilesetDef
}

type layerDef struct {
	UID                              int
	Type                             string `json:"__type"`
	GridSize                         int
	TilesetDefUID, AutoTilesetDefUID *int
	TilePivotX, TilePivotY           float64
	ParallaxFactorX, ParallaxFactorY float64
	ParallaxScaling                  bool
	UIFilterTags                     []string
	IntGridValues                    []valueDef
	IntGridValuesGroups              []groupDef
}

type valueDef struct {
	Value      int
	Identifier string
	Color      render.Color
	GroupUID   int
}

type groupDef struct {
	UID        int
	Identifier string
}

type entityDef struct {
	UID              int
	Width, Height    int
	PivotX, PivotY   float64
	Tags             []string
	RenderMode       string
	TileRenderMode   string
	TileOpacity      *float64
	NineSliceBorders [4]int // top, right, bottom, left
}

type tilesetDef struct {
	UID              int
	Identifier       string
	RelPath          string
	EmbedAtlas       string
	PxWid, PxHei     int
	TileGridSize     int
	Spacing, Padding int
	EnumTags         []struct {
		EnumValueID string
		TileIDs     []int
	}
	CustomData []struct {
		TileID int
		Data   string
	}
}

type levelJSON struct {
	Identifier, IID string
	WorldX, WorldY  int32
	WorldDepth      int
	PxWid, PxHei    int
	ExternalRelPath string
	FieldInstances  []fieldJSON
	LayerInstances  []json.RawMessage // topmost first; decoded when the level is loaded

	Background         render.Color `json:"__bgColor"`
	BgRelPath, BgPos   string
	BgPivotX, BgPivotY float64
	Backdrop           *struct {
		TopLeftPx, Scale [2]float64
		CropRect         [4]float64
	} `json:"__bgPos"`
}

type layerJSON struct {
	Identifier           string   `json:"__identifier"`
	Type                 string   `json:"__type"`
	Columns              int      `json:"__cWid"`
	Rows                 int      `json:"__cHei"`
	Grid                 int      `json:"__gridSize"`
	Opacity              *float64 `json:"__opacity"`
	TotalOffsetX         *int     `json:"__pxTotalOffsetX"`
	TotalOffsetY         *int     `json:"__pxTotalOffsetY"`
	Tileset              *int     `json:"__tilesetDefUid"`
	LayerDefUID          int
	PxOffsetX, PxOffsetY int
	Visible              *bool

	IntGridCSV []int32
	IntGrid    []struct{ CoordID, V int32 } // before 0.8, with values from 0

	GridTiles, AutoLayerTiles []tileJSON
	EntityInstances           []entityJSON
}

type tileJSON struct {
	Px, Src [2]int32
	F       uint8
	A       *float32
}

type entityJSON struct {
	Identifier     string `json:"__identifier"`
	IID            string
	DefUID         int
	Px             [2]int
	Width, Height  *int
	Pivot          *[2]float64 `json:"__pivot"`
	Tile           *rectJSON   `json:"__tile"`
	FieldInstances []fieldJSON
}

type fieldJSON struct {
	Identifier string          `json:"__identifier"`
	Type       string          `json:"__type"`
	Value      json.RawMessage `json:"__value"`
}

// rectJSON is a part of a tileset's image.
type rectJSON struct {
	TilesetUID int
	X, Y, W, H uint16
	SrcRect    *[4]uint16 // before 1.0
}

func (r rectJSON) rect() image.Rectangle {
	if r.SrcRect != nil {
		r.X, r.Y, r.W, r.H = r.SrcRect[0], r.SrcRect[1], r.SrcRect[2], r.SrcRect[3]
	}
	return box(image.Pt(int(r.X), int(r.Y)), image.Pt(int(r.W), int(r.H)))
}
