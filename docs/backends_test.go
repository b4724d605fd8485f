// These tests hold the capability tables of backends.md to what each backend declares.
package docs_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	physics "github.com/tandem2d/tandem/bridge/physics/driver"
	render "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/ebiten"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/examples/arcade"
)

func TestBox2DColumn(t *testing.T)  { checkPhysicsColumn(t, box2d.New()) }
func TestArcadeColumn(t *testing.T) { checkPhysicsColumn(t, arcade.New()) }
func TestEbitenColumn(t *testing.T) { checkRenderColumn(t, ebiten.New()) }
func TestSoftColumn(t *testing.T)   { checkRenderColumn(t, soft.New()) }

// The SVG renderer is a program, which cannot be imported, so its source is read.
func TestSVGColumn(t *testing.T) {
	const declaresNothing = `Info() driver.Info { return driver.Info{Name: "svg"} }`
	if !strings.Contains(read(t, "../examples/svg/backend.go"), declaresNothing) {
		t.Fatal("the SVG renderer's Info has changed; bring its column and this test in line")
	}
	checkColumn(t, "svg", 0, allRenderCapabilities())
}

func allRenderCapabilities() render.Capability {
	return render.Null{}.Info().Capabilities | render.CapReadPixels
}

func checkPhysicsColumn(t *testing.T, backend physics.Backend) {
	t.Helper()
	info := backend.Info()
	checkColumn(t, info.Name, info.Capabilities, (physics.Null{}).Info().Capabilities)
	if err := backend.Close(); err != nil {
		t.Error(err)
	}
}

func checkRenderColumn(t *testing.T, backend render.Backend) {
	t.Helper()
	info := backend.Info()
	checkColumn(t, info.Name, info.Capabilities, allRenderCapabilities())
	if err := backend.Close(); err != nil {
		t.Error(err)
	}
}

type capabilities interface {
	~uint32 | ~uint64
	String() string
}

// checkColumn wants a row for each of all the capabilities, named as errors name it.
func checkColumn[C capabilities](t *testing.T, backend string, declared, all C) {
	t.Helper()
	want := map[string]string{}
	for feature := C(1); feature != 0; feature <<= 1 {
		if declared&feature != 0 {
			want[feature.String()] = "yes"
		} else if all&feature != 0 {
			want[feature.String()] = "no"
		}
	}
	if diff := cmp.Diff(want, column(t, backend)); diff != "" {
		t.Errorf("backends.md is wrong about %s (-declared +written):\n%s", backend, diff)
	}
}

// column returns the cells under a backend's name, by the first cell of their rows.
func column(t *testing.T, backend string) map[string]string {
	t.Helper()
	for block := range strings.SplitSeq(read(t, "backends.md"), "\n\n") {
		rows := strings.Split(block, "\n")
		header := cells(rows[0])
		if index := slices.Index(header, backend); header[0] == "Capability" && index > 0 {
			written := map[string]string{}
			for _, row := range rows[2:] {
				written[cells(row)[0]] = cells(row)[index]
			}
			return written
		}
	}
	t.Fatalf("backends.md has no capability table with a column for %s", backend)
	return nil
}

func cells(row string) []string { return strings.Split(strings.Trim(row, "| "), " | ") }

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
