// Package draft describes levels in terms that belong to no editor. A loader fills it
// in, and package level turns it into entities.
//
// Lengths are in metres, with +y up.
package draft

import (
	"encoding/json"
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Format reads the project, world or map in the named file. It is called again for each reload.
type Format func(source *Source, name string) ([]Level, error)

// Level is what is known of a level before it is loaded.
type Level struct {
	Name       string // unique in its project
	Bounds     geom.Rect
	Pixels     image.Point
	Background render.Color
	World      string
	Depth      int

	// Read is called for each load, and must not return a tile layer twice: the world owns it.
	Read func() (Content, error)
}

// Content is what a level holds.
type Content struct {
	// File is named in errors.
	File string
	// Dir is what a [Path] is relative to, if that is not the folder of File.
	Dir string
	// Separator may stand for the dot in "Component.field", where the editor allows no dot.
	Separator string
	// Root stands for the level: it has its name and properties, and its layers as children.
	Root Entity
	// Objects have no parent, so that their positions are the world's.
	Objects []Entity
}

// Entity is a level, a layer or an object.
type Entity struct {
	Label string // what errors call it, such as `layer "Things", object 7 "door"`
	ID    string // what a [Ref] calls it; unique in the project, and may be empty
	Name  string // in place of the prefab's, unless it is empty
	Class string // names a prefab, if the world has one of that name, and becomes a tag
	Tags  []string

	// Transform gives the position. Its rotation and scale are combined with the prefab's.
	Transform transform.Transform
	// Components are those that the editor implies, such as a Sprite or a tile layer.
	// One of the same type in the prefab takes its place, and a render.Sprite that of all the picture.
	Components []any
	// Outline is what the entity collides by, if it is Solid or has a Body or Collider property.
	// One shape at the entity's origin goes on the entity, and any others on children.
	Outline []Shape
	Solid   bool
	// Foot is the y of its bottom edge, from its position. A [YSort] sorts it by that.
	Foot float64
	// Properties are applied in order, so of two with one name the later counts.
	Properties []Property

	Children []Entity
}

// Shape is a part of an outline.
type Shape struct {
	Shape      geom.Shape
	Transform  transform.Transform // in the entity's space
	Properties []Property          // of this part alone; the entity's Collider properties come after them
}

// Ellipse returns the shape of an ellipse of a full size around the origin: a circle if it is one, or else a polygon.
func Ellipse(size geom.Vec2) geom.Shape {
	if size.X == size.Y {
		return geom.Circle(size.X / 2)
	}
	var corners [16]geom.Vec2
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = geom.V(cos*size.X/2, sin*size.Y/2)
	}
	return geom.Polygon(corners[:]...)
}

// Property is a custom property, or a field.
type Property struct {
	Name string
	// Value is what encoding/json can write: nil, a bool, a number, a string, a render.Color,
	// a [Ref], a [Path], or a slice or map of these. A vector is a [2]float64.
	Value any
}

// Ref is the ID of an entity. One that no loaded level has stands for no entity.
type Ref string

// MarshalJSON writes r as a script's property is written in a scene file.
func (r Ref) MarshalJSON() ([]byte, error) { return json.Marshal(map[string]string{"$ref": string(r)}) }

// Path names a file; see [Content.Dir].
type Path string

// MarshalJSON writes p as a script's property is written in a scene file.
func (p Path) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"$path": string(p)})
}

// Filter returns the filter for a loader's option Smooth.
func Filter(smooth bool) render.Filter {
	if smooth {
		return render.FilterLinear
	}
	return render.FilterNearest
}
