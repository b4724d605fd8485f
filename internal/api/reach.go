package main

import (
	"go/types"
	"iter"
	"strings"
)

// surface is every object of a module that a user can get hold of: what the public
// packages export, and the unexported or internal types that those lead to.
type surface struct {
	module  string
	objects map[types.Object]bool
	// seals are the unexported methods of interfaces, by [types.Id].
	seals map[string]bool
}

func surfaceOf(module string, public []*types.Package) surface {
	s := surface{module, map[types.Object]bool{}, map[string]bool{}}
	for _, pkg := range public {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() && !s.takesKey(object) {
				s.add(object)
			}
		}
	}
	return s
}

// takesKey reports whether object is a function that only the module itself can call.
func (s surface) takesKey(object types.Object) bool {
	f, ok := object.(*types.Func)
	return ok && f.Signature().Params().Len() > 0 && f.Signature().Params().At(0).Type().String() == s.module+"/internal/plumbing.Key"
}

func (s surface) add(object types.Object) {
	if s.objects[object] || object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), s.module+"/") {
		return
	}
	s.objects[object] = true
	s.follow(object.Type())
	if _, isType := object.(*types.TypeName); !isType {
		return
	}
	switch t := object.Type().(type) {
	case *types.Alias:
		s.followConstraints(t.TypeParams())
		s.follow(t.Rhs())
	case *types.Named:
		s.followConstraints(t.TypeParams())
		s.follow(t.Underlying())
		for method := range t.Methods() {
			if method.Exported() {
				s.follow(method.Type())
			}
		}
	}
}

// namedType is a [types.Named] or a [types.Alias].
type namedType interface {
	Obj() *types.TypeName
	TypeParams() *types.TypeParamList
	TypeArgs() *types.TypeList
}

func (s surface) follow(t types.Type) {
	switch t := t.(type) {
	case namedType:
		s.add(t.Obj())
		s.followAll(t.TypeArgs().Types())
	case *types.Map:
		s.follow(t.Key())
		s.follow(t.Elem())
	case interface{ Elem() types.Type }:
		s.follow(t.Elem())
	case *types.Signature:
		s.followConstraints(t.TypeParams())
		s.follow(t.Params())
		s.follow(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			s.follow(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			if isVisible(field) {
				s.follow(field.Type())
			}
		}
	case *types.Interface:
		s.followAll(t.EmbeddedTypes())
		for method := range t.ExplicitMethods() {
			if method.Exported() {
				s.follow(method.Type())
			} else {
				s.seals[method.Id()] = true
			}
		}
	case *types.Union:
		for term := range t.Terms() {
			s.follow(term.Type())
		}
	}
}

func (s surface) followAll(all iter.Seq[types.Type]) {
	for t := range all {
		s.follow(t)
	}
}

func (s surface) followConstraints(params *types.TypeParamList) {
	for param := range params.TypeParams() {
		s.follow(param.Constraint())
	}
}

// isVisible counts an embedded field whatever its name, for what it may promote.
func isVisible(field *types.Var) bool { return field.Exported() || field.Embedded() }
