package driver

import "image"

// Batch is a set of changes to what a backend retains. Releases are applied
// first, so one batch can release an id and use it again. The zero Batch
// changes nothing.
type Batch struct {
	// Instances is the sender's whole table, of which the backend copies the
	// DirtyInstances. The backend's table grows to this length, keeps its rows
	// when it does, and shrinks only if told to. A row is sent before it is first
	// drawn; one that is no longer needed is simply left out of the draw lists.
	Instances      []Instance
	DirtyInstances []Range

	// Points and DirtyPoints do the same for the table of shape-space points.
	// Any number of instances can share the same points.
	Points      []Point
	DirtyPoints []Range

	// Shrink cuts both of the backend's tables to the lengths of Instances and Points, so
	// that it can free the rest. It needs [CapShrink].
	Shrink bool

	// DestroyTextures and DestroyEffects are freed. Unknown ids are ignored.
	DestroyTextures []TextureID
	DestroyEffects  []EffectID

	// CreateTextures are created, each in place of any that has its id.
	CreateTextures []Texture
	// Patches are written after textures are created.
	Patches []Patch
	// CreateEffects are compiled, each in place of any that has its id. One that fails
	// leaves the earlier one in place.
	CreateEffects []Effect
}

// Range is Count rows of a table from First on. A batch's ranges may come in any
// order; fewer and longer ones upload faster.
type Range struct{ First, Count uint32 }

// TextureID names a texture. The sender chooses it, from 1 up.
type TextureID uint32

// Screen is the picture that the user sees. It can be drawn to and read back,
// but it is no texture: as a [Draw.Texture] it means none.
const Screen TextureID = 0

// Texture creates an image that instances can show. With [CapTargets], passes
// can draw into any texture too; it keeps its pixels from frame to frame.
type Texture struct {
	ID TextureID
	// Width and Height are 1 or more.
	Width, Height int
	// Pixels is an image of that size, or nil for a transparent texture.
	Pixels *image.RGBA
	// Mipmaps gives it smaller levels, which follow its patches and the passes into it. Each is
	// half the size of the one before, rounded down, and a texel is the mean of the four under it.
	//
	// An instance without [Nearest] then shows level log2(n), blended from the two around it,
	// where n is the texels in a pixel along whichever side of its region has more. It reads only
	// texels that are made of the region alone, and stops at the last level that has one.
	// A backend without [CapMipmaps] ignores it.
	Mipmaps bool
}

// Patch overwrites part of a texture, such as a new glyph of an atlas.
type Patch struct {
	ID TextureID
	// At is where the top left of Pixels goes. All of Pixels must fit.
	At image.Point
	// Pixels may be a sub-image.
	Pixels *image.RGBA
}

// EffectID names an effect. The sender chooses it, from 1 up.
type EffectID uint32

// Effect is a post effect in GLSL 3.30, or in a browser GLSL ES 3.00, without a #version line. It defines
//
//	vec4 effect(vec2 uv)
//
// which returns the premultiplied colour at uv, from (0, 0) at the bottom left of
// the viewport to (1, 1). It may have #extension lines and declare uniforms, which
// [Param] sets, and it may use these without declaring them:
//
//	vec4 source(vec2 uv) // the source texture, filtered and clamped to its edge
//	vec2 resolution      // the viewport's size in pixels
type Effect struct {
	ID     EffectID
	Source string
}
