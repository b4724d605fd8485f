package render

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"
)

// Color is an sRGB colour with straight alpha, made by [Hex], [RGB] or [RGBA].
//
// The zero Color is not transparent but unset: whatever holds it uses its own
// default, so leaving a colour out never hides anything.
type Color struct {
	value color.NRGBA
	set   bool
}

// Hex returns the opaque colour 0xrrggbb.
func Hex(rgb uint32) Color { return RGB(uint8(rgb>>16), uint8(rgb>>8), uint8(rgb)) }

// RGB returns an opaque colour.
func RGB(r, g, b uint8) Color { return RGBA(r, g, b, 0xff) }

// RGBA returns a colour whose alpha runs from 0, invisible, to 255, opaque.
func RGBA(r, g, b, a uint8) Color { return Color{color.NRGBA{R: r, G: g, B: b, A: a}, true} }

// WithAlpha returns c with another alpha. The zero Color counts as white.
func (c Color) WithAlpha(alpha uint8) Color {
	v := c.NRGBA()
	return RGBA(v.R, v.G, v.B, alpha)
}

// Or returns c, or fallback if c is the zero Color.
func (c Color) Or(fallback Color) Color {
	if c.set {
		return c
	}
	return fallback
}

// NRGBA returns c's channels, which are those of white for the zero Color.
func (c Color) NRGBA() color.NRGBA {
	if c.set {
		return c.value
	}
	return color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
}

// String returns "#rrggbb", or "#rrggbbaa" unless c is opaque, or "" for the zero Color.
func (c Color) String() string {
	if !c.set {
		return ""
	}
	channels := []byte{c.value.R, c.value.G, c.value.B, c.value.A}
	if c.value.A == 0xff {
		channels = channels[:3]
	}
	return "#" + hex.EncodeToString(channels)
}

// MarshalText returns what String does.
func (c Color) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what String writes, in either case.
func (c *Color) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*c = Color{}
		return nil
	}
	digits, marked := strings.CutPrefix(string(text), "#")
	channels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(channels) < 3 || len(channels) > 4 {
		return fmt.Errorf(`%q is not a colour; write "#rrggbb" or "#rrggbbaa"`, text)
	}
	channels = append(channels, 0xff)
	*c = RGBA(channels[0], channels[1], channels[2], channels[3])
	return nil
}
