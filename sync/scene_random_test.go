package sync_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/sync"
)

func oldestFirst(w *ecs.World) []ecs.Entity {
	q := ecs.NewQuery(w)
	q.IncludeInactive()
	return slices.SortedFunc(q.Entities(), ecs.Entity.Compare)
}

// dice fills a world with built-in components, valid or not.
type dice struct {
	*rapid.T
	entities []ecs.Entity
}

func (d dice) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(d.T, "die") == n }

func (d dice) number() float64 {
	odd := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), -1})
	return rapid.OneOf(rapid.Float64Range(0.1, 3), rapid.Float64Range(0.1, 3), rapid.Float64(), odd).Draw(d.T, "number")
}

func (d dice) shape() geom.Shape {
	points := make([]geom.Vec2, rapid.IntRange(0, 4).Draw(d.T, "points"))
	for i := range points {
		points[i] = geom.V(d.number(), d.number())
	}
	x, y := d.number(), d.number()
	return rapid.SampledFrom([]geom.Shape{
		geom.Box(x, y), geom.Circle(x), geom.Capsule(x, y), geom.Segment(geom.V(x, y), geom.V(y, x)),
		geom.Polygon(points...), geom.Chain(points...), geom.Loop(points...), {},
	}).Draw(d.T, "shape")
}

func (d dice) entity() ecs.Entity { return rapid.SampledFrom(d.entities).Draw(d.T, "entity") }

func (d dice) text() string {
	return rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"mono", "a.ttf", "levels/b.png", "\xff\"\n"})).Draw(d.T, "text")
}

func (d dice) fill(v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *ecs.Entity:
		*p = d.entity()
	case *geom.Shape:
		*p = d.shape()
	case *render.Color:
		*p = render.Hex(rapid.Uint32().Draw(d.T, "rgb")).WithAlpha(rapid.Byte().Draw(d.T, "alpha"))
	case *render.Params:
		*p = render.Params{d.text(): {d.number()}, "none": nil}
	case *script.Scripts:
		*p = script.Use(d.text(), script.Props{"x": d.number(), "Who": []ecs.Entity{d.entity()}, "area": d.shape(), "s": d.text()})
		(*p)[0].Disabled = d.oneIn(2)
	default:
		d.fillByKind(v)
	}
}

func (d dice) fillByKind(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case !field.IsExported() || !d.oneIn(2):
			case field.Tag.Get("scene") == ",path" || field.Name == "Font":
				value.SetString(rapid.SampledFrom([]string{"mono", "a.ttf", "levels/b.png", "../ü.png"}).Draw(d.T, "path"))
			default:
				d.fill(value)
			}
		}
	case v.Kind() == reflect.String:
		v.SetString(d.text())
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanFloat():
		v.SetFloat(d.number())
	case v.CanInt():
		v.SetInt(rapid.Int64().Draw(d.T, "int"))
	default:
		v.SetUint(rapid.Uint64().Draw(d.T, "uint"))
	}
}

func (d dice) populate(w *ecs.World) {
	for range rapid.IntRange(1, 6).Draw(d.T, "entities") {
		d.entities = append(d.entities, w.Spawn(ecs.Name(d.text())))
	}
	components := rapid.SampledFrom(sync.NewRegistry().Components())
	for range rapid.IntRange(1, 25).Draw(d.T, "components") {
		typ, e := w.Type(components.Draw(d.T, "type").Type), d.entity()
		value := reflect.New(typ.Reflect()).Elem()
		value.Set(reflect.ValueOf(typ.Default()))
		d.fill(value)
		typ.Set(e, value.Interface())
		typ.SetEnabled(e, !d.oneIn(6))
		if d.oneIn(3) {
			w.Type(components.Draw(d.T, "removed").Type).Remove(e)
		}
	}
	for i, e := range d.entities {
		_ = w.SetParent(e, d.entities[rapid.IntRange(0, i).Draw(d.T, "parent")]) // itself is refused, and leaves it a root
		w.SetActive(e, !d.oneIn(6))
		if d.oneIn(3) {
			w.AddTag(e, d.text())
		}
	}
	if d.oneIn(3) {
		w.Destroy(d.entity())
	}
	d.fill(reflect.ValueOf(physics.SettingsOf(w)).Elem())
}

// sameButForTheFile compares components of two worlds, ignoring what a file changes by design.
func sameButForTheFile(originals, twins []ecs.Entity) cmp.Options {
	place := func(e ecs.Entity) int { return max(slices.Index(originals, e), slices.Index(twins, e)) }
	zeroIsDefault := func(p cmp.Path) bool {
		field, ok := p.Last().(cmp.StructField)
		if !ok {
			return false
		}
		declared, _ := p.Index(-2).Type().FieldByName(field.Name())
		a, b := field.Values()
		return (declared.Tag.Get("scene") == ",omitzero" || a.Type() == reflect.TypeFor[render.Viewport]()) && (a.IsZero() || b.IsZero())
	}
	return cmp.Options{
		cmp.Comparer(func(a, b ecs.Entity) bool { return place(a) == place(b) }),
		cmp.Comparer(func(a, b geom.Shape) bool {
			return fmt.Sprint(a, a.AppendPoints(nil)) == fmt.Sprint(b, b.AppendPoints(nil))
		}),
		cmp.FilterPath(zeroIsDefault, cmp.Ignore()),
		cmpopts.EquateNaNs(), cmpopts.EquateEmpty(), cmpopts.EquateComparable(render.Color{}), cmpopts.IgnoreUnexported(physics.Mover{}),
		cmpopts.IgnoreFields(physics.Rest{}, "Paired"), cmpopts.IgnoreFields(script.Script{}, "Props"),
	}
}

func TestAnyWorldCanBeSavedAndLoadedAgain(t *testing.T) {
	components := sync.NewRegistry().Components()
	rapid.Check(t, func(rt *rapid.T) {
		g, loaded := newGame(t, sync.Config{Physics: box2d.New(), Workers: 1}), ecs.NewWorld()
		g.w.SetErrorHandler(func(error) {})
		dice{T: rt}.populate(g.w)
		g.run(rapid.IntRange(0, 2).Draw(rt, "frames"))

		originals, twins := oldestFirst(g.w), copyThroughAFile(rt, g.w, loaded).Entities()
		describe := func(w *ecs.World, e ecs.Entity) map[string]any {
			all := map[string]any{"name": w.Name(e), "parent": w.Parent(e), "active": w.Active(e), "tags": w.Tags(e)}
			for _, c := range components {
				all[c.Alias] = []any{w.Type(c.Type).Get(e), w.Type(c.Type).Enabled(e)}
			}
			return all
		}
		if len(twins) != len(originals) {
			rt.Fatalf("%d entities came back as %d", len(originals), len(twins))
		}
		for i, e := range originals {
			if diff := cmp.Diff(describe(g.w, e), describe(loaded, twins[i]), sameButForTheFile(originals, twins)); diff != "" {
				rt.Fatalf("%v (-saved +loaded):\n%s", e, diff)
			}
		}
	})
}
