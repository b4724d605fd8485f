package scene

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestDeadReferencesAreSavedAsNull(t *testing.T) {
	r, w := testRegistry(), ecs.NewWorld()
	dead, alive, twin := w.Spawn(), w.Spawn(ecs.Name("pal")), w.Spawn(ecs.Name("pal"))
	w.Spawn(link{A: twin, B: dead, Others: []ecs.Entity{dead, alive}, Grudges: map[ecs.Entity]int{dead: 1, alive: 2, twin: 3}})
	w.Destroy(dead)
	const want = `{"a": "pal-2", "b": null, "others": [null, "pal"], "grudges": {"pal": 2, "pal-2": 3}}`
	if got := mustSave(t, r, w); !strings.Contains(got, want) {
		t.Errorf("got %s\nwant it to hold %s", got, want)
	}
	roundTrip(t, r, w)
}

func TestUnregisteredComponentsAreReported(t *testing.T) {
	r, w := testRegistry(), ecs.NewWorld()
	w.Spawn(transform.At(0, 0), transform.Motion{})
	w.Spawn(ecs.Name("hero"), Stats{}, grey{})
	var out bytes.Buffer
	wantError(t, r.Save(w, &out, levelName), `not registered: scene.Stats (on entity 2 "hero"), scene.grey (on entity 2 "hero")`)
	wantEqual(t, out.Len(), 0)
	Omit[Stats](r)
	Omit[grey](r)
	roundTrip(t, r, w)
}

func TestSavingHalfSpawnedEntitiesIsRefused(t *testing.T) {
	w := ecs.NewWorld()
	w.Defer(func() {
		w.Spawn()
		wantError(t, testRegistry().Save(w, io.Discard, levelName), "still being spawned")
	})
}

func TestCreationOrderAndChildOrderSurvive(t *testing.T) {
	r := testRegistry()
	rapid.Check(t, func(rt *rapid.T) {
		w, olderParents := ecs.NewWorld(), rapid.Bool().Draw(rt, "olderParents")
		var all []ecs.Entity
		for i := range rapid.IntRange(1, 12).Draw(rt, "n") {
			all = append(all, w.Spawn(ecs.Name(strconv.Itoa(i))))
		}
		for range 2 * len(all) {
			child, parent := rapid.SampledFrom(all).Draw(rt, "child"), rapid.SampledFrom(all).Draw(rt, "parent")
			if !olderParents || parent.Compare(child) < 0 {
				_ = w.SetParent(child, parent) // it refuses cycles
			}
		}
		loaded, s := roundTrip(t, r, w)
		for _, e := range all {
			twin := loaded.Find(w.Name(e))
			wantEqual(t, namesOf(loaded, slices.Collect(loaded.Children(twin))), namesOf(w, slices.Collect(w.Children(e))))
			wantEqual(t, loaded.Parent(twin).Compare(twin), -1)
		}
		if olderParents {
			wantEqual(t, namesOf(loaded, s.Entities()), namesOf(w, all))
		}
	})
}

func TestAHierarchyOfAnyDepthSurvives(t *testing.T) {
	const depth = 100_000
	w := ecs.NewWorld()
	for parent := w.Spawn(); w.Len() <= depth; {
		child := w.Spawn()
		must(t, w.SetParent(child, parent))
		parent = child
	}
	loaded, s := roundTrip(t, testRegistry(), w)
	wantEqual(t, loaded.Depth(s.Entities()[depth]), depth)
}

func TestAssetPathsFollowTheFile(t *testing.T) {
	r, w := testRegistry(), ecs.NewWorld()
	dir := t.TempDir()
	t.Chdir(dir)
	must(t, os.MkdirAll("saves/1", 0o755))
	must(t, os.WriteFile("garage.json", []byte(garage), 0o644))
	_, err := r.LoadFile(w, "garage.json")
	must(t, err)
	name := filepath.Join(dir, "saves", "1", "game.json")
	must(t, r.SaveFile(w, name))
	data, err := os.ReadFile(name)
	must(t, err)
	wantEqual(t, strings.Count(string(data), `"../../crate.png"`), 3) // the prefab and two instances

	w = ecs.NewWorld()
	s, err := r.LoadFile(w, name)
	must(t, err)
	wantEqual(t, get[look](w, s.Entity("one")).Image, filepath.ToSlash(filepath.Join(dir, "crate.png")))
}

func TestSaveFileReplacesTheWholeFileOrNothing(t *testing.T) {
	r, w, dir := testRegistry(), ecs.NewWorld(), t.TempDir()
	name, alias, hardLink := filepath.Join(dir, "a.json"), filepath.Join(dir, "b.json"), filepath.Join(dir, "c.json")
	must(t, os.WriteFile(name, []byte("old"), 0o600))
	must(t, os.Symlink(name, alias))
	must(t, os.Link(name, hardLink))
	contents := func(name string) string {
		data, err := os.ReadFile(name)
		must(t, err)
		return string(data)
	}
	stranger := w.Spawn(Stats{})
	wantError(t, r.SaveFile(w, name), "not registered")
	wantEqual(t, contents(name), "old")

	w.Destroy(stranger)
	must(t, r.SaveFile(w, alias))
	wantEqual(t, contents(name), mustSave(t, r, w))
	wantEqual(t, contents(hardLink), "old") // so the old file was never written to
	info, err := os.Stat(name)
	must(t, err)
	wantEqual(t, info.Mode().Perm(), 0o600)
	entries, err := os.ReadDir(dir)
	must(t, err)
	wantEqual(t, len(entries), 3)

	missing := filepath.Join(dir, "nowhere", "a.json")
	wantError(t, r.SaveFile(w, missing), fmt.Sprintf("save %s: ", missing))
}

func TestBeforeSaveHooksChain(t *testing.T) {
	r, w := testRegistry(), ecs.NewWorld()
	BeforeSave(r, func(_ *ecs.World, _ ecs.Entity, s *solid) { s.Density += 2 })
	BeforeSave(r, func(_ *ecs.World, _ ecs.Entity, s *solid) { s.Density *= 10 })
	w.Spawn(solid{Density: 1})
	loaded, s := mustLoad(t, r, mustSave(t, r, w))
	wantEqual(t, get[solid](loaded, s.Entities()[0]).Density, 30)
}

func TestTransientEntitiesAreSavedAsIfDestroyed(t *testing.T) {
	type unregistered struct{}
	r := testRegistry()
	w, s := mustLoad(t, r, withEntities(`{"id": "ship", "children": [{"name": "hull"}, {"id": "flame", "children": [{"id": "spark"}]}, {"name": "mast"}]}`))
	flame, spark := s.Entity("flame"), s.Entity("spark")
	ecs.Component[Transient](w).Add(flame, Transient{})
	ecs.Component[unregistered](w).Add(spark, unregistered{})
	hud := w.Spawn(Transient{}, link{A: w.Find("hull")})
	w.SetActive(hud, false)
	w.Spawn(link{A: flame, B: w.Find("mast"), Others: []ecs.Entity{spark, hud}, Grudges: map[ecs.Entity]int{spark: 1}})

	saved := mustSave(t, r, w)
	w.Destroy(flame)
	w.Destroy(hud)
	wantEqual(t, saved, mustSave(t, r, w))
}
