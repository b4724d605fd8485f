package ecs_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func searchUntilIndexed(w *ecs.World) {
	for range 200 {
		w.Find("")
	}
	w.Deliver()
}

func TestSearchesByNameCostWhatHasChanged(t *testing.T) {
	w := ecs.NewWorld()
	crates, hero := spawnMany(w, 5000, ecs.Name("crate")), w.Spawn(ecs.Name("hero"))
	w.Find("hero")
	w.Deliver()
	want(t, "the entities indexed after one search", w.NamesIndexed(), 0)
	searchUntilIndexed(w)

	w.Destroy(crates[0])
	*ecs.Write[ecs.Name](w).Edit(crates[1]) = "barrel"
	before := w.NamesCompared()
	wantEntities(t, "found", []ecs.Entity{w.Find("hero"), w.Find("crate"), w.Find("barrel"), w.Find("ghost")}, hero, crates[2], crates[1], ecs.Entity{})
	if compared := w.NamesCompared() - before; compared > 20 {
		t.Errorf("four searches compared %d names", compared)
	}

	for _, e := range crates {
		w.Destroy(e)
	}
	w.Deliver()
	want(t, "the entities indexed once most have gone", w.NamesIndexed(), 0)
	want(t, "the hero", w.Find("hero"), hero)
}

func TestTheIndexOfNamesAgreesWithAScan(t *testing.T) {
	type marker struct{}
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2))
	names, markers := ecs.Component[ecs.Name](w), ecs.Component[marker](w)
	all := spawnMany(w, 100, ecs.Name("0"))
	searchUntilIndexed(w)
	check := func() {
		name := strconv.Itoa(random.IntN(4))
		wanted := slices.DeleteFunc(slices.Clone(all), func(e ecs.Entity) bool { return !w.Alive(e) || w.Name(e) != name })
		wantEntities(t, "all of a name", w.FindAll(name), wanted...)
		want(t, "the oldest", w.Find(name), append(wanted, ecs.Entity{})[0])
	}
	edit := func() {
		e, name := all[random.IntN(len(all))], ecs.Name(strconv.Itoa(random.IntN(4)))
		switch random.IntN(8) {
		case 0:
			all = append(all, w.Spawn(name))
		case 1:
			w.Destroy(e)
		case 2:
			names.Remove(e)
		case 3:
			names.Set(e, name)
		case 4:
			markers.Set(e, marker{})
		case 5:
			w.SetActive(e, !w.Active(e))
		case 6:
			if late := names.Edit(e); late != nil {
				check()
				*late = name
			}
		default:
			w.Deliver()
		}
		check()
	}
	for range 1000 {
		edit()
		w.Defer(func() { edit(); edit() })
	}
	want(t, "there is an index", w.NamesIndexed() > 0, true)
}
