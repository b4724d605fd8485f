package tmx

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Limits on one file. What is past them is refused before it takes much memory or time.
const (
	MaxDepth      = 100       // of XML elements within each other, and of layers and properties in either form
	MaxElements   = 2_000_000 // XML elements or JSON objects, apart from tile data
	MaxMapCells   = 1 << 28   // in all tile layers, empty or not
	MaxLayerCells = 1 << 26   // in one
	MaxCell       = 1 << 19   // a cell's distance from the origin
)

// An Error is a mistake at a known place in a file.
type Error struct {
	Line, Column int // from 1
	Err          error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

func errorAt(file []byte, offset int, err error) error {
	before := file[:min(offset, len(file))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &Error{Line: 1 + bytes.Count(before, []byte("\n")), Column: max(1, utf8.RuneCount(line)), Err: err}
}

// A File is what a whole file holds.
type File interface {
	Map | Tileset | Template | World
}

// Parse reads UTF-8 text in either form. The result may point into it.
func Parse[T File](file []byte) (*T, error) {
	into := new(T)
	var kind string
	switch any(into).(type) {
	case *Map:
		kind = "map"
	case *Tileset:
		kind = "tileset"
	case *Template:
		kind = "template"
	case *World:
		kind = "world"
	}
	switch text := bytes.TrimSpace(file); {
	case len(text) == 0:
		return nil, errors.New("the file is empty")
	case text[0] == '<':
		return into, parseXML(file, kind, into)
	case text[0] == '{':
		return into, parseJSON(file, kind, into)
	}
	return nil, fmt.Errorf("not a Tiled %s: the file is neither XML nor JSON", kind)
}

func wrongKind(got, want string) error {
	return fmt.Errorf("not a Tiled %s: the file holds a %q", want, got)
}

var (
	errTooMany = fmt.Errorf("the file has over %d elements; split the map, and join the parts in a world", MaxElements)
	errTooDeep = fmt.Errorf("it is nested over %d deep", MaxDepth)
)
