package repotest

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestEveryExportedNameHasAComment(t *testing.T) { wantProblems(t, uncommentedNames(t, repo)) }

func TestEveryPackageHasAnOverviewAndAnExample(t *testing.T) {
	wantProblems(t, unintroducedPackages(t, repo))
}

func TestUncommentedNamesAreFound(t *testing.T) {
	sample := sampleRepo(map[string]string{
		"a/a.go": `package a
			func Bare() {}
			//go:noinline
			func Directive() {}
			// Fine is.
			func Fine() {}
			func (T) Method() {}
			func (hidden) Method() {}
			type T int
			// A group may share a comment.
			const ( A = 1; B = 2 )
			var (
				C = 1 // has its own
				D = 2
			)`,
		"a/a_test.go":       "package a; func TestA() {}",
		"a/internal/b/b.go": "package b; func Bare() {}",
		"examples/c/c.go":   "package c; func Bare() {}",
	})
	wantProblems(t, uncommentedNames(t, sample), "a/a.go: Bare ", "a/a.go: D ", "a/a.go: Directive ", "a/a.go: T ", "a/a.go: T.Method ")
}

func TestUnintroducedPackagesAreFound(t *testing.T) {
	sample := sampleRepo(map[string]string{
		"a/a.go":      "// Package a is whole.\npackage a",
		"a/a_test.go": "package a_test; func Example() {}",
		"b/b.go":      "// Copyright.\npackage b",
		"b/b_test.go": "// Package b is described in a test only.\npackage b; func TestB() {}",
	})
	wantProblems(t, unintroducedPackages(t, sample), "b has no example", "b has no overview")
}

// publicFiles parses the library's own files, whatever their build tags.
func publicFiles(t *testing.T, fsys fs.FS) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	for name, source := range goFiles(t, fsys) {
		parts := strings.Split(name, "/")
		if slices.Contains(parts, "internal") || slices.Contains([]string{"cmd", "docs", "examples"}, parts[0]) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = file
	}
	return files
}

func unintroducedPackages(t *testing.T, fsys fs.FS) (problems []string) {
	t.Helper()
	hasOverview, hasExample := map[string]bool{}, map[string]bool{}
	for name, file := range publicFiles(t, fsys) {
		if pkg := path.Dir(name); strings.HasSuffix(name, "_test.go") {
			hasExample[pkg] = hasExample[pkg] || len(doc.Examples(file)) > 0
		} else {
			hasOverview[pkg] = hasOverview[pkg] || strings.HasPrefix(file.Doc.Text(), "Package "+file.Name.Name+" ")
		}
	}
	for pkg := range hasOverview {
		if !hasOverview[pkg] {
			problems = append(problems, pkg+" has no overview")
		}
		if !hasExample[pkg] {
			problems = append(problems, pkg+" has no example")
		}
	}
	return problems
}

func uncommentedNames(t *testing.T, fsys fs.FS) (problems []string) {
	t.Helper()
	for fileName, file := range publicFiles(t, fsys) {
		if strings.HasSuffix(fileName, "_test.go") {
			continue
		}
		for _, decl := range file.Decls {
			visitNames(decl, func(name string, comments ...*ast.CommentGroup) {
				isHidden := slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !token.IsExported(part) })
				if !isHidden && !slices.ContainsFunc(comments, func(c *ast.CommentGroup) bool { return c.Text() != "" }) {
					problems = append(problems, fmt.Sprintf("%s: %s has no comment", fileName, name))
				}
			})
		}
	}
	return problems
}

// visitNames calls visit with each name that decl declares, and the places where its comment may be.
func visitNames(decl ast.Decl, visit func(name string, comments ...*ast.CommentGroup)) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		visit(receiverPrefix(decl)+decl.Name.Name, decl.Doc)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				visit(spec.Name.Name, decl.Doc, spec.Doc, spec.Comment)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					visit(name.Name, decl.Doc, spec.Doc, spec.Comment)
				}
			}
		}
	}
}

func receiverPrefix(f *ast.FuncDecl) string {
	if f.Recv != nil {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}
