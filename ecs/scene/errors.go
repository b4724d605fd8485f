package scene

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// Error says what is wrong with a scene file, or with a world being saved, and
// where. Parts that do not apply are zero.
type Error struct {
	File         string
	Line, Column int    // from 1; columns count characters
	Entity       string // such as `entity "crate"`, `entity 7` or `prefab "car"`
	Field        string // such as "Collider.shape.box[1]"
	Err          error

	// A position takes a pass over the text, so it is worked out only for an error that reaches the caller.
	doc    *document
	offset int
}

// Error returns, for example,
// `level.json:18:7: entity "crate": unknown component "Colider" (did you mean "Collider"?)`.
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
	}
	var message strings.Builder
	for _, part := range []string{place, e.Entity, e.Field} {
		if part != "" {
			message.WriteString(part + ": ")
		}
	}
	return message.String() + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// catch, when deferred, turns a panic into the function's error.
func catch(err *error, what string) {
	if value := recover(); value != nil {
		*err = &ecs.PanicError{In: what, Value: value, Stack: debug.Stack()}
	}
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Err: err}
}

// inField puts a key, or an index in brackets, in front of an error's field.
func inField(err error, step string) error {
	if err == nil {
		return nil
	}
	e := asError(err)
	if e.Field != "" && e.Field[0] != '[' {
		step += "."
	}
	e.Field = step + e.Field
	return e
}

func inElement(err error, index int) error {
	if err == nil {
		return nil
	}
	return inField(err, fmt.Sprintf("[%d]", index))
}

// inEntity names the entity of an error, unless one nested in it is already named.
func inEntity(err error, entity string) error {
	e := asError(err)
	if e.Entity == "" {
		e.Entity = entity
	}
	return e
}

// inFile completes an error on its way to the caller.
func inFile(err error, name string) error {
	if err == nil {
		return nil
	}
	e := asError(err)
	e.File = name
	if e.doc != nil {
		e.Line, e.Column = e.doc.position(e.offset)
		e.doc = nil
	}
	return e
}

// excerpt shortens text from a file for a message.
func excerpt(text string) string {
	const longest = 60
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}
