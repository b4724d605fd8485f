package main

import (
	"errors"
	"slices"
	"testing"
)

func TestCycleMovesOnPastARefusal(t *testing.T) {
	var table []backend[string]
	for _, name := range []string{"first", "unfit", "last"} {
		table = append(table, backend[string]{name: name, open: func() (string, error) { return name, nil }})
	}
	c, inUse := cycle[string]{table, "first"}, table[0]
	var got []string
	for range 4 {
		_, err := c.next(&inUse, func(name string) error { return map[string]error{"unfit": errors.ErrUnsupported}[name] })
		if got = append(got, inUse.name); err != nil {
			got = append(got, "refused")
		}
	}
	if want := []string{"first", "refused", "last", "first", "first", "refused"}; !slices.Equal(got, want) {
		t.Errorf("four presses gave %v, want %v", got, want)
	}
}
