package scene

import (
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

type lamp struct{ Flickers []float64 }

func (lamp) Declare(t *ecs.Type) {
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
	t.Require(ecs.TypeOf[solid](t.World()))
}

func registryWithLamps() *Registry {
	r := testRegistry()
	Register[lamp](r, "Lamp", "Art")
	return r
}

func TestARemovedRequiredComponentStaysRemoved(t *testing.T) {
	r, w := registryWithLamps(), ecs.NewWorld()
	ecs.Component[transform.Transform](w).Remove(w.Spawn(lamp{}))
	wantEqual(t, strings.Contains(mustSave(t, r, w), `"without": ["Transform"]`), true)
	loaded, s := roundTrip(t, r, w)
	e := s.Entities()[0]
	wantEqual(t, []bool{ecs.Read[transform.World](loaded).Has(e), ecs.Read[solid](loaded).Has(e)}, []bool{false, true})
}

func TestAnInstanceCanDoWithoutAComponentOfItsPrefab(t *testing.T) {
	r := registryWithLamps()
	w, s := mustLoad(t, r, `{"version": 1, "prefabs": {
		"lamp": {"id": "self", "components": {"Lamp": {}, "Solid": {"density": 5}, "Link": {"a": "self"}}},
		"ghost": {"prefab": "lamp", "without": ["solid", "Link"]}},
		"entities": [{"id": "ghost", "prefab": "ghost"}, {"id": "back", "prefab": "ghost", "components": {"Solid": {"friction": 2}}}]}`)
	ghost := s.Entity("ghost")
	wantEqual(t, []bool{ecs.Read[lamp](w).Has(ghost), ecs.Read[solid](w).Has(ghost), ecs.Read[link](w).Has(ghost)}, []bool{true, false, false})
	wantEqual(t, get[solid](w, s.Entity("back")), solid{Density: 1, Friction: 2})
	roundTrip(t, r, w)

	_, err := r.Load(w, holding(withEntities(`{"without": ["Lamp"], "components": {"Lamp": {}}}`)), levelName)
	wantError(t, err, "1:42: entity 1: without: Lamp is also among the components")
}

func TestEntitiesWithTheSameTextShareNothingThatCanChange(t *testing.T) {
	const entity = `{"components": {"Lamp": {"flickers": [1]}, "Solid": {"density": 3}}},`
	w, s := mustLoad(t, registryWithLamps(), withEntities(strings.Repeat(entity, 3)))
	first, second := s.Entities()[0], s.Entities()[1]
	ecs.Write[lamp](w).Edit(first).Flickers[0], ecs.Write[solid](w).Edit(first).Density = 9, 9
	wantEqual(t, []float64{get[lamp](w, second).Flickers[0], get[solid](w, second).Density}, []float64{1, 3})
}

func TestRepeatedValuesAreDecodedOnce(t *testing.T) {
	const n = 2000
	r := testRegistry()
	allocations := func(components string) float64 {
		text := withEntities(strings.Repeat(`{"components": {`+components+`}},`, n))
		return testing.AllocsPerRun(1, func() { mustLoad(t, r, text) }) / n
	}
	bare, rich := allocations(`"Solid": {}`), allocations(`"Solid": {"shape": {"polygon": [[0, 0], [1, 0], [0, 1]]}}`)
	if rich > bare+0.1 {
		t.Errorf("%v allocations for each entity with a repeated polygon, and %v for each without", rich, bare)
	}
}

func TestInstantiateTakesOverrides(t *testing.T) {
	w, _ := mustLoad(t, testRegistry(), `{"version": 1, "prefabs": {"p": {"id": "self", "components": {
		"Transform": {"rotation": 1}, "Link": {"a": "self"}}}}}`)
	other := w.Spawn()
	var atBirth transform.Transform
	w.OnInitialized(func(e ecs.Entity) { atBirth = get[transform.Transform](w, e) })
	e, err := Instantiate(w, "p", transform.Position(geom.V(3, 4)), transform.Scale(geom.V(2, 2)),
		ecs.Override(func(l *link) { l.B = other }), ecs.Disabled[solid]())
	must(t, err)
	wantEqual(t, atBirth, transform.At(3, 4).Turned(1).Scaled(2, 2))
	wantEqual(t, get[link](w, e), link{A: e, B: other})
	wantEqual(t, []bool{ecs.Read[solid](w).Has(e), ecs.Read[solid](w).Enabled(e)}, []bool{true, false})
}
