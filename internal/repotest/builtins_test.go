package repotest

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

// builtIns are how the files of package render's lights, water, text and post effects
// begin. Their released types keep them in that package, so no compiler keeps them to
// its public API. The checks and sums of the last two files hold no state, and count as theirs too.
var builtIns = []string{"light", "water", "text.go", "text_", "post", "flaw.go", "geometry.go"}

func TestBuiltInsNeedNoMoreThanAGamesDrawables(t *testing.T) {
	wantProblems(t, privateReach(t, repo))
}

func TestPrivateReachIsFound(t *testing.T) {
	sample := sampleRepo(map[string]string{
		"bridge/render/graph.go": `package render
			type Graph struct{ *host; Open bool }
			type host struct{ world int }
			func (*Graph) fail() { own() }`,
		"bridge/render/light.go": `package render
			func own() {}
			func shine(g *Graph) { own(); g.fail(); _, _ = g.world, g.Open }`,
	})
	wantProblems(t, privateReach(t, sample), "bridge/render/light.go:3: fail ", "bridge/render/light.go:3: world ")
}

// privateReach lists each use, by a built-in, of an unexported name from the rest of package render.
func privateReach(t *testing.T, fsys fs.FS) (problems []string) {
	t.Helper()
	positions := token.NewFileSet()
	var files []*ast.File
	for name, source := range goFiles(t, fsys) {
		if path.Dir(name) != "bridge/render" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	info, config := types.Info{Uses: map[*ast.Ident]types.Object{}}, types.Config{Importer: importer.ForCompiler(positions, "source", nil)}
	render, err := config.Check("render", positions, files, &info)
	if err != nil {
		t.Fatal(err)
	}
	builtIn := func(at token.Pos) bool {
		name := path.Base(positions.Position(at).Filename)
		return slices.ContainsFunc(builtIns, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	for use, object := range info.Uses {
		if object.Pkg() == render && !object.Exported() && builtIn(use.Pos()) && !builtIn(object.Pos()) {
			at := positions.Position(use.Pos())
			problems = append(problems, fmt.Sprintf("%s:%d: %s is out of a game's reach; widen the public API instead", at.Filename, at.Line, use.Name))
		}
	}
	return problems
}
