package tmx

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

func parseJSON(file []byte, kind string, into any) error {
	if bytes.Count(file, []byte("{")) > MaxElements {
		return errTooMany
	}
	// Old files do not say what they are.
	var head struct{ Type string }
	var err error
	switch into := into.(type) {
	case *Map:
		err = json.Unmarshal(file, &struct {
			*Map
			Type *string
		}{into, &head.Type})
	default: // the others are small enough to read twice
		if err = json.Unmarshal(file, &head); err == nil {
			err = json.Unmarshal(file, into)
		}
	}
	if head.Type != "" && head.Type != kind {
		return wrongKind(head.Type, kind)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errorAt(file, int(syntax.Offset), fmt.Errorf("bad JSON: %w", err))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errorAt(file, int(mismatch.Offset), wrongType(mismatch))
	}
	return err
}

// unmarshalPart is json.Unmarshal within an UnmarshalJSON, where an error's offset is not the file's.
func unmarshalPart(what string, data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %w", what, wrongType(mismatch))
	}
	return err
}

func wrongType(e *json.UnmarshalTypeError) error {
	want := "a whole number"
	switch e.Type.Kind() {
	case reflect.Float64:
		want = "a number"
	case reflect.String:
		want = "a string"
	case reflect.Slice:
		want = "a list"
	case reflect.Struct, reflect.Map:
		want = "an object"
	default:
	}
	key := strings.ToLower(e.Field[strings.LastIndexByte(e.Field, '.')+1:])
	return fmt.Errorf("%q is the %s; it must be %s", key, e.Value, want)
}

// UnmarshalJSON reads true, false, 0 or 1.
func (f *Flag) UnmarshalJSON(data []byte) error {
	set, err := strconv.ParseBool(strings.Trim(string(data), `"`))
	if err != nil && string(data) != "null" {
		return fmt.Errorf("%.40s must be true or false", data)
	}
	*f = Flag(set)
	return nil
}

// UnmarshalJSON reads a list, or the object keyed by id that Tiled wrote before 1.2.
func (t *Tiles) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return unmarshalPart("tiles", data, (*[]Tile)(t))
	}
	var byID map[int]Tile
	err := unmarshalPart("tiles", data, &byID)
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		tile := byID[id]
		tile.ID = id
		*t = append(*t, tile)
	}
	return err
}

// UnmarshalJSON keeps the text of a list of numbers, which is CSV, or of a string of base64.
func (data *Data) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case '[':
		data.text = bytes.Clone(bytes.TrimSpace(text[1 : len(text)-1]))
	case '"':
		var encoded string
		if err := json.Unmarshal(text, &encoded); err != nil {
			return err
		}
		data.text, data.encoding = []byte(encoded), "base64"
	case 'n':
	default:
		return errors.New(`"data" must be a list of tiles, or a string of base64`)
	}
	return nil
}
