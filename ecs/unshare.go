package ecs

import (
	"reflect"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
)

// unshare replaces all that an addressable value points to by copies, and shows
// each Entity in the result to visit, which may change it.
func unshare(v reflect.Value, visit func(*Entity)) {
	new(deep.Walker).Unshare(v, func(e unsafe.Pointer) { visit((*Entity)(e)) })
}
