package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Blend says how a colour joins what lies beneath it.
type Blend uint8

// The blend modes.
const (
	// BlendAlpha covers what is beneath, as far as the colour is opaque.
	BlendAlpha = Blend(driver.BlendAlpha)
	// BlendAdd brightens it, as fire and glow do.
	BlendAdd = Blend(driver.BlendAdd)
	// BlendMultiply darkens it, as tinted glass does.
	BlendMultiply = Blend(driver.BlendMultiply)
)

func blendNames() []string { return []string{"alpha", "add", "multiply"} }

// String returns "alpha", "add" or "multiply".
func (b Blend) String() string { return plumbing.EnumName(uint8(b), "Blend", blendNames()) }

// MarshalText returns what String does.
func (b Blend) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads the name of a blend mode.
func (b *Blend) UnmarshalText(text []byte) error {
	return plumbing.ParseEnum(b, text, "a blend mode", blendNames())
}
