package physics

import "fmt"

type enum interface {
	~uint8
	fmt.Stringer
}

// parseEnum sets *value to the one whose String is text, be it a valid one or not.
func parseEnum[T enum](value *T, text []byte, noun, choices string) error {
	for n := range 256 {
		if T(n).String() == string(text) {
			*value = T(n)
			return nil
		}
	}
	return fmt.Errorf("unknown %s %q; it must be %s", noun, text, choices)
}
