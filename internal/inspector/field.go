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
const maxIndent, maxElements = 4, 16

// field is a part of a copy of a component or a property.
type field struct {
	path, label string
	indent      int
	quantity
	value  reflect.Value // can be set
	commit func() error  // writes the whole copy back; nil if it is read-only
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// store writes a value back, unless it is the one already there.
func (f field) store(v reflect.Value) error {
	if reflect.DeepEqual(v.Interface(), f.value.Interface()) {
		return nil
	}
	f.value.Set(v)
	return f.commit()
}

// part returns a field inside f, whose write-back goes through f's.
func (f field) part(name string, v reflect.Value) field {
	f.path, f.label, f.value = f.path+"."+name, name, v
	f.indent++
	return f
}

// detached returns a part that is a copy of its own, which put moves into f before a write-back.
func (f field) detached(name string, v reflect.Value, put func(reflect.Value)) field {
	part := f.part(name, copyOf(v))
	if f.commit != nil {
		part.commit = func() error {
			put(part.value)
			return f.commit()
		}
	}
	return part
}

// leaf adds a field's row.
func (s *sheet) leaf(f field, cells ...cell) {
	for i, c := range cells {
		if f.commit == nil && c.set != nil {
			cells[i] = cell{path: c.path, text: c.text, color: ui.Dim}
		}
	}
	s.add(row{label: f.label, unit: f.unit, indent: f.indent, cells: cells})
}

// group adds the row above a field's parts, and reports whether there is room for them.
func (s *sheet) group(f field, summary string) bool {
	s.add(row{label: f.label, indent: f.indent, cells: []cell{plain(summary, ui.Faint)}})
	return f.indent < maxIndent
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
		if s.group(f, "") {
			s.members(f, f.indent+1)
		}
	case reflect.Slice, reflect.Array:
		s.elements(f)
	case reflect.Map:
		s.entries(f)
	default: // what a pointer leads to is shared, and a write there would go unmarked
		s.group(f, f.value.Type().String())
	}
}

func (s *sheet) vector(f field) {
	s.leaf(f, numeric(f.part("X", f.value.Field(0))), numeric(f.part("Y", f.value.Field(1))))
}

// members adds a struct's exported fields. Those of an embedded struct stand among them.
func (s *sheet) members(f field, indent int) {
	for i := range f.value.NumField() {
		declared := f.value.Type().Field(i)
		part := f.part(declared.Name, f.value.Field(i))
		part.label, part.indent = spaced(declared.Name), indent
		part.quantity = s.quantityOf(f.value.Type(), declared)
		switch {
		case declared.Anonymous && declared.Type.Kind() == reflect.Struct && hasExportedField(declared.Type):
			part.path = f.path
			s.members(part, indent)
		case declared.IsExported():
			s.field(part)
		}
	}
}

func hasExportedField(t reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

// elements adds a list. An edit replaces it, since other entities may share its memory.
func (s *sheet) elements(f field) {
	n := f.value.Len()
	if !s.group(f, items(n)) {
		return
	}
	for i := range min(n, maxElements) {
		s.field(f.detached(strconv.Itoa(i), f.value.Index(i), func(v reflect.Value) {
			if f.value.Kind() == reflect.Slice {
				f.value.Set(reflect.AppendSlice(reflect.MakeSlice(f.value.Type(), 0, n), f.value))
			}
			f.value.Index(i).Set(v)
		}))
	}
}

// entries adds a small map in the order of its keys. As with a list, an edit replaces it.
func (s *sheet) entries(f field) {
	if !s.group(f, items(f.value.Len())) || f.value.Len() > maxElements {
		return
	}
	var parts []field
	for key, value := range f.value.Seq2() {
		parts = append(parts, f.detached(fmt.Sprint(key), value, func(v reflect.Value) {
			clone := reflect.MakeMap(f.value.Type())
			for k, old := range f.value.Seq2() {
				clone.SetMapIndex(k, old)
			}
			clone.SetMapIndex(key, v)
			f.value.Set(clone)
		}))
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
