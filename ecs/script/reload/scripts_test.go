//go:build cgo && (linux || darwin || freebsd)

package reload

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
)

type idle struct{ script.Base }

func listing(names ...string) classList {
	return func(*ecs.World) (classes []script.Class) {
		for _, name := range names {
			classes = append(classes, script.NewClass[idle](name, nil))
		}
		return classes
	}
}

func wantClasses(t *testing.T, w *ecs.World, want ...string) {
	t.Helper()
	var got []string
	for _, class := range script.Classes(w) {
		got = append(got, class.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the classes are %q; want %q", got, want)
	}
}

func TestInstallingReplacesTheFoldersClassesOrNothing(t *testing.T) {
	w := ecs.NewWorld()
	must(t, script.Register(w, listing("BuiltIn")(w)...))
	l := &library{builder: &builder{dir: folder{given: "scripts"}}, world: w}
	must(t, l.install(listing("BuiltIn", "Door", "Boss")))
	for want, list := range map[string]classList{
		"scripts: panic while listing the classes: no": func(*ecs.World) []script.Class { panic("no") },
		"Twin": listing("Twin", "Twin"),
	} {
		if err := l.install(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
		wantClasses(t, w, "BuiltIn", "Door", "Boss")
	}
	must(t, l.install(listing("Boss")))
	wantClasses(t, w, "BuiltIn", "Boss")
}

func TestWatchingGoesOnAfterABadFirstBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "scripts/a.go", "package game\n\nfunc Classes() {}\n")
	world := ecs.NewWorld()
	w, err := NewWatcher()
	must(t, err)
	defer func() { must(t, w.Close()) }()
	must(t, w.Scripts(t.Context(), world, "scripts"))
	if got := w.Apply(); len(got) != 1 || got[0].Err == nil || !strings.Contains(got[0].Err.Error(), "func Classes(w *ecs.World)") {
		t.Fatalf("got %v", got)
	}
	write(t, "a.go", `package game
import ("github.com/tandem2d/tandem/ecs"; "github.com/tandem2d/tandem/ecs/script")
type Door struct{ script.Base }
func Classes(*ecs.World) []script.Class { return []script.Class{script.NewClass[Door]("Door", nil)} }`)
	must(t, os.Rename("a.go", "scripts/a.go")) // so that no build finds half of it
	var results []Result
	eventually(t, "the scripts reload", func() bool {
		results = w.Apply()
		return results != nil
	})
	must(t, results[0].Err)
	wantClasses(t, world, "Door")
}
