package scene

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

// tower returns a file with prefabs p1 to pN, each made from the one before by the template.
func tower(n int, first, template string) string {
	var text strings.Builder
	text.WriteString(`{"version": 1, "prefabs": {"p0": ` + first)
	for i := range n {
		fmt.Fprintf(&text, `, "p%d": %s`, i+1, strings.ReplaceAll(template, "BELOW", fmt.Sprintf(`"p%d"`, i)))
	}
	return text.String() + fmt.Sprintf(`}, "entities": [{"prefab": "p%d"}]}`, n)
}

func TestLimitsAreEnforcedBeforeAnyExpansion(t *testing.T) {
	const doubling = `{"children": [{"prefab": BELOW}, {"prefab": BELOW}]}`
	r := testRegistry()
	for want, text := range map[string]string{
		"more than the limit of 5000000 entities":          tower(100, `{}`, doubling),
		"larger than the limit of 2048 MiB":                tower(20, `{"name": "`+strings.Repeat("x", 1<<16)+`"}`, doubling),
		"prefabs are nested deeper than the limit of 256":  tower(300, `{}`, `{"prefab": BELOW}`),
		"brackets are nested deeper than the limit of 256": strings.Repeat("[", 1<<20),
	} {
		allocations := testing.AllocsPerRun(1, func() {
			_, err := r.Load(ecs.NewWorld(), holding(text), levelName)
			wantError(t, err, want)
		})
		if allocations > 10_000 {
			t.Errorf("%s: it took %v allocations to find out", want, allocations)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	r, name := testRegistry(), filepath.Join(t.TempDir(), "huge.json")
	must(t, os.WriteFile(name, nil, 0o644))
	must(t, os.Truncate(name, r.limits.fileBytes+1))
	_, err := r.LoadFile(ecs.NewWorld(), name)
	wantError(t, err, "huge.json: the file is larger than the limit of 1024 MiB")
}

func TestSavingAndLoadingAgreeOnTheEntityLimit(t *testing.T) {
	r := testRegistry()
	r.limits.entities = 2
	w, _ := mustLoad(t, r, withEntities(`{}, {}`))
	roundTrip(t, r, w)
	w.Spawn()
	wantError(t, r.Save(w, io.Discard, levelName), "limit of 2 entities")
	_, err := r.Load(w, holding(withEntities(`{}, {}, {}`)), levelName)
	wantError(t, err, "limit of 2 entities")
}

// crowd returns a file of n entities, each of which refers to the next.
func crowd(n int) string {
	var list strings.Builder
	for i := range n {
		fmt.Fprintf(&list, `{"id": "e%d", "components": {"Transform": {"position": [%[1]d.5, 2]}, `+
			`"Solid": {"shape": {"box": [1, 1]}}, "Link": {"a": "e%d"}}},`+"\n", i, (i+1)%n)
	}
	return withEntities(list.String())
}

func TestAllocationsPerEntityDoNotGrowWithTheFile(t *testing.T) {
	r := testRegistry()
	perEntity := func(n int) float64 {
		text := crowd(n)
		return testing.AllocsPerRun(1, func() { mustLoad(t, r, text) }) / float64(n)
	}
	if few, many := perEntity(500), perEntity(10_000); many > few {
		t.Errorf("%v allocations for each of few entities, and %v for each of many", few, many)
	}
}

func benchmarkSizes(b *testing.B, prepare func(b *testing.B, text string) (run func())) {
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			run := prepare(b, crowd(n))
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/entity")
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, text string) func() {
		return func() { mustLoad(b, testRegistry(), text) }
	})
}

func BenchmarkSave(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, text string) func() {
		r := testRegistry()
		w, _ := mustLoad(b, r, text)
		return func() { must(b, r.Save(w, io.Discard, levelName)) }
	})
}
