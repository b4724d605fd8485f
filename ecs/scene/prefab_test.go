package scene

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

const garage = `{"version": 1,
  "entities": [
    {"id": "one", "prefab": "cart", "tags": ["mine"], "children": [{"name": "flag"}],
     "components": {"Solid": {"density": 5}, "Link": {"b": "wheel"}}},
    {"id": "two", "prefab": "CART", "name": "other", "active": true, "disabled": []},
    {"id": "wheel"}],
  "prefabs": {
    "cart": {"prefab": "crate", "id": "frame", "name": "cart",
      "components": {"Solid": {"sensor": true}, "Link": {"a": "wheel"}},
      "children": [{"name": "wheel", "id": "wheel", "components": {"Link": {"a": "frame"}}}]},
    "crate": {"tags": ["loot"], "active": false, "disabled": ["Solid"], "children": [{"name": "lid"}],
      "components": {"Solid": {"shape": {"box": [1, 1]}, "friction": 0.25}, "Look": {"image": "crate.png"}}}}}`

func TestAnEntityOverridesItsPrefabFieldByField(t *testing.T) {
	w, s := mustLoad(t, testRegistry(), garage)
	one, two := s.Entity("one"), s.Entity("two")
	wantEqual(t, get[solid](w, one), solid{geom.Box(1, 1), 5, 0.25, true})
	wantEqual(t, get[solid](w, two), solid{geom.Box(1, 1), 1, 0.25, true})
	wantEqual(t, w.Tags(one), []string{"loot", "mine"})
	wantEqual(t, namesOf(w, []ecs.Entity{one, two}), "cart other")
	wantEqual(t, namesOf(w, slices.Collect(w.Children(one))), "lid wheel flag")
	solids := ecs.Read[solid](w)
	wantEqual(t, []bool{w.Active(one), solids.Enabled(one), w.Active(two), solids.Enabled(two)}, []bool{false, false, true, true})
}

func TestReferencesPointToWhereTheyWereWritten(t *testing.T) {
	w, s := mustLoad(t, testRegistry(), garage)
	for _, cart := range []ecs.Entity{s.Entity("one"), s.Entity("two")} {
		wheel := w.FindDescendant(cart, "wheel")
		wantEqual(t, get[link](w, cart).A, wheel)
		wantEqual(t, get[link](w, wheel).A, cart)
	}
	wantEqual(t, get[link](w, s.Entity("one")).B, s.Entity("wheel"))
}

func TestPrefabsCanBeInstantiatedAfterASave(t *testing.T) {
	r := testRegistry()
	original, _ := mustLoad(t, r, garage)
	w, _ := roundTrip(t, r, original)
	var seen []ecs.Entity
	w.OnInitialized(func(e ecs.Entity) {
		seen = append(seen, e)
		wantEqual(t, get[transform.Transform](w, w.Root(e)), transform.At(1, 2))
	})
	cart, err := Instantiate(w, "cart", transform.At(1, 2), ecs.Name("spare"))
	must(t, err)
	wantEqual(t, namesOf(w, seen), "spare lid wheel")
	wantEqual(t, get[link](w, cart).A, seen[2])
	wantEqual(t, get[look](w, cart).Image, "levels/crate.png")
	_, err = Instantiate(w, "carts")
	wantError(t, err, `unknown prefab "carts" (did you mean "cart"?)`)
}

func TestTwoScenesShareAWorldAndASave(t *testing.T) {
	r := testRegistry()
	w, _ := mustLoad(t, r, garage)
	_, err := r.Load(w, holding(`{"version": 1, "prefabs": {"crate": {"name": "newer"}},
		"entities": [{"id": "one", "components": {"Link": {"a": "one"}}}]}`), levelName)
	must(t, err)
	loaded, s := roundTrip(t, r, w)
	all := s.Entities()
	wantEqual(t, get[link](loaded, all[len(all)-1]).A, all[len(all)-1])
	wantEqual(t, s.Entity("one"), all[0])
	crate, err := Instantiate(loaded, "crate")
	must(t, err)
	wantEqual(t, loaded.Name(crate), "newer")
}
