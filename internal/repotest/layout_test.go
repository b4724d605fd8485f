package repotest

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tandem2d/tandem/"

// layout lists the packages from the bottom up. Each imports only from earlier
// rows. A package that is not listed counts as part of the nearest one above it
// in the tree.
var layout = [][]string{
	{"ecs/geom", "internal/alloctest", "internal/atomicfile", "internal/deep", "internal/finetime", "internal/storage", "internal/webgl"},
	{"internal/history"},
	{"internal/plumbing"},
	{"ecs"},
	{"examples/boids/flock", "ecs/random", "internal/workers"},
	{"ecs/schedule"},
	{"ecs/transform"},
	{"ecs/input"},
	{"ecs/contact"},
	{"ecs/script"},
	{"ecs/scene"},
	{"visibility"},
	{"bridge/physics/driver"},
	{"internal/seam"},
	{"bridge/physics"},
	{"bridge/physics/box2d", "bridge/physics/chipmunk"},
	{"bridge/render/driver"},
	{"bridge/render/internal/slab"},
	{"bridge/render/raster"},
	{"bridge/render"},
	{"bridge/render/opengl", "bridge/render/soft", "bridge/render/rendertest"},
	{"bridge/render/window", "bridge/render/ebiten"},
	{"sync/profile", "internal/zeroes"},
	{"sync"},
	{"sync/replay", "bridge/audio/driver"},
	{"bridge/audio", "bridge/audio/memory", "bridge/audio/oto"},
	{"bridge/physics/internal/rig", "bridge/tiles"},
	{"bridge/physics/physicstest", "internal/scenes", "internal/ui"},
	{"internal/inspector"},
	{"sync/internal/devtools"},
	{"sync/inspect", "sync/sandbox"},
	{"cmd/sandbox", "cmd/web", "examples", "docs", "internal/gltest", "internal/webtest", "internal/api", "internal/soak"},
}

// independentOfECS see plain batches only, so that they can be replaced, or
// used alone.
var independentOfECS = []string{
	"visibility",
	"bridge/audio/driver", "bridge/audio/memory", "bridge/audio/oto",
	"bridge/physics/driver", "bridge/physics/box2d", "bridge/physics/chipmunk",
	"bridge/render/driver", "bridge/render/opengl", "bridge/render/soft", "bridge/render/window",
	"bridge/render/raster", "bridge/render/ebiten",
}

func TestImportsFollowTheLayout(t *testing.T) { wantProblems(t, layoutProblems(t, repo)) }

func TestOnlyAProgramThatImportsTheToolsOrALoaderLinksThem(t *testing.T) {
	graph := importGraph(t, repo)
	tools := []string{"sync/inspect", "sync/internal/devtools", "internal/inspector", "bridge/tiles/tiled", "bridge/tiles/ldtk"}
	for pkg := range graph {
		top, _, _ := strings.Cut(pkg, "/")
		if !slices.Contains([]string{"ecs", "visibility", "bridge", "sync"}, top) || slices.Contains(tools, pkg) || strings.HasPrefix(pkg, "sync/sandbox") {
			continue
		}
		for _, tool := range tools {
			if graph.reaches(pkg, tool, map[string]bool{}) {
				t.Errorf("%s links %s", pkg, tool)
			}
		}
	}
	if !graph.reaches("sync/inspect", "internal/inspector", map[string]bool{}) {
		t.Error("the graph lacks the tools")
	}
}

func TestLayoutProblemsAreFound(t *testing.T) {
	importing := func(pkg string) string { return `package p; import "` + module + pkg + `"` }
	sample := sampleRepo(map[string]string{
		"bridge/render/a.go":        importing("ecs"),
		"bridge/render/b.go":        importing("bridge/physics/driver"),
		"bridge/render/opengl/a.go": importing("bridge/render/soft"),
		"bridge/render/soft/a.go":   importing("bridge/render"),
		"ecs/a.go":                  importing("ecs/internal/bits"),
		"ecs/a_test.go":             importing("sync"),
		"ecs/geom/a.go":             importing("ecs/input"),
		"util/a.go":                 "package util",
	})
	wantProblems(t, layoutProblems(t, sample),
		"bridge/render depends on bridge/physics/driver",
		"bridge/render imports bridge/physics/driver",
		"bridge/render/opengl depends on bridge/physics/driver",
		"bridge/render/opengl depends on ecs",
		"bridge/render/opengl imports bridge/render/soft",
		"bridge/render/soft depends on bridge/physics/driver",
		"bridge/render/soft depends on ecs",
		"ecs/geom imports ecs/input",
		"util has no place")
}

func layoutProblems(t *testing.T, fsys fs.FS) (problems []string) {
	t.Helper()
	graph := importGraph(t, fsys)
	for pkg, imports := range graph {
		owner, row := place(pkg)
		if row < 0 {
			problems = append(problems, pkg+" has no place in the layout")
			continue
		}
		for _, imported := range imports {
			if otherOwner, otherRow := place(imported); otherOwner != owner && otherRow >= row {
				problems = append(problems, fmt.Sprintf("%s imports %s, which does not come before it in the layout", pkg, imported))
			}
			if strings.HasPrefix(pkg, "bridge/render") && strings.HasPrefix(imported, "bridge/physics") {
				problems = append(problems, fmt.Sprintf("%s imports %s; physics and rendering meet only in the frame", pkg, imported))
			}
		}
		if strings.HasPrefix(pkg, "bridge/render") && graph.reaches(pkg, "bridge/physics/driver", map[string]bool{}) {
			problems = append(problems, pkg+" depends on bridge/physics/driver; physics and rendering meet only in the frame")
		}
		if slices.Contains(independentOfECS, owner) && graph.reaches(pkg, "ecs", map[string]bool{}) {
			problems = append(problems, pkg+" depends on ecs; it must work on plain data")
		}
	}
	return problems
}

// place returns the entry of the layout that pkg belongs to and its row, or -1.
func place(pkg string) (owner string, row int) {
	for owner = pkg; owner != "."; owner = path.Dir(owner) {
		if row = slices.IndexFunc(layout, func(entries []string) bool { return slices.Contains(entries, owner) }); row >= 0 {
			return owner, row
		}
	}
	return "", -1
}

// importsByPackage maps each package of the module to those of the module it imports.
type importsByPackage map[string][]string

// importGraph reads the files themselves, so that every build tag counts.
func importGraph(t *testing.T, fsys fs.FS) importsByPackage {
	t.Helper()
	graph := importsByPackage{}
	for name, source := range goFiles(t, fsys) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		list := graph[path.Dir(name)]
		for _, spec := range file.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours && !slices.Contains(list, imported) {
				list = append(list, imported)
			}
		}
		graph[path.Dir(name)] = list
	}
	return graph
}

func (g importsByPackage) reaches(from, to string, visited map[string]bool) bool {
	visited[from] = true
	return from == to || slices.ContainsFunc(g[from], func(next string) bool {
		return !visited[next] && g.reaches(next, to, visited)
	})
}
