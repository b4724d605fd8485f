package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

// maxTypes is the number of component types that one world can hold. Using one
// more panics.
const maxTypes = 512

// Type is a component type in one world: its default value, the types that come
// with it, its hooks, and untyped access for tools such as editors. Game code
// uses the typed handles: [Read], [Write] and [Component].
type Type struct {
	layout

	world   *World
	columns []*column        // by table id; nil where the table lacks the type
	data    []unsafe.Pointer // by table id, for every table: the column's, which saves a random read a load
	id      uint16
	late    bool // it was first met once frames were running

	initial   unsafe.Pointer
	implied   []*Type // required and derived types
	owner     *Type   // of a derived type; nil for the hierarchy's markers
	derived   bool
	declaring bool
	disabled  flag // assigned on first use

	hooks  hooks
	staged staging
}

// Declarer is implemented by component types that have a default value, other
// types that come with them, or hooks. Each world calls Declare once, on the
// zero value, when it first meets the type.
type Declarer interface {
	Declare(t *Type)
}

// TypeOf returns the world's Type for T.
func TypeOf[T any](w *World) *Type {
	t := w.Type(reflect.TypeFor[T]())
	if !t.direct {
		makeDirect[T](&t.layout)
	}
	return t
}

// Type is [TypeOf] for a type known only at run time.
func (w *World) Type(reflected reflect.Type) *Type {
	if t := w.typeIndex[reflected]; t != nil {
		return t
	}
	checkComponentType(reflected)
	if len(w.types) == maxTypes {
		panic(fmt.Sprintf("ecs: %v would be component type %d, and a world holds %d; merge rare components, or use tags for markers",
			reflected, maxTypes+1, maxTypes))
	}
	initial := reflect.New(reflected)
	t := &Type{layout: reflectedLayout(reflected), world: w, id: uint16(len(w.types)), late: w.begun, initial: initial.UnsafePointer()}
	t.data = make([]unsafe.Pointer, len(w.tables))
	for _, a := range w.archetypes {
		a.edges = append(a.edges, nil)
	}
	w.types = append(w.types, t)
	w.typeIndex[reflected] = t
	if declarer, ok := initial.Interface().(Declarer); ok {
		t.declaring = true
		w.Wire(func() { declarer.Declare(t) })
		t.declaring = false
	}
	return t
}

// sortedTypes returns a table's types in the order of their hooks. Late ones go by name,
// since their ids may have been given in a future that was undone, and on one peer only.
func (t *table) sortedTypes() (types []*Type) {
	for i := range t.columns {
		typ, at := t.columns[i].typ, i
		for at > 0 && types[at-1].late && types[at-1].reflected.String() > typ.reflected.String() {
			at--
		}
		types = slices.Insert(types, at, typ)
	}
	return types
}

func checkComponentType(t reflect.Type) {
	switch {
	case t == nil:
		panic("ecs: nil is not a component; pass a struct value")
	case t == reflect.TypeFor[Patch]():
		panic("ecs: a Patch is not a component; pass the component's value, or give the Patch to World.Spawn, Instantiate or Amend")
	case t.Kind() == reflect.Pointer:
		panic(fmt.Sprintf("ecs: %v is a pointer, and components are stored by value; pass a %v", t, t.Elem()))
	case t.Kind() == reflect.Interface, t.Kind() != reflect.Struct && t.PkgPath() == "":
		panic(fmt.Sprintf("ecs: %v cannot be a component; wrap it in a type of your own", t))
	}
}

// Types returns the types of e's components.
func (v View) Types(e Entity) iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		r := v.w.readable(e)
		if r == nil {
			return
		}
		for _, t := range v.w.tables[r.table].types {
			if !yield(t) {
				return
			}
		}
	}
}

// World returns the world that t belongs to.
func (t *Type) World() *World { return t.world }

// Reflect returns the Go type.
func (t *Type) Reflect() reflect.Type { return t.reflected }

// String returns the Go type's name without its package.
func (t *Type) String() string { return typeName(t.reflected) }

func typeName(t reflect.Type) string {
	if name := t.Name(); name != "" {
		return name
	}
	return t.String()
}

// SetDefault sets the value that the component starts with when none is given:
// when another type requires it, and in scene files. Entities get shallow copies.
func (t *Type) SetDefault(value any) {
	t.checkValue(value)
	t.assign(t.initial, value)
}

// Default returns the default value, which is zero unless declared.
func (t *Type) Default() any { return valueAt(t.reflected, t.initial).Interface() }

// Require makes an entity that gains t also gain other, at its default value,
// unless it has one. Call it from Declare.
func (t *Type) Require(other *Type) {
	if !t.declaring {
		panic(fmt.Sprintf("ecs: %v can name the types that come with it only in its Declare method", t))
	}
	t.implied = append(t.implied, other)
}

// Derive is Require for a component computed from t. It comes and goes with t,
// cannot be added or removed by itself, and is not saved. Call it from Declare.
func (t *Type) Derive(other *Type) {
	t.Require(other)
	other.derived, other.owner = true, t
}

// Required returns the types that t has named to [Type.Require] and [Type.Derive].
func (t *Type) Required() iter.Seq[*Type] { return slices.Values(t.implied) }

// Derived reports whether the world itself adds and removes this component.
func (t *Type) Derived() bool { return t.derived }

// InUse reports whether any entity, active or not, has the component.
func (t *Type) InUse() bool {
	for id, c := range t.columns {
		if c != nil && len(t.world.tables[id].entities) > 0 {
			return true
		}
	}
	return false
}

// Has reports whether e has the component.
func (t *Type) Has(e Entity) bool {
	c, _ := t.find(e)
	return c != nil
}

// Get returns a copy of e's component, or nil if it has none.
func (t *Type) Get(e Entity) any {
	c, row := t.find(e)
	if c == nil {
		return nil
	}
	return valueAt(t.reflected, c.at(row)).Interface()
}

// Set is [Store.Set] for a value whose type is known only at run time.
func (t *Type) Set(e Entity, value any) bool {
	t.checkValue(value)
	p := t.slot(e, true)
	if p == nil {
		return false
	}
	t.assign(p, value)
	t.world.settle()
	return true
}

func (t *Type) checkValue(value any) {
	if reflect.TypeOf(value) != t.reflected {
		panic(fmt.Sprintf("ecs: a %T was given as the value of %v; pass a %v, and give a component that embeds another its own Declare method",
			value, t, t.reflected))
	}
}

func (t *Type) checkNotDerived() {
	if t.derived {
		panic(fmt.Sprintf("ecs: %v is added and removed by the world itself; change what it is derived from", t))
	}
}

func (t *Type) columnIn(table uint32) *column {
	if uint(table) < uint(len(t.columns)) {
		return t.columns[table]
	}
	return nil
}

func (t *Type) find(e Entity) (*column, int) {
	r := t.world.readable(e)
	if r == nil {
		return nil, 0
	}
	return t.columnIn(r.table), int(r.row)
}

// address is the whole of a random read. It is spelt out so that Peek just fits the compiler's
// budget for inlining, and the processor can have several in flight.
func (t *Type) address(e Entity) (p unsafe.Pointer) {
	if e.world == t.world.id {
		if page := t.world.records.Pages[e.index/storage.PageLen]; page != nil {
			r := &page[e.index%storage.PageLen]
			if (r.serial^e.serial)&t.world.compared == 0 && t.data[r.table] != nil {
				p = unsafe.Add(t.data[r.table], uintptr(r.row)*t.size)
			}
		}
	}
	return p
}

func (t *Type) markedAddress(e Entity) unsafe.Pointer {
	c, row := t.find(e)
	if c == nil {
		return nil
	}
	c.touch(row)
	return c.at(row)
}

// addTo puts t in m, with all the types that come with it.
func (t *Type) addTo(m *mask) {
	m.add(t)
	for _, other := range t.implied {
		if !m.has(other) {
			other.addTo(m)
		}
	}
}

// removeFrom takes t out of m, with the types derived from it.
func (t *Type) removeFrom(m *mask) {
	m.remove(t)
	for _, other := range t.implied {
		if other.owner == t {
			other.removeFrom(m)
		}
	}
}
