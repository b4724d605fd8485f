package tmx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Custom holds the custom properties of anything that can have them.
type Custom struct {
	Properties Properties `xml:"properties>property"`
	// PropertyTypes is where JSON kept their types before Tiled 1.2.
	PropertyTypes map[string]string `xml:"-"`
}

// All returns the properties, each with its type.
func (c Custom) All() Properties {
	for i, p := range c.Properties {
		c.Properties[i].Type = cmp.Or(c.PropertyTypes[p.Name], p.Type)
	}
	return c.Properties
}

// Properties are in the order of the file.
type Properties []Property

// A Property is a custom property, a member of a class, or an item of a list.
type Property struct {
	Name  string
	Type  string     // "string", "int", "float", "bool", "color", "file", "object", "class" or "list"
	Value string     // of any type but the last two
	Parts Properties // the members of a class, or the items of a list
}

// UnmarshalXML reads a <property> or an <item>.
func (p *Property) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var body struct {
		Text    string     `xml:",chardata"` // a string of several lines
		Members Properties `xml:"properties>property"`
		Items   Properties `xml:"item"`
	}
	err := d.DecodeElement(&body, &start)
	*p = Property{
		Name:  attribute(start, "name"),
		Type:  cmp.Or(attribute(start, "type"), "string"),
		Value: attribute(start, "value"),
		Parts: append(body.Members, body.Items...),
	}
	if p.Value == "" && strings.TrimSpace(body.Text) != "" {
		p.Value = body.Text
	}
	return err
}

// UnmarshalJSON reads a list of names, types and values, or the object that Tiled wrote before 1.2.
func (all *Properties) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	var value any
	if err := d.Decode(&value); err != nil {
		return err
	}
	p, err := fromJSON(value, 0)
	if err == nil && value != nil && p.Type != "class" && p.Type != "list" {
		err = errors.New(`"properties" must be a list`)
	}
	*all = p.Parts
	return err
}

// fromJSON takes the type from the value: JSON names no types within a class.
func fromJSON(value any, depth int) (Property, error) {
	if depth > MaxDepth {
		return Property{}, errTooDeep
	}
	switch value := value.(type) {
	case bool:
		return Property{Type: "bool", Value: strconv.FormatBool(value)}, nil
	case json.Number:
		return Property{Type: "float", Value: value.String()}, nil
	case string:
		return Property{Type: "string", Value: value}, nil
	case map[string]any:
		class := Property{Type: "class"}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			member, err := fromJSON(value[name], depth+1)
			if err != nil {
				return class, err
			}
			if member.Name = name; isColor(member.Value) {
				member.Type = "color"
			}
			class.Parts = append(class.Parts, member)
		}
		return class, nil
	case []any:
		list := Property{Type: "list"}
		for _, entry := range value {
			item, err := entryFromJSON(entry, depth+1)
			if err != nil {
				return list, err
			}
			list.Parts = append(list.Parts, item)
		}
		return list, nil
	}
	return Property{Type: "string"}, nil
}

// entryFromJSON reads an entry of a list: a value with its type and perhaps a name, or else a bare value.
func entryFromJSON(entry any, depth int) (Property, error) {
	keys, _ := entry.(map[string]any)
	value, wrapped := keys["value"]
	if !wrapped {
		return fromJSON(entry, depth)
	}
	p, err := fromJSON(value, depth)
	p.Name, _ = keys["name"].(string)
	if named, ok := keys["type"].(string); ok && p.Parts == nil {
		p.Type = named
	}
	return p, err
}

// isColor reports whether a string is spelled as Tiled spells a colour: "#aarrggbb".
func isColor(s string) bool {
	return len(s) == 9 && s[0] == '#' && strings.Trim(s[1:], "0123456789abcdef") == ""
}
