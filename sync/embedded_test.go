package sync_test

import (
	"bytes"
	"io/fs"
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

func TestAGameRunInItsSourceFolderSavesNamesThatItCanLoad(t *testing.T) {
	saves, embedded := t.TempDir(), fstest.MapFS{"hero.png": {}}
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		files  fs.FS
		dir    string
		marked bool
	}{{embedded, saves, true}, {embedded, ".", false}, {os.DirFS("."), saves, false}} {
		g, save := newGame(t, sync.Config{}), filepath.Join(c.dir, "save.json")
		g.must(os.WriteFile("hero.png", nil, 0o600))
		render.TexturesOf(g.w).SetFS(c.files)
		g.w.Spawn(render.Sprite{Texture: "hero.png"})
		g.must(sync.NewRegistry().SaveFile(g.w, save))
		if text, _ := os.ReadFile(save); bytes.Contains(text, []byte(`"fs://hero.png"`)) != c.marked {
			t.Errorf("from a %T, %s holds\n%s", c.files, save, text)
		}
	}
}

func TestAnArchiveCannotNameAnEmbeddedAssetOutsideItself(t *testing.T) {
	w, files := ecs.NewWorld(), fstest.MapFS{"a.json": {Data: []byte(`{"version": 1, "entities": [{"components": {"Sprite": {"texture": "fs://../photo.png"}}}]}`)}}
	if _, err := sync.NewRegistry().Load(w, files, "a.json"); err != nil || scene.AssetFS(w, "../photo.png") == nil {
		t.Errorf("the asset would be read from the disk; the error is %v", err)
	}
}
