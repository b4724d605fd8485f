package render_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

// levelPack holds a scene with a poster, and its texture.
func levelPack(tb testing.TB, c render.Color) fstest.MapFS {
	return fstest.MapFS{
		"level.json": {Data: []byte(`{"version": 1, "entities": [{"components": {"Sprite": {"shape": {"box": [8, 8]}, "texture": "wall.png"}}}]}`)},
		"wall.png":   pngOf(tb, stripes(c)),
	}
}

func (s *stage) loadPack(pack fs.FS) *scene.Scene {
	s.tb.Helper()
	level, err := sync.NewRegistry().Load(s.World, pack, "level.json")
	if err != nil {
		s.tb.Fatal(err)
	}
	s.frame()
	return level
}

func TestASceneShowsTheTexturesOfItsOwnFileSystem(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		first := s.loadPack(levelPack(t, red))
		s.wantColor(0, 0, red)
		first.Unload()
		s.loadPack(levelPack(t, green))
		s.wantColor(0, 0, green)

		mod := s.loadPack(levelPack(t, blue))
		s.wantColor(0, 0, blue)
		mod.Unload()
		s.frame()
		s.wantColor(0, 0, green)
		s.wantReports()
	})
}

func TestASceneSuppliesATextureThatWasMissing(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		s.Spawn(render.Sprite{Shape: poster, Texture: "wall.png", Order: 1})
		s.frame()
		s.wantReports("placeholder")
		level := s.loadPack(levelPack(t, green))
		s.wantColor(0, 0, green)

		level.Unload()
		s.frame()
		s.wantColor(0, 0, green)
		s.wantReports()
	})
}

func TestScenesOfOneFileSystemReadATextureOnce(t *testing.T) {
	type (
		byPointer    struct{ *fstest.MapFS }
		incomparable struct{ fs.FS }
	)
	files := levelPack(t, red)
	for _, pack := range []fs.FS{files, byPointer{&files}, incomparable{files}} {
		s := newStage(t, driver.Null{})
		s.loadPack(pack)
		created := s.backend.created
		s.loadPack(pack)
		s.idle(3)
		wantCount(t, "textures made by the second scene", s.backend.created-created, 0)
		wantCount(t, "allocations", int(testing.AllocsPerRun(10, func() { s.frame() })), 0)
	}
}
