package ldtk

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// fields returns the fields of an entity in a layer, or of the level.
func (r *levelReader) fields(list []fieldJSON, in *layer) ([]draft.Property, error) {
	properties := make([]draft.Property, len(list))
	for i, field := range list {
		value, err := r.value(field.Type, field.Value, in)
		if err != nil {
			return nil, fmt.Errorf("field %q does not hold a value of its type, %s", field.Identifier, field.Type)
		}
		properties[i] = draft.Property{Name: field.Identifier, Value: value}
	}
	return properties, nil
}

// value converts a field's value to that of a [draft.Property].
func (r *levelReader) value(kind string, text json.RawMessage, in *layer) (any, error) {
	if len(text) == 0 || string(text) == "null" {
		return nil, nil
	}
	if element, isArray := strings.CutPrefix(kind, "Array<"); isArray && !strings.HasPrefix(element, "Array<") {
		return r.array(strings.TrimSuffix(element, ">"), text, in)
	}
	switch {
	case kind == "Point":
		return convert(text, func(cell struct{ CX, CY int32 }) any {
			middle := draft.Vec(image.Pt(int(cell.CX), int(cell.CY))).Add(geom.V(0.5, 0.5)).Mul(float64(in.Grid))
			point := r.scale.point(r.corner.Add(draft.Vec(in.offset)).Add(middle))
			return [2]float64{point.X, point.Y}
		})
	case kind == "EntityRef":
		return convert(text, func(ref struct{ EntityIID string }) any { return draft.Ref(ref.EntityIID) })
	case kind == "FilePath":
		return convert(text, func(name string) any { return draft.Path(name) })
	case kind == "Tile":
		return convert(text, r.tileValue)
	case text[0] == '"':
		return convert(text, func(s string) any { return s })
	}
	return text, nil // a number or a bool, or a type of a later editor
}

func (r *levelReader) array(kind string, text json.RawMessage, in *layer) (any, error) {
	var elements []json.RawMessage
	err := json.Unmarshal(text, &elements)
	values := make([]any, len(elements))
	for i := 0; i < len(elements) && err == nil; i++ {
		values[i], err = r.value(kind, elements[i], in)
	}
	return values, err
}

// tileValue has the keys of a render.Sprite.
func (r *levelReader) tileValue(tile rectJSON) any {
	var texture draft.Path
	if def := r.tilesets[tile.TilesetUID]; def != nil {
		texture = draft.Path(def.RelPath)
	}
	part := tile.rect()
	return map[string]any{"texture": texture, "region": [4]int{part.Min.X, part.Min.Y, part.Dx(), part.Dy()}}
}

func convert[T any](text json.RawMessage, to func(T) any) (any, error) {
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, err
	}
	return to(value), nil
}
