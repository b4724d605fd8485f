// Package driver is the contract between the render bridge and a render
// backend. It knows nothing of entities: a backend is given plain tables and
// lists, and only translates them.
//
// A [Backend] retains one table of [Instance] rows, one table of polygon
// points, and textures. [Backend.Upload] changes what it retains, and
// [Backend.Submit] draws a [Frame]: passes in order, each with a view and with
// lists of indices into the table. A still world under a moving camera, or one
// drawn between two simulation steps, therefore uploads nothing.
//
// # Spaces
//
// A point goes from shape space through [Instance.Local] and the interpolated
// pose to the world, in metres, and through [Pass.View] to pixels. Pixels count
// from the bottom left of the viewport, +y up, with their centres at halves.
// Only what addresses an image ([Region], [Patch.At], [Backend.ReadPixels])
// counts from the top left, as package image does.
//
// Colours in records have straight alpha; images and targets are premultiplied.
// Blending works on the stored 8-bit values, without gamma conversion.
//
// # Who checks what
//
// The bridge validates, allots rows and ids, culls, sorts, and splits draw lists
// where the texture or the blend changes. It stays within the backend's [Limits]
// and uses only its declared [Capability] bits. A backend still refuses what is
// malformed, which a [Ledger] does for it, and [Tables] keeps the rows for one
// that draws from memory. Package raster places shapes and lights in pixels, and package
// rendertest checks a backend against this contract.
//
// # Growth
//
// [Backend] will gain no methods. Records may gain fields, and so change their size.
// A new field either is one that a backend may ignore, or is zero unless the backend declares
// the new capability that goes with it.
//
// # Composing lights
//
// For a camera that sees lights, after the pass that draws its scene:
//
//  1. A pass into a target of the viewport's size, with the camera's view,
//     cleared to the opaque ambient colour, with [Pass.Lights] set. Each light's
//     Casters are what a viewer of the light's radius sees.
//  2. A pass into the camera's viewport with the identity view and one
//     transient, white, [Textured] box from (0, 0) to the viewport's size, drawn
//     with that target and [BlendMultiply]. Drawing the box again with
//     [BlendAdd] and an alpha near 0.15 adds a haze that shows the light in empty air.
//
// # Composing water
//
//  1. A pass into a target of the viewport's size, whose view is the camera's
//     times the mirror about the water's surface, drawing what the mirrored viewer sees.
//  2. In the camera's pass, the water's shape with [Textured] and [Projected],
//     drawn with that target and a [Draw.Ripple]. Its colour tints the
//     reflection, and its alpha lets what lies beneath show through.
//
// # Composing post effects
//
// Draw the scene into a target, then give the next pass a [Pass.Effect] whose
// Source is that target.
package driver
