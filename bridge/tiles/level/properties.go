package level

import (
	"fmt"
	"maps"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
)

// Properties is the component that holds those custom properties of an object, a layer
// or a level that set no component's field. Scene files call it "CustomProperties".
type Properties map[string]script.Encoded

// Register lets scene files hold [Properties]. Call it, beside tiles.Register, on the registry that a project is opened with.
func Register(r *scene.Registry) { scene.Register[Properties](r, "CustomProperties", "Tiles") }

// Property returns one of an entity's [Properties] as a T, which may be any type that
// the value would fit in a scene file: a reference is an [ecs.Entity], for example.
// It decodes the value at each call, so keep the result. A name that the entity lacks
// gives [tiles.ErrNoProperty].
func Property[T any](w *ecs.World, e ecs.Entity, name string) (T, error) {
	var value T
	err := tiles.ErrNoProperty
	if all, _ := ecs.Read[Properties](w).Get(e); all[name] != nil {
		err = all[name].Decode(&value)
	}
	if err != nil {
		return *new(T), fmt.Errorf("%s: property %q: %w", w.Describe(e), name, err)
	}
	return value, nil
}

// MarshalScene implements [scene.Marshaler].
func (p Properties) MarshalScene() (any, error) { return map[string]script.Encoded(p), nil }

// UnmarshalScene implements [scene.Unmarshaler]. It adds to a prefab's properties, name by name.
func (p *Properties) UnmarshalScene(decode func(into any) error) error {
	var given map[string]script.Encoded
	if err := decode(&given); err != nil {
		return err
	}
	merged := make(Properties, len(*p)+len(given))
	maps.Copy(merged, *p)
	maps.Copy(merged, given)
	*p = merged
	return nil
}
