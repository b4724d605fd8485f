package render

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/tandem2d/tandem/bridge/render/internal/typeset"
	"github.com/tandem2d/tandem/ecs"
)

// maxMissedFonts bounds the unknown names that are remembered, and so reported.
const maxMissedFonts = 64

// Font names a font: a built-in one, or one given to [AddFont]. That of a [Text] may
// also be the path of a .ttf, .otf, .ttc or .otc file, which is found as [Textures] finds
// a PNG and read once. Text in an unknown font is drawn in the regular one, and the name
// is reported once.
type Font string

// The built-in fonts, which cover Latin, Greek and Cyrillic letters.
const (
	// FontRegular is Go Regular. The zero Font means it too.
	FontRegular Font = "regular"
	// FontMono is Go Mono, whose characters are all of one width.
	FontMono Font = "mono"
)

// AddFont gives a world a TrueType or OpenType font, or the first of a collection, in
// place of any of that name, even a built-in one. It keeps data, which must not change. A character that the
// font lacks is taken from Go Regular, or else drawn as a box.
func AddFont(scope ecs.Scope, name Font, data []byte) error {
	f := ecs.WriteResource[fonts](scope)
	if err := f.add(name, data); err != nil {
		return fmt.Errorf("font %q is not a usable TrueType or OpenType font: %w", name, err)
	}
	if f.onAdd != nil {
		f.onAdd()
	}
	return nil
}

func (f *fonts) add(name Font, data []byte) error {
	f.start()
	face, err := typeset.Parse(data, f.fallback)
	if err == nil {
		f.faces[name.orRegular()] = face
	}
	return err
}

func (f Font) orRegular() Font {
	if f == "" {
		return FontRegular
	}
	return f
}

// fonts is the resource that holds a world's fonts. A world without text never parses one.
type fonts struct {
	ecs.Wiring
	faces    map[Font]*typeset.Face
	fallback *typeset.Face
	unknown  []Font
	onAdd    func()         // has the Text components measured again; nil without a bridge
	layout   typeset.Layout // of the last call of layOut
}

func (f *fonts) start() {
	if f.faces != nil {
		return
	}
	builtIn := func(data []byte) *typeset.Face {
		face, err := typeset.Parse(data, nil)
		if err != nil {
			panic(fmt.Sprintf("render: a built-in font is corrupt: %v", err))
		}
		return face
	}
	f.fallback = builtIn(goregular.TTF)
	f.faces = map[Font]*typeset.Face{FontRegular: f.fallback, FontMono: builtIn(gomono.TTF)}
}

// layOut sets f.layout, in ems. The style is valid, and its Size is filled in.
func (f *fonts) layOut(text []byte, style *TextStyle) {
	f.start()
	face := f.faces[style.Font.orRegular()]
	if face == nil {
		face = f.faces[FontRegular]
	}
	f.layout.Set(face, text, style.options())
}

// missed completes "it must ..." the first time that it is given an unknown name, and otherwise returns "".
func (f *fonts) missed(name Font) string {
	f.start()
	if f.faces[name.orRegular()] != nil || len(f.unknown) == maxMissedFonts || slices.Contains(f.unknown, name) {
		return ""
	}
	f.unknown = append(f.unknown, name)
	return fmt.Sprintf("be one of %q, be given to AddFont, or in a Text component be the path of a .ttf, .otf, .ttc or .otc file", slices.Sorted(maps.Keys(f.faces)))
}
