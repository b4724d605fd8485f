package scene

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// document is parsed text. Its tokens are one flat list without pointers, in the
// order of the text, so that a huge file costs the garbage collector nothing.
type document struct {
	text         string
	tokens       []token
	line, column int // where text starts in its file
}

// token is one value or key.
type token struct {
	start uint32 // offset in the text
	end   uint32 // offset after a scalar; index of the token after a list or an object
}

func (d *document) position(offset int) (line, column int) {
	before := d.text[:offset]
	breaks := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	column = utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:])
	if breaks == 0 {
		return d.line, d.column + column
	}
	return d.line + breaks, 1 + column
}

// kind is a type of JSON value.
type kind uint8

const (
	nullKind kind = iota
	boolKind
	numberKind
	stringKind
	listKind
	objectKind
)

func (k kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// value is a place in a document. The zero value stands for something left out.
type value struct {
	doc   *document
	index uint32
}

func (v value) given() bool { return v.doc != nil }

func (v value) offset() int { return int(v.doc.tokens[v.index].start) }

func (v value) kind() kind {
	switch v.doc.text[v.offset()] {
	case '{':
		return objectKind
	case '[':
		return listKind
	case '"':
		return stringKind
	case 't', 'T', 'f', 'F':
		return boolKind
	case 'n', 'N':
		return nullKind
	}
	return numberKind
}

// next returns what follows v and all that is inside it.
func (v value) next() value {
	if v.kind() >= listKind {
		return value{v.doc, v.doc.tokens[v.index].end}
	}
	return value{v.doc, v.index + 1}
}

// source returns a scalar as typed. For a list or an object it runs on to the next token.
func (v value) source() string {
	t := v.doc.tokens[v.index]
	switch {
	case v.kind() < listKind:
		return v.doc.text[t.start:t.end]
	case int(t.end) < len(v.doc.tokens):
		return v.doc.text[t.start:v.next().offset()]
	}
	return v.doc.text[t.start:]
}

// text returns the contents of a string. Clone it to keep it, or it keeps the whole file in memory.
func (v value) text() string {
	quoted := v.source()
	return unescape(quoted[1 : len(quoted)-1])
}

// elements yields what is in a list, and nothing for one that is left out.
func (v value) elements() iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		if !v.given() {
			return
		}
		element, end := value{v.doc, v.index + 1}, v.next()
		for i := 0; element != end && yield(i, element); i++ {
			element = element.next()
		}
	}
}

// members yields the keys and values of an object.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(key, member value) bool) {
		key, end := value{v.doc, v.index + 1}, v.next()
		for key != end && yield(key, key.next()) {
			key = key.next().next()
		}
	}
}

// len returns the length of a list, or the number of an object's keys and values.
func (v value) len() (n int) {
	for range v.elements() {
		n++
	}
	return n
}

// detached returns v in a document of its own, which can outlive the file's.
func (v value) detached() value {
	d := &document{text: strings.Clone(v.source()), tokens: slices.Clone(v.doc.tokens[v.index:v.next().index])}
	d.line, d.column = v.doc.position(v.offset())
	start := uint32(v.offset())
	for i := range d.tokens {
		t := &d.tokens[i]
		t.start -= start
		if (value{d, uint32(i)}).kind() >= listKind {
			t.end -= v.index
		} else {
			t.end -= start
		}
	}
	return value{doc: d}
}

// blame gives err the position of v, unless it has one.
func (v value) blame(err error) error {
	if err == nil {
		return nil
	}
	e := asError(err)
	if e.doc == nil {
		e.doc, e.offset = v.doc, v.offset()
	}
	return e
}

func (v value) errorf(format string, args ...any) error { return v.blame(fmt.Errorf(format, args...)) }

func (v value) mismatch(want string) error {
	switch v.kind() {
	case objectKind:
		return v.errorf("expected %s, found an object", want)
	case listKind:
		return v.errorf("expected %s, found a list of %d", want, v.len())
	}
	return v.errorf("expected %s, found %s", want, excerpt(v.source()))
}

func (v value) expect(k kind) error {
	if v.kind() != k {
		return v.mismatch(k.String())
	}
	return nil
}

func (v value) asString() (string, error) {
	if err := v.expect(stringKind); err != nil {
		return "", err
	}
	return v.text(), nil
}

func (v value) isTrue() bool { return strings.EqualFold(v.source(), "true") }
