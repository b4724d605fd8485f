package sync_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

func TestASavedGameFindsItsEmbeddedAssetsFromAnyFolder(t *testing.T) {
	files := fstest.MapFS{"art/hero.png": {}, "levels/one.json": {Data: []byte(`{"version": 1,
		"prefabs": {"hero": {"components": {"Sprite": {"texture": "../art/hero.png"}}}},
		"entities": [{"name": "hero", "prefab": "hero"}]}`)}}
	for _, bySetFS := range []bool{false, true} {
		g, registry, saves := newGame(t, sync.Config{}), sync.NewRegistry(), t.TempDir()
		first, second, disk := filepath.Join(saves, "1.json"), filepath.Join(saves, "2.json"), filepath.Join(saves, "photo.png")
		if bySetFS {
			render.TexturesOf(g.w).SetFS(files)
			g.w.Spawn(ecs.Name("hero"), render.Sprite{Texture: "art/hero.png"})
		} else {
			_, err := registry.Load(g.w, files, "levels/one.json")
			g.must(err)
		}
		g.must(os.WriteFile(disk, nil, 0o600))
		g.w.Spawn(ecs.Name("photo"), render.Sprite{Texture: disk})
		g.must(registry.SaveFile(g.w, first))

		t.Chdir(t.TempDir())
		w := ecs.NewWorld()
		_, err := registry.LoadFile(w, first)
		g.must(err)
		g.must(registry.SaveFile(w, second))
		sprites := ecs.Read[render.Sprite](w)
		want(t, "the embedded texture", sprites.MustGet(w.Find("hero")).Texture, "art/hero.png")
		want(t, "the one on the disk", sprites.MustGet(w.Find("photo")).Texture, filepath.ToSlash(disk))
		if !bySetFS {
			e, err := scene.Instantiate(w, "hero")
			g.must(err)
			want(t, "the prefab's", sprites.MustGet(e).Texture, "art/hero.png")
		}
		a, _ := os.ReadFile(first)
		b, _ := os.ReadFile(second)
		want(t, "the file saved again", string(b), string(a))
	}
}
