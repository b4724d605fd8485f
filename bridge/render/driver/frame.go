package driver

import (
	"image/color"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Frame is all that is drawn for one picture. The screen starts opaque black.
type Frame struct {
	// Width and Height are the screen's size in pixels. If either is 0, passes to
	// the screen draw nothing, and it reads back as 0x0.
	Width, Height int
	// Alpha, from 0 to 1, places every instance between its two poses.
	Alpha float64
	// Instances and Points are the transient tables, which last for this frame:
	// text, particles, debug lines. See [Transient].
	Instances []Instance
	Points    []Point
	// Passes run in order.
	Passes []Pass
	// Audit asks for the checks that are too slow for play, such as asking a device for errors after every call.
	Audit bool
}

// Index names a row of the retained table or, with [Transient] set, of the
// frame's. One list can mix both.
type Index = uint32

// Transient marks an index into Frame.Instances: row i is Transient|i.
const Transient Index = 1 << 31

// Pass draws into one viewport of one target: first Clear, then Effect, then
// Lights, then Draws. It must not read the texture that it draws into.
type Pass struct {
	// Target is the Screen or a texture.
	Target TextureID
	// Viewport clips all that the pass does. An empty one draws nothing.
	Viewport Viewport
	// Clear replaces the viewport's pixels with Background. Nothing lies behind
	// the screen, so there a backend may leave the alpha opaque.
	Clear      bool
	Background color.NRGBA
	// View maps the world to pixels from the viewport's bottom left, +y up. It may
	// turn and mirror. Widths in metres are scaled by the root of its |Det|. If it
	// is flat or not finite, Lights and Draws draw nothing.
	View geom.Affine
	// Snap moves each upright box with [HardEdges] and [Nearest], whose size is whole pixels, to the nearest place on
	// their grid, so that it never covers a row or a column more. It leaves [Watertight] ones alone. A backend may ignore it.
	Snap bool
	// Effect, if its ID is not 0, replaces the viewport's pixels.
	Effect EffectCall
	Lights []Light
	Draws  []Draw
}

// Viewport is a rectangle of pixels from the bottom left of a target. It may
// reach beyond the target.
type Viewport struct{ X, Y, Width, Height int }

// Draw paints instances in the order listed, each over those before it.
type Draw struct {
	Indices []Index
	// Texture is what the Textured instances show. With 0 they are flat colour.
	Texture TextureID
	Blend   Blend
	Ripple  Ripple
}

// Blend says how a premultiplied colour s, scaled by the pixel's coverage, joins
// the target's colour d.
type Blend uint8

// The blend modes.
const (
	// BlendAlpha gives s + d*(1 - s.a) in all four channels.
	BlendAlpha Blend = iota
	// BlendAdd gives s + d, and keeps d's alpha.
	BlendAdd
	// BlendMultiply gives d*(s + 1 - s.a), and keeps d's alpha.
	BlendMultiply
)

// Ripple makes a draw's texture waver like a reflection on water whose surface is
// the top of each instance's bounds. The zero Ripple does nothing. The
// shape-space point p shows what would lie at p + shift:
//
//	depth = (Max.Y - p.y) / Wavelength
//	swell = sin(1.3*p.x/Wavelength + 1.7*depth + Phase)
//	shift = Amplitude * clamp(depth, 0, 1) * (sin(2π*depth + swell - 2*Phase), 0.3*swell)
type Ripple struct {
	// Amplitude and Wavelength are in shape space. 0.06 and 0.5 suit a pond in metres.
	Amplitude, Wavelength float32
	// Phase, in radians, grows with time. Keep it within one turn, for precision.
	Phase float32
}

// Light brightens a pass's pixels around a point. Neither a strong light nor many
// together clip to a flat patch: at r radii from it, where r is under 1 and no
// caster is in the way, the target's colour d keeps its alpha and becomes
//
//	x = Intensity * (1 - r²)² / (1 + 16r²)
//	d + (1 - d) * Color * (1 - 1/(1 + x)³)
//
// with Color's alpha multiplied in. Shadows scale the term that is added. Let reach(a) be how far, in radii, the
// ray gets that leaves the light at an angle a from the pixel's, and let a pixel be p radii wide:
//
//	blur = 2π/1024 * (1.5 + 10*Softness)
//	lit(a) = clamp((reach(a) + p/2 - r) / (p + r*blur), 0, 1)
//
// The scale is the mean of lit(a) from -blur to blur, weighted by blur - |a|.
type Light struct {
	// Position is in the world, already interpolated.
	Position geom.Vec2
	// Radius is in metres. A light without a positive one adds nothing.
	Radius float32
	Color  color.NRGBA
	// Intensity is 1 for an ordinary lamp; more widens the bright core.
	Intensity float32
	// Softness blurs the edges of shadows, from half a degree each way at 0 to 4° at 1, which is the most.
	Softness float32
	// Casters throw shadows from where they are drawn, in or out of the viewport.
	// Only their shape counts, not their colour, texture, stroke or corners. A
	// shadow starts where the ray leaves the caster, so the caster itself is lit,
	// and an area that holds the light casts none.
	Casters []Index
}

// EffectCall runs an [Effect] over a pass's viewport.
type EffectCall struct {
	ID EffectID
	// Source is the texture that the effect reads.
	Source TextureID
	// Params set the effect's uniforms; the others are zero. A name that the
	// effect does not use is ignored.
	Params []Param
}

// Param is the value of one uniform, which takes as many numbers as its type has. An
// integer drops the fraction, and a bool is true unless 0. Name may also be that of an
// array's element, a matrix's column or a struct's field, such as "lamps[2].color".
type Param struct {
	Name  string
	Value [4]float32
}
