package tiled_test

import (
	"image"
	"image/png"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

var engines = map[string]func() (driver.Backend, error){
	"box2d": func() (driver.Backend, error) { return box2d.New(), nil },
}

func onEachEngine(t *testing.T, test func(t *testing.T, config sync.Config)) {
	t.Helper()
	for name, create := range engines {
		t.Run(name, func(t *testing.T) {
			backend, err := create()
			must(t, err)
			test(t, sync.Config{Physics: backend})
		})
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateComparable(render.Color{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func newRegistry() *scene.Registry {
	r := sync.NewRegistry()
	tiles.Register(r)
	level.Register(r)
	return r
}

// files returns the art of testdata, and more files given by name and text in turn.
func files(tb testing.TB, more ...string) fstest.MapFS {
	tb.Helper()
	all := fstest.MapFS{}
	art, err := fs.Glob(os.DirFS("testdata"), "art/*")
	must(tb, err)
	for _, name := range art {
		data, err := os.ReadFile("testdata/" + name)
		must(tb, err)
		all[name] = &fstest.MapFile{Data: data}
	}
	for i := 0; i < len(more); i += 2 {
		all[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	return all
}

// smallMap has 2x2 cells of 8 pixels.
func smallMap(body string) string {
	return `<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">` + body + `</map>`
}

const ells = `<tileset firstgid="1" source="art/ells.tsx"/>`

func objects(body string) string { return `<objectgroup name="things">` + body + `</objectgroup>` }

func ground(csv string) string {
	return `<layer name="ground" width="2" height="2"><data encoding="csv">` + csv + `</data></layer>`
}

// loaded is a project with all its levels in a world.
type loaded struct {
	*level.Project
	t *testing.T
	w *ecs.World
}

func load(t *testing.T, fsys fs.FS, name string, config tiled.Config) loaded {
	t.Helper()
	p, err := tiled.Open(newRegistry(), fsys, name, config)
	must(t, err)
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	must(t, p.Load(w))
	return loaded{p, t, w}
}

// loadMap loads "a.tmx" with a text, beside more files.
func loadMap(t *testing.T, text string, more ...string) loaded {
	t.Helper()
	return load(t, files(t, append(more, "a.tmx", text)...), "a.tmx", tiled.Config{})
}

func loadSample(t *testing.T, name string) loaded {
	t.Helper()
	l := load(t, os.DirFS("testdata"), name, tiled.Config{})
	equal(t, "warnings", l.Warnings(), nil)
	return l
}

func (l loaded) frame(config sync.Config) *sync.Frame {
	l.t.Helper()
	frame, err := sync.New(l.w, config)
	must(l.t, err)
	l.t.Cleanup(func() { must(l.t, frame.Close()) })
	tiles.Attach(frame)
	return frame
}

func (l loaded) saved() string {
	l.t.Helper()
	var out strings.Builder
	must(l.t, newRegistry().Save(l.w, &out, "saved.json"))
	return out.String()
}

// get returns a component of the entity with a name.
func get[T any](l loaded, name string) T {
	l.t.Helper()
	component, ok := ecs.Read[T](l.w).Get(l.w.Find(name))
	if !ok {
		l.t.Fatalf("%q has no %T", name, component)
	}
	return component
}

func has[T any](l loaded, name string) bool {
	_, ok := ecs.Read[T](l.w).Get(l.w.Find(name))
	return ok
}

// below returns the components of the children of the entity with a name.
func below[T any](l loaded, name string) (all []T) {
	for child := range l.w.Children(l.w.Find(name)) {
		all = append(all, ecs.Read[T](l.w).MustGet(child))
	}
	return all
}

// reference returns Tiled's picture of a sample.
func reference(t *testing.T, sample string) image.Image {
	t.Helper()
	file, err := os.Open("testdata/" + sample + ".png")
	must(t, err)
	defer file.Close() //nolint:errcheck // it was only read
	picture, err := png.Decode(file)
	must(t, err)
	return picture
}
