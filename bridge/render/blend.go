package render

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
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
func (b Blend) String() string {
	if b > BlendMultiply {
		return fmt.Sprintf("Blend(%d)", uint8(b))
	}
	return blendNames()[b]
}

// MarshalText returns what String does.
func (b Blend) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads the name of a blend mode.
func (b *Blend) UnmarshalText(text []byte) error {
	i := slices.Index(blendNames(), string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a blend mode; write one of %q", text, blendNames())
	}
	*b = Blend(i)
	return nil
}
