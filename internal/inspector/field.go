package inspector

import "reflect"

// field is a part of a component, a property or a resource.
type field struct {
	path, label string
	indent      int
	quantity
	value   reflect.Value             // addressable, but only for reading: it may be the world's own
	write   func(reflect.Value) error // nil if it is read-only
	inPlace bool                      // a member can be written without the rest
	home    string                    // the game's package, whose unexported fields and pointers are shown too
	led     bool                      // a pointer led to it
}

// whole returns a read-only field for a component or a resource.
func whole(title string, v reflect.Value) field {
	f := field{path: title, label: "Value", value: v}
	if !isBuiltIn(v.Type()) {
		f.home = v.Type().PkgPath()
	}
	return f
}

// writtenInPlace returns f for a value that needs no mark, as a resource's.
func (f field) writtenInPlace() field {
	f.inPlace, f.write = true, func(v reflect.Value) error {
		f.value.Set(v)
		return nil
	}
	return f
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// store writes a value, unless it is the one already there.
func (f field) store(v reflect.Value) error {
	if reflect.DeepEqual(v.Interface(), f.value.Interface()) {
		return nil
	}
	return f.write(v)
}

// with returns f for a value inside its own. To write that, put lays it into a copy of f's, which is then written.
func (f field) with(v reflect.Value, put func(outer, v reflect.Value) error) field {
	inner := f
	if inner.value, inner.inPlace = v, false; f.write != nil {
		inner.write = func(v reflect.Value) error {
			outer := copyOf(f.value)
			if err := put(outer, v); err != nil {
				return err
			}
			return f.write(outer)
		}
	}
	return inner
}

// named returns f as a row of its own, below the one that it was.
func (f field) named(name string) field {
	f.path, f.label = f.path+"."+name, name
	f.indent++
	return f
}

// member returns a struct's i-th field, which is read-only unless a game could write it from anywhere.
func (f field) member(i int) field {
	at := func(v reflect.Value) reflect.Value { // without reflection's ban on the unexported
		return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
	}
	declared := f.value.Type().Field(i)
	if !declared.IsExported() && !promotes(declared) {
		f.write = nil
	}
	member := f.with(at(f.value), func(outer, v reflect.Value) error {
		at(outer).Set(v)
		return nil
	}).named(declared.Name)
	if f.inPlace && f.write != nil { // its neighbours may be another goroutine's
		return member.writtenInPlace()
	}
	return member
}
