package inspector

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// Beyond these a value is only summed up, so a large or circular one costs little.
const maxIndent, maxElements, maxRows = 4, 16, 300

// maxEditedBytes is the size of the largest list that can be edited, which copies it.
const maxEditedBytes = 8 << 20

// leaf adds a field's row.
func (s *sheet) leaf(f field, cells ...cell) {
	for i, c := range cells {
		if f.write == nil && c.set != nil {
			cells[i] = cell{path: c.path, text: c.text, color: ui.Dim}
		}
	}
	s.add(row{label: f.label, unit: f.unit, indent: f.indent, cells: cells})
}

// group adds the row above a field's parts, and reports whether there is room for them.
func (s *sheet) group(f field, summary string) bool {
	s.add(row{label: f.label, indent: f.indent, cells: []cell{plain(summary, ui.Faint)}})
	return f.indent < maxIndent && len(s.list)-s.outermost < maxRows
}

// contents adds what comes under the heading of a component or a resource.
func (s *sheet) contents(f field) {
	if t := f.value.Type(); t.Kind() == reflect.Struct && !isLocked(t) && t != reflect.TypeFor[ecs.Entity]() {
		if isBuiltIn(t) && reflect.PointerTo(t).Implements(reflect.TypeFor[fmt.Stringer]()) {
			s.add(row{cells: []cell{plain(summary(f.value), ui.Faint)}})
		}
		s.members(f, 0)
	} else {
		s.field(f)
	}
}

// field adds the rows for a value of any type.
func (s *sheet) field(f field) {
	switch v := f.value.Addr().Interface().(type) {
	case *ecs.Entity:
		s.reference(f, *v)
		return
	case *geom.Shape:
		s.shape(f, *v)
		return
	case *geom.Vec2:
		s.vector(f)
		return
	}
	if c, ok := scalar(f); ok {
		s.leaf(f, c)
		return
	}
	switch f.value.Kind() {
	case reflect.Struct:
		s.record(f)
	case reflect.Slice, reflect.Array:
		s.elements(f)
	case reflect.Map:
		s.entries(f)
	case reflect.Interface:
		s.dynamic(f)
	case reflect.Pointer:
		s.pointer(f)
	default:
		s.group(f, summary(f.value))
	}
}

func (s *sheet) vector(f field) { s.leaf(f, numeric(f.member(0)), numeric(f.member(1))) }

func (s *sheet) record(f field) {
	first := len(s.list)
	if isLocked(f.value.Type()) {
		s.group(f, "behind a lock")
		return
	}
	if s.group(f, "") {
		s.members(f, f.indent+1)
	}
	if len(s.list) == first+1 {
		s.list[first].cells[0].text = summary(f.value)
	}
}

// members adds a struct's fields. Those of an embedded struct stand among them.
func (s *sheet) members(f field, indent int) {
	for i := range f.value.NumField() {
		declared := f.value.Type().Field(i)
		part := f.member(i)
		part.label, part.indent = spaced(declared.Name), indent
		part.quantity = s.quantityOf(f.value.Type(), declared)
		switch {
		case isWiringMark(declared):
		case promotes(declared):
			part.path = f.path
			s.members(part, indent)
		case declared.IsExported(), declared.PkgPath == f.home && declared.Name != "_":
			s.field(part)
		}
	}
}

// promotes reports whether a field is an embedded struct with exported fields.
func promotes(f reflect.StructField) bool {
	return f.Anonymous && f.Type.Kind() == reflect.Struct && hasExportedField(f.Type) && !isLocked(f.Type)
}

// dynamic adds what an interface holds, which an edit replaces with another of the same type.
func (s *sheet) dynamic(f field) {
	if held := f.value.Elem(); !held.IsValid() {
		s.group(f, "nil")
	} else if held.Type().Size() > maxBytes {
		s.group(f, held.Type().String())
	} else {
		s.field(f.with(copyOf(held), func(outer, v reflect.Value) error {
			outer.Set(v)
			return nil
		}))
	}
}

// pointer follows one to a game's own struct, but no second one. What it leads to is shared,
// and a write there would go unmarked, so it is read-only.
func (s *sheet) pointer(f field) {
	target := f.value.Elem()
	own := target.Kind() == reflect.Struct && f.home != "" && target.Type().PkgPath() == f.home
	if s.group(f, summary(f.value)) && own && !f.led && !isLocked(target.Type()) {
		f.value, f.write, f.led = target, nil, true
		s.members(f, f.indent+1)
	}
}

func hasExportedField(t reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.IsExported() && !isWiringMark(f) })
}

func isWiringMark(f reflect.StructField) bool { return f.Type == reflect.TypeFor[ecs.Wiring]() }

// elements adds a list. An edit replaces it, since other entities may share its memory.
func (s *sheet) elements(f field) {
	n := f.value.Len()
	if !s.group(f, items(n)) {
		return
	}
	if uintptr(n)*f.value.Type().Elem().Size() > maxEditedBytes {
		f.write = nil
	}
	for i := range min(n, maxElements) {
		s.field(f.with(f.value.Index(i), func(list, v reflect.Value) error {
			if list.Kind() == reflect.Slice {
				list.Set(reflect.AppendSlice(reflect.MakeSlice(list.Type(), 0, n), list))
			}
			list.Index(i).Set(v)
			return nil
		}).named(strconv.Itoa(i)))
	}
}

// entries adds a small map in the order of its keys. As with a list, an edit replaces it.
func (s *sheet) entries(f field) {
	if !s.group(f, items(f.value.Len())) || f.value.Len() > maxElements || f.value.Type().Elem().Size() > maxBytes {
		return
	}
	var parts []field
	for key, value := range f.value.Seq2() {
		parts = append(parts, f.with(copyOf(value), func(table, v reflect.Value) error {
			table.Set(reflect.MakeMap(table.Type()))
			for k, old := range f.value.Seq2() {
				table.SetMapIndex(k, old)
			}
			table.SetMapIndex(key, v)
			return nil
		}).named(keyText(key)))
	}
	slices.SortFunc(parts, func(a, b field) int { return cmp.Compare(a.label, b.label) })
	for _, part := range parts {
		s.field(part)
	}
}

func items(n int) string {
	if n == 1 {
		return "1 item"
	}
	return fmt.Sprintf("%d items", n)
}

// spaced turns "LinearDamping" into "Linear damping", and "FlipX" into "Flip X".
func spaced(name string) string {
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(runes[i-1]) {
			b.WriteByte(' ')
			if i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
				r = unicode.ToLower(r)
			}
		}
		b.WriteRune(r)
	}
	return b.String()
}
