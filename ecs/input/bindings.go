package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tandem2d/tandem/internal/atomicfile"
)

// Bindings names a game's actions, and gives the keys that do each. A world has one as a
// resource, which its scripts and systems read as [Actions].
// To rebind an action, change its keys.
type Bindings map[string][]Key

// SaveFile writes the bindings as JSON with a line for each action. It replaces the file atomically.
func (b Bindings) SaveFile(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		text, separator := []byte("{"), ""
		for _, action := range b.actions() {
			name, _ := json.Marshal(action) // strings and keys always marshal
			keys, _ := json.Marshal(append([]Key{}, b[action]...))
			text = fmt.Appendf(text, "%s\n  %s: %s", separator, name, bytes.ReplaceAll(keys, []byte(","), []byte(", ")))
			separator = ","
		}
		_, err := w.Write(append(text, "\n}\n"...))
		return err
	})
}

// LoadFile reads a file as [Bindings.UnmarshalJSON] does. The error for one that
// does not exist yet is an [io/fs.ErrNotExist].
func (b *Bindings) LoadFile(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), text); err == nil {
		err = json.Unmarshal(text, b)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %w", path, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// UnmarshalJSON reads a player's choices over the game's defaults: an action that the text
// leaves out keeps its keys, and one that the game lacks is an error. Empty bindings take
// any action. An error changes nothing, and a map that b shares with others is left alone.
func (b *Bindings) UnmarshalJSON(text []byte) error {
	var lists map[string]json.RawMessage
	if json.Unmarshal(text, &lists) != nil {
		return errors.New(`bindings must be an object such as {"jump": ["Space", "PadSouth"]}`)
	}
	merged := Bindings{}
	maps.Copy(merged, *b)
	for _, action := range slices.Sorted(maps.Keys(lists)) {
		if _, known := (*b)[action]; !known && len(*b) > 0 {
			return b.unknown(action)
		}
		keys, err := parseKeys(lists[action])
		if err != nil {
			return fmt.Errorf("action %q: %w", action, err)
		}
		merged[action] = keys
	}
	*b = merged
	return nil
}

// parseKeys goes by way of strings, because for a []Key, package json would take "Left" as base64.
func parseKeys(list []byte) ([]Key, error) {
	var names []string
	if json.Unmarshal(list, &names) != nil {
		return nil, errors.New(`its keys must be a list of names such as ["Space", "PadSouth"]`)
	}
	keys := make([]Key, len(names))
	for i, name := range names {
		if err := keys[i].UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func (b Bindings) actions() []string { return slices.Sorted(maps.Keys(b)) }

func (b Bindings) unknown(action string) error {
	return fmt.Errorf("unknown action %q (the game has %q)", action, b.actions())
}
