package scene

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

type solid struct {
	Shape             geom.Shape
	Density, Friction float64
	Sensor            bool
}

func (solid) Declare(t *ecs.Type) { t.SetDefault(solid{Density: 1, Friction: 0.6}) }

type look struct {
	Image  string                       `scene:",path"`
	Window struct{ X, Y, W, H float32 } `scene:",list"`
	Mood   mood
	Layer  int8
}

type mood uint8

var moodNames = []string{"idle", "calm", "veryAngry"}

func (m mood) MarshalText() ([]byte, error) { return []byte(moodNames[m]), nil }

func (m *mood) UnmarshalText(text []byte) error {
	i := slices.Index(moodNames, string(text))
	if i < 0 {
		return fmt.Errorf("no such mood: %s", text)
	}
	*m = mood(i)
	return nil
}

type link struct {
	A, B    ecs.Entity
	Others  []ecs.Entity
	Grudges map[ecs.Entity]int
}

type weather struct {
	Wind geom.Vec2
	Hz   float64
}

func testRegistry() *Registry {
	r := NewRegistry()
	Register[solid](r, "Solid", "Physics")
	Register[look](r, "Look", "Art")
	Register[link](r, "Link", "Physics")
	Register[everything](r, "Everything", "Test")
	RegisterSection(r, "weather", weather{Hz: 60}, ecs.WriteResource[weather])
	return r
}

const levelName = "levels/level.json"

func levelText(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/level.json")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func holding(text string) fstest.MapFS { return fstest.MapFS{levelName: {Data: []byte(text)}} }

func withEntities(list string) string { return `{"version": 1, "entities": [` + list + `]}` }

func mustLoad(tb testing.TB, r *Registry, text string) (*ecs.World, *Scene) {
	tb.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { tb.Error(err) })
	s, err := r.Load(w, holding(text), levelName)
	if err != nil {
		tb.Fatal(err)
	}
	w.Deliver()
	return w, s
}

func mustSave(tb testing.TB, r *Registry, w *ecs.World) string {
	tb.Helper()
	var out bytes.Buffer
	if err := r.Save(w, &out, levelName); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// roundTrip returns w saved and loaded, having checked that this saves the same.
func roundTrip(tb testing.TB, r *Registry, w *ecs.World) (*ecs.World, *Scene) {
	tb.Helper()
	first := mustSave(tb, r, w)
	loaded, s := mustLoad(tb, r, first)
	wantEqual(tb, mustSave(tb, r, loaded), first)
	return loaded, s
}

func wantEqual[T any](tb testing.TB, got, want T) {
	tb.Helper()
	sameEntity := cmp.Comparer(func(a, b ecs.Entity) bool { return a == b })
	sameShape := cmp.Comparer(func(a, b geom.Shape) bool { return a == b })
	if diff := cmp.Diff(want, got, sameEntity, sameShape); diff != "" {
		tb.Fatalf("(-want +got):\n%s", diff)
	}
}

func wantError(tb testing.TB, err error, part string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		tb.Fatalf("got the error %v\nwant one with %s", err, part)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func get[T any](w *ecs.World, e ecs.Entity) T { return ecs.Read[T](w).MustGet(e) }

func namesOf(w *ecs.World, entities []ecs.Entity) string {
	var names []string
	for _, e := range entities {
		names = append(names, w.Name(e))
	}
	return strings.Join(names, " ")
}
