package main

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// declare writes a section for each package of the module's surface.
func declare(module string, public []*types.Package) (l listing) {
	s := surfaceOf(module, public)
	objects := map[*types.Package][]types.Object{}
	for object := range s.objects {
		objects[object.Pkg()] = append(objects[object.Pkg()], object)
	}
	for pkg, own := range objects {
		p := &printer{pkg: pkg, seals: s.seals, imports: map[string]*types.Package{}}
		l = append(l, section{strings.TrimPrefix(pkg.Path(), module+"/"), p.file(own)})
	}
	slices.SortFunc(l, func(a, b section) int { return cmp.Compare(a.folder, b.folder) })
	return l
}

// printer writes one package as Go, with one name on each line so that it diffs well.
type printer struct {
	pkg     *types.Package
	seals   map[string]bool
	imports map[string]*types.Package // by local name
}

func byName[T types.Object](a, b T) int { return cmp.Compare(a.Name(), b.Name()) }

func (p *printer) file(objects []types.Object) string {
	slices.SortFunc(objects, byName)
	var constants, variables, functions, typeDecls, imports string
	for _, object := range objects {
		switch object := object.(type) {
		case *types.Const:
			constants += p.constant(object)
		case *types.Var:
			variables += fmt.Sprintf("var %s %s\n", object.Name(), p.name(object.Type()))
		case *types.Func:
			functions += fmt.Sprintf("func %s\n", p.function(object))
		case *types.TypeName:
			typeDecls += "\n" + p.typeDecl(object)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.imports)) {
		if pkg := p.imports[name]; name == pkg.Name() {
			imports += fmt.Sprintf("import %q\n", pkg.Path())
		} else {
			imports += fmt.Sprintf("import %s %q\n", name, pkg.Path())
		}
	}
	blocks := []string{"package " + p.pkg.Name() + "\n", imports, constants, variables, functions}
	return strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n") + typeDecls
}

func (p *printer) name(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.pkg {
			return ""
		}
		name := pkg.Name()
		for folder := path.Dir(pkg.Path()); p.imports[name] != nil && p.imports[name] != pkg; folder = path.Dir(folder) {
			name = strings.ReplaceAll(path.Base(folder), ".", "_") + name
		}
		p.imports[name] = pkg
		return name
	})
}

func (p *printer) constant(c *types.Const) string {
	value, typeName := c.Val().ExactString(), " "+p.name(c.Type())
	basic := c.Type().Underlying().(*types.Basic)
	isUntyped := basic.Info()&types.IsUntyped != 0
	switch {
	case basic.Kind() == types.UntypedRune:
		code, _ := constant.Int64Val(c.Val())
		value = strconv.QuoteRune(rune(code))
	case basic.Info()&types.IsFloat != 0:
		value = floatLiteral(c.Val(), isUntyped)
	}
	if isUntyped {
		typeName = ""
	}
	return fmt.Sprintf("const %s%s = %s\n", c.Name(), typeName, value)
}

// floatLiteral is a short decimal wherever that gives back the same constant.
func floatLiteral(value constant.Value, isUntyped bool) string {
	nearest, _ := constant.Float64Val(value)
	decimal := strconv.FormatFloat(nearest, 'g', -1, 64)
	if isUntyped && !constant.Compare(constant.MakeFromLiteral(decimal, token.FLOAT, 0), token.EQL, value) {
		return constant.Num(value).ExactString() + ".0 / " + constant.Denom(value).ExactString()
	}
	if !strings.ContainsAny(decimal, ".e") {
		decimal += ".0"
	}
	return decimal
}

// function leaves out the signature of an unexported method, which only seals an interface.
func (p *printer) function(f *types.Func) string {
	if !f.Exported() {
		return f.Name() + "()"
	}
	// Results go unnamed, as the compiler invents names for some.
	var results []string
	for result := range f.Signature().Results().Variables() {
		results = append(results, p.name(result.Type()))
	}
	text := f.Name() + p.typeParams(f.Signature().TypeParams()) + p.params(f.Signature())
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.TrimSpace(text + " " + strings.Join(results, ""))
}

func (p *printer) params(s *types.Signature) string {
	return strings.TrimPrefix(p.name(types.NewSignatureType(nil, nil, nil, s.Params(), nil, s.Variadic())), "func")
}

func (p *printer) typeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var params []string
	for param := range list.TypeParams() {
		params = append(params, p.name(param)+" "+p.name(param.Constraint()))
	}
	return "[" + strings.Join(params, ", ") + "]"
}

func (p *printer) typeDecl(object *types.TypeName) string {
	text := "type " + object.Name() + p.typeParams(object.Type().(namedType).TypeParams())
	if alias, ok := object.Type().(*types.Alias); ok {
		return text + " = " + p.name(alias.Rhs()) + "\n"
	}
	text += " " + p.definition(object.Type().Underlying()) + "\n"
	for _, method := range slices.SortedFunc(object.Type().(*types.Named).Methods(), byName) {
		if method.Exported() || p.seals[method.Id()] {
			text += fmt.Sprintf("func (%s) %s\n", p.name(method.Signature().Recv().Type()), p.function(method))
		}
	}
	return text
}

func (p *printer) definition(t types.Type) string {
	switch t := t.(type) {
	case *types.Struct:
		return block("struct", p.fields(t))
	case *types.Interface:
		var lines []string
		for embedded := range t.EmbeddedTypes() {
			lines = append(lines, p.name(embedded))
		}
		for _, method := range slices.SortedFunc(t.ExplicitMethods(), byName) {
			lines = append(lines, p.function(method))
		}
		return block("interface", lines)
	default:
		return p.name(t)
	}
}

func (p *printer) fields(t *types.Struct) (lines []string) {
	hidden := ""
	for field := range t.Fields() {
		switch {
		case field.Embedded():
			lines = append(lines, p.name(field.Type()))
		case isVisible(field):
			lines = append(lines, field.Name()+" "+p.name(field.Type()))
		case !types.Comparable(field.Type()):
			hidden = "_ func()"
		case hidden == "":
			hidden = "_ struct{}"
		}
	}
	if hidden != "" {
		lines = append(lines, hidden)
	}
	return lines
}

func block(keyword string, lines []string) string {
	if len(lines) == 0 {
		return keyword + "{}"
	}
	return keyword + " {\n\t" + strings.Join(lines, "\n\t") + "\n}"
}
