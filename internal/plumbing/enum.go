package plumbing

import (
	"fmt"
	"slices"
)

// EnumName returns the name of a value, or spells out one that has none.
func EnumName(value uint8, typeName string, names []string) string {
	if int(value) >= len(names) {
		return fmt.Sprintf("%s(%d)", typeName, value)
	}
	return names[value]
}

// ParseEnum sets a value by its name. The noun is for the error.
func ParseEnum[T ~uint8](value *T, text []byte, noun string, names []string) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not %s; write one of %q", text, noun, names)
	}
	*value = T(i)
	return nil
}
