package scene

import (
	"fmt"
	"reflect"
	"slices"
)

// encoder is the text of a file being saved, with what codecs need to know of it.
type encoder struct {
	codecs    *codecCache
	assets    assetNamer
	ids       *idChooser
	out       []byte
	depth     int             // of brackets
	complete  bool            // whether to write fields that have their default values too
	component reflect.Type    // being written
	shared    *sharedTexts    // nil where every value is written in full
	inPlace   map[value]value // what transcribe writes for the names of shared values

	inProperty bool                                 // of a script, where references and paths are marked
	onMarker   func(key string, member value) error // if set, writes the markers that transcribe meets
}

// reserve doubles the buffer when it is nearly full; append alone would copy a huge file five times over.
func (e *encoder) reserve() {
	const margin = 4096
	if cap(e.out)-len(e.out) < margin {
		e.out = slices.Grow(e.out, len(e.out)+margin)
	}
}

func (e *encoder) write(s string) { e.out = append(e.out, s...) }

func (e *encoder) quote(s string) { e.out = appendQuoted(e.out, s) }

// justOpened reports whether a list or an object has no item yet.
func (e *encoder) justOpened() bool {
	last := e.out[len(e.out)-1]
	return last == '[' || last == '{'
}

// separate starts the next item of a list or an object on the same line.
func (e *encoder) separate() {
	if !e.justOpened() {
		e.write(", ")
	}
}

func (e *encoder) key(name string) {
	e.separate()
	e.quote(name)
	e.write(": ")
}

// nest runs f one level down. Its limit also stops values that contain themselves.
func (e *encoder) nest(opener, closer string, f func() error) error {
	if e.depth >= maxNesting {
		return fmt.Errorf("the value contains itself, or is nested deeper than the limit of %d", maxNesting)
	}
	e.depth++
	e.write(opener)
	err := f()
	e.write(closer)
	e.depth--
	return err
}

// line starts the next item of a list or an object on a line of its own.
func (e *encoder) line(indent int) {
	if !e.justOpened() {
		e.write(",")
	}
	e.newline(indent)
}

func (e *encoder) newline(indent int) {
	e.write("\n")
	for range indent {
		e.write("  ")
	}
}

func (e *encoder) lineKey(indent int, key string) {
	e.line(indent)
	e.quote(key)
	e.write(": ")
}

func (e *encoder) open(bracket string) {
	e.depth++
	e.write(bracket)
}

// close ends a list or an object whose items are on lines of their own.
func (e *encoder) close(indent int, bracket string) {
	if !e.justOpened() {
		e.newline(indent)
	}
	e.depth--
	e.write(bracket)
}
