package tiles

import (
	"fmt"
	"slices"
)

// nameOf returns the name of an enum's value.
func nameOf[T ~uint8](value T, names []string) string {
	if int(value) >= len(names) {
		return fmt.Sprintf("%T(%d)", value, uint8(value))
	}
	return names[value]
}

// parseName is the reverse of nameOf.
func parseName[T ~uint8](value *T, text []byte, names []string, what string) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not %s; write one of %q", text, what, names)
	}
	*value = T(i)
	return nil
}
