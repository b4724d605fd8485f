// Package ldtk opens the projects of the LDtk level editor, as a [level.Project]; see [OpenFile] and [Open].
//
// Each layer of tiles becomes a [tiles.Layer], with children for the tiles that are stacked on
// it. An IntGrid layer becomes one whose tiles' ids are its values, and [Config.Collision]
// says which of them collide. An entity is named and classed by its identifier.
//
// LDtk turns a dot in a field's name into an underscore, so the field "Body_mass" sets
// the mass of a Body. Package level says more of fields and prefabs.
package ldtk
