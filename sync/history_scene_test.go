package sync_test

import (
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/sync"
)

func TestALoadedSceneGoesBackWithItsEntities(t *testing.T) {
	g := newGame(t, sync.Config{History: 8})
	files := fstest.MapFS{"a.json": {Data: []byte(`{"version": 1, "entities": [{"id": "crate", "name": "crate"}]}`)}}
	g.run(1)
	loaded, err := sync.NewRegistry().Load(g.w, files, "a.json")
	g.must(err)
	crate := loaded.Entity("crate")
	g.run(1)
	g.must(loaded.Reload())
	g.run(1)

	g.must(g.Restore(2))
	want(t, "the crate from before the reload", loaded.Entity("crate"), crate)
	g.must(loaded.Reload())
	want(t, "the old crate lives", g.w.Alive(crate), false)
	want(t, "the new crate lives", g.w.Alive(loaded.Entity("crate")), true)

	g.must(g.Restore(1))
	g.w.Spawn()
	g.w.Spawn() // under the handle that the new crate had
	loaded.Unload()
	want(t, "the entities left by a scene whose load was undone", g.w.Len(), 2)
}
