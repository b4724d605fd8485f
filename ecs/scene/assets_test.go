package scene

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/ecs"
)

func TestAnAssetThatASceneLacksIsNotTakenFromTheDisk(t *testing.T) {
	const text = `{"version": 1,
		"prefabs": {"unused": {"components": {"Look": {"image": "spare.png"}}}},
		"entities": [
			{"components": {"Look": {"image": "./lost.png"}, "Scripts": {"Horn": {"sound": {"$path": "horn.wav"}}}}},
			{"components": {"Look": {"image": "../outside.png"}}},
			{"components": {"Look": {"image": "/art//rooted.png"}}}]}`
	w, r := ecs.NewWorld(), testRegistry()
	level, err := r.Load(w, fstest.MapFS{"level.json": {Data: []byte(text)}}, "level.json")
	must(t, err)
	for _, name := range []string{"lost.png", "./lost.png", "spare.png", "horn.wav", "../outside.png", "/art//rooted.png"} {
		if AssetFS(w, name) == nil {
			t.Errorf("%s is left to the operating system", name)
		}
	}
	wantEqual(t, AssetFS(w, "named by code.png") == nil, true)

	_, err = r.Load(w, fstest.MapFS{"patch.json": {Data: []byte(`{"version": 1}`)}, "horn.wav": {}}, "patch.json")
	must(t, err)
	_, err = fs.Stat(AssetFS(w, "horn.wav"), "horn.wav")
	must(t, err)

	t.Chdir(t.TempDir())
	must(t, os.WriteFile("disk.json", []byte(withComponent(`"Look": {"image": "lost.png"}`)), 0o600))
	_, err = r.LoadFile(w, "disk.json")
	must(t, err)
	wantEqual(t, AssetFS(w, "lost.png") == nil, true)

	level.Unload()
	wantEqual(t, AssetFS(w, "spare.png") == nil, true)
}
