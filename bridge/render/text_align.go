package render

import "github.com/tandem2d/tandem/internal/plumbing"

// Align says which part of each line of a text lies at its position.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

// Anchor says which height of a text lies at its position.
type Anchor uint8

// The anchors.
const (
	AnchorTop Anchor = iota
	AnchorMiddle
	AnchorBottom
	// AnchorBaseline is the line on which the first letters stand.
	AnchorBaseline
)

func alignNames() []string  { return []string{"left", "center", "right"} }
func anchorNames() []string { return []string{"top", "middle", "bottom", "baseline"} }

// String returns "left", "center" or "right".
func (a Align) String() string { return plumbing.EnumName(uint8(a), "Align", alignNames()) }

// MarshalText returns what String does.
func (a Align) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the name of an alignment.
func (a *Align) UnmarshalText(text []byte) error {
	return plumbing.ParseEnum(a, text, "an alignment", alignNames())
}

// String returns "top", "middle", "bottom" or "baseline".
func (a Anchor) String() string { return plumbing.EnumName(uint8(a), "Anchor", anchorNames()) }

// MarshalText returns what String does.
func (a Anchor) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the name of an anchor.
func (a *Anchor) UnmarshalText(text []byte) error {
	return plumbing.ParseEnum(a, text, "an anchor", anchorNames())
}
