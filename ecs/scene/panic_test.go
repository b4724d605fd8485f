package scene

import (
	"errors"
	"io"
	"io/fs"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

// fuse panics wherever its text says.
type fuse struct {
	When   string
	Target ecs.Entity
}

type plainFuse fuse

func (f fuse) MarshalScene() (any, error) {
	if f.When == "saved" {
		panic("boom")
	}
	return plainFuse(f), nil
}

func (f *fuse) UnmarshalScene(decode func(any) error) error {
	err := decode((*plainFuse)(f))
	if f.When == "checked" || f.When == "linked" && !f.Target.IsZero() {
		panic("boom")
	}
	return err
}

type textFuse struct{ lit bool }

func (textFuse) MarshalText() ([]byte, error) { panic("boom") }
func (*textFuse) UnmarshalText([]byte) error  { panic("boom") }

type declaredFuse struct{}

func (declaredFuse) Declare(*ecs.Type) { panic("boom") }

type failingStream struct{}

func (failingStream) Open(string) (fs.File, error) { panic("boom") }
func (failingStream) Write([]byte) (int, error)    { panic("boom") }

func fuseRegistry() *Registry {
	r := testRegistry()
	Register[fuse](r, "Fuse", "Test")
	Register[textFuse](r, "TextFuse", "Test")
	Register[declaredFuse](r, "DeclaredFuse", "Test")
	RegisterSection(r, "fuse", fuse{}, ecs.WriteResource[fuse])
	return r
}

func wantPanicError(t *testing.T, err error, text string) {
	t.Helper()
	wantError(t, err, text+" panicked: boom")
	if !errors.As(err, new(*ecs.PanicError)) {
		t.Errorf("%v does not wrap the panic", err)
	}
}

func withUnreachableSection(r *Registry) *Registry {
	RegisterSection(r, "lost", weather{}, func(ecs.Scope) *weather { panic("boom") })
	return r
}

func TestAPanicWhileSavingIsAnError(t *testing.T) {
	r := fuseRegistry()
	BeforeSave(r, func(*ecs.World, ecs.Entity, *solid) { panic("boom") })
	for want, component := range map[string]any{
		`"bomb": Fuse: MarshalScene`:       fuse{When: "saved"},
		`"bomb": TextFuse: MarshalText`:    textFuse{lit: true},
		`"bomb": Solid: a BeforeSave hook`: solid{},
	} {
		w := ecs.NewWorld()
		w.Spawn(ecs.Name("bomb"), component)
		wantPanicError(t, r.Save(w, io.Discard, levelName), want)
	}
	wantPanicError(t, r.Save(ecs.NewWorld(), failingStream{}, levelName), "the writer")
	wantPanicError(t, withUnreachableSection(r).Save(ecs.NewWorld(), io.Discard, levelName), "level.json: saving")
}

func TestAPanicWhileLoadingIsAnErrorAndChangesNothing(t *testing.T) {
	r, files := fuseRegistry(), holding(`{"version": 1, "weather": {"hz": 30}, "entities": [{"id": "old", "tags": ["a"]}]}`)
	w := ecs.NewWorld()
	level, err := r.Load(w, files, levelName)
	must(t, err)
	before, old := mustSave(t, r, w), level.Entity("old")
	w.OnInitialized(func(e ecs.Entity) { t.Errorf("%v was announced", e) })
	w.OnDestroyed(func(e ecs.Entity) { t.Errorf("%v was destroyed", e) })

	const others = `{"id": "new", "tags": ["a"], "active": false, "children": [{}]}`
	bomb := func(rest string) string { return withEntities(others + `, {"name": "bomb", ` + rest + `}`) }
	beside := func(section string) string {
		return `{"version": 1, "weather": {"hz": 5}, ` + section + `, "entities": [` + others + `]}`
	}
	for text, want := range map[string]string{
		bomb(`"components": {"Fuse": {"when": "checked"}}`):                 `1:134: entity "bomb": Fuse: UnmarshalScene`,
		bomb(`"components": {"Fuse": {"when": "linked", "target": "new"}}`): `1:134: entity "bomb": Fuse: UnmarshalScene`,
		bomb(`"components": {"TextFuse": "a"}`):                             `entity "bomb": TextFuse: UnmarshalText`,
		bomb(`"components": {"DeclaredFuse": {}}`):                          levelName,
		beside(`"fuse": {"when": "linked", "target": "new"}`):               `fuse: UnmarshalScene`,
		beside(`"lost": {}`):                                                "level.json: loading",
	} {
		level.registry, files[levelName].Data = withUnreachableSection(fuseRegistry()), []byte(text)
		wantPanicError(t, level.Reload(), want)
		wantEqual(t, mustSave(t, r, w), before)
		wantEqual(t, level.Entities(), []ecs.Entity{old})
		wantEqual(t, w.FindTagged("a"), []ecs.Entity{old})
	}
	_, err = r.Load(w, failingStream{}, levelName)
	wantPanicError(t, err, levelName)
}

func TestAPrefabThatPanicsLeavesNoInstance(t *testing.T) {
	w, _ := mustLoad(t, fuseRegistry(), `{"version": 1, "prefabs": {"bomb": {"id": "self", "children": [{}],
		"components": {"Fuse": {"when": "linked", "target": "self"}}}}}`)
	_, err := Instantiate(w, "bomb")
	wantPanicError(t, err, "UnmarshalScene")
	wantEqual(t, w.Len(), 0)
}

func TestAReloadEndsTheOldEntitiesBeforeItAnnouncesTheNew(t *testing.T) {
	w, level := mustLoad(t, testRegistry(), withEntities(`{"name": "a"}`))
	var heard []string
	w.OnInitialized(func(e ecs.Entity) { heard = append(heard, "+"+w.Name(e)) })
	w.OnDestroyed(func(e ecs.Entity) { heard = append(heard, "-"+w.Name(e)) })
	w.Defer(func() {
		w.Spawn(ecs.Name("earlier"))
		must(t, level.Reload())
	})
	wantEqual(t, heard, []string{"+earlier", "-a", "+a"})
}
