package tiled

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
)

// property is a custom property, and the file that its paths are relative to.
type property struct {
	tmx.Property
	file string
}

func owned(file string, all tmx.Properties) []property {
	list := make([]property, len(all))
	for i, p := range all {
		list[i] = property{p, file}
	}
	return list
}

// overridden returns the inherited properties that have no namesake among own, and then own.
func overridden(inherited, own []property) []property {
	if len(inherited) == 0 {
		return own
	}
	names := map[string]bool{}
	for _, p := range own {
		names[p.Name] = true
	}
	return append(slices.DeleteFunc(slices.Clone(inherited), func(p property) bool { return names[p.Name] }), own...)
}

func (p property) isCollider() bool {
	return strings.HasPrefix(p.Name, "Collider.") || p.Name == "Collider" && p.Type == "class"
}

func (p property) isYSort() bool {
	return p.Name == draft.YSort || strings.HasPrefix(p.Name, draft.YSort+".")
}

// properties returns those of the map, one of its layers or one of its objects.
func (m *tileMap) properties(all []property) ([]draft.Property, error) { return converter{m}.all(all) }

// encoded returns those of a tileset or a tile.
func encoded(all []property) (result tiles.Properties, _ error) {
	values, err := converter{}.all(all)
	if len(values) > 0 {
		result = tiles.Properties{}
	}
	for i := 0; i < len(values) && err == nil; i++ {
		result[values[i].Name], err = json.Marshal(values[i].Value)
	}
	return result, err
}

// converter turns the text of properties into values. Without a map there
// are no objects to refer to, and a file is the name by which it is opened.
type converter struct{ in *tileMap }

func (c converter) all(properties []property) (list []draft.Property, _ error) {
	for _, p := range properties {
		value, err := c.value(p)
		if err != nil {
			return nil, fmt.Errorf("property %q: %w", p.Name, err)
		}
		list = append(list, draft.Property{Name: p.Name, Value: value})
	}
	return list, nil
}

func (c converter) value(p property) (any, error) {
	text := strings.TrimSpace(p.Value)
	switch p.Type {
	case "class", "list":
		return c.parts(p)
	case "int", "float":
		if whole, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 64); err == nil {
			return whole, nil
		}
		if number, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
			return number, nil
		}
	case "bool":
		if set, err := strconv.ParseBool(cmp.Or(text, "false")); err == nil {
			return set, nil
		}
	case "color":
		if color, ok := parseColor(text); ok {
			return color, nil
		} else if text == "" {
			return nil, nil
		}
	case "object":
		if id, err := strconv.Atoi(cmp.Or(text, "0")); err == nil {
			return c.reference(id), nil
		}
	case "file":
		return c.path(p), nil
	default:
		return p.Value, nil
	}
	return nil, fmt.Errorf("%.40q is no %s", p.Value, p.Type)
}

func (c converter) parts(p property) (any, error) {
	parts, err := c.all(owned(p.file, p.Parts))
	items, members := make([]any, len(parts)), map[string]any{}
	for i, part := range parts {
		items[i], members[part.Name] = part.Value, part.Value
	}
	if p.Type == "list" {
		return items, err
	}
	return members, err
}

func (c converter) reference(id int) any {
	if id == 0 || c.in == nil {
		return nil
	}
	return draft.Ref(c.in.idOf(id))
}

func (c converter) path(p property) any {
	if p.Value == "" {
		return ""
	}
	name := draft.Resolve(p.file, p.Value)
	if c.in == nil {
		return name
	}
	if relative, err := filepath.Rel(path.Dir(c.in.file), name); err == nil {
		name = filepath.ToSlash(relative)
	}
	return draft.Path(name)
}
