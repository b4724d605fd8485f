// Package visibility finds which objects each of many viewers sees. Bounds and
// viewers go in; one bit per viewer per object comes out.
//
//   - Add, move, remove or look up objects: [Index.Set], [Index.Remove], [Index.Get].
//   - Describe a camera, light or mirror: [Viewer], with a [Box], [Circle] or [Region].
//   - Cull for all viewers in one traversal: [Index.Cull].
//   - Walk what anyone sees: [Result.Objects], [Result.BitsAt].
//   - Walk what one viewer sees: [Result.Views], [Result.View].
//   - Ask who sees an object: [Result.BitsOf].
//   - Learn what entered or left a view: [Viewer.Track], [Result.Changes].
//   - Find the objects in a region: [Index.Query].
//   - Draw a viewer's outline: [Volume.Shape].
//
// # Cost
//
// A cull costs what changed since the last one and what is near the viewers.
// While more than about 1% of the objects change between culls, scanning them
// all is cheaper than keeping them sorted in space, so the index does that, and
// once they settle it catches up by about 2% of them a cull. Both ways find the
// same objects. The first cull after filling an empty index sorts everything.
//
// An object takes about 57 bytes, and 4 more once [Result.BitsOf] is used. Steady
// use allocates nothing, growing copies no table, and memory that goes unused for
// some hundreds of culls is given back. On amd64 the inner loops use AVX2 if the processor has
// it; the purego build tag turns that off.
//
// # Precision and bad numbers
//
// Bounds are rounded outwards to float32, so an object may be seen from as far
// as one float32 step away (6 cm at 1,000 km from the origin) and is never
// missed. Edges count as overlap. Bounds and volumes may be infinitely large. One
// that holds a NaN or is inside out overlaps nothing.
package visibility
