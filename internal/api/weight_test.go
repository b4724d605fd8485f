package main

import (
	"go/types"
	"testing"
)

// Go compiles the methods of every generic type that an imported type leads to, even through
// unexported fields, and does so again in each package. A game waits for that on every build.
func TestNoTypeBringsManyGenericMethodsIntoAGamesBuild(t *testing.T) {
	const most = 550 // about two seconds of the compiler
	_, public, err := loadPublic(repo)
	must(t, err)
	heaviest := 0
	for _, pkg := range public {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				count := genericMethods(object.Type(), map[string]bool{})
				if heaviest = max(heaviest, count); count > most {
					t.Errorf("%s.%s leads to %d generic methods; put an interface in the way, as physics.Bridge does", pkg.Name(), name, count)
				}
			}
		}
	}
	if heaviest == 0 {
		t.Error("no generic method was found")
	}
}

func genericMethods(t types.Type, seen map[string]bool) (count int) {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if seen[t.String()] {
			return 0
		}
		seen[t.String()], parts = true, []types.Type{t.Underlying()}
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
		if t.TypeArgs().Len() > 0 {
			count = t.NumMethods()
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	for _, part := range parts {
		count += genericMethods(part, seen)
	}
	return count
}
