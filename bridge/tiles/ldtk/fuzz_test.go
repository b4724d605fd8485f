package ldtk_test

import (
	"encoding/json"
	"errors"
	"image"
	"io"
	"maps"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

// survive checks that a project is refused with the name of a file and no trace, or else saves and runs.
// Separate is the file "b" beside the project, which may hold one of its levels.
func survive(t *testing.T, data, separate []byte) {
	files := filesOf(t, nil)
	files[projectFile].Data, files["maps/b"] = data, &fstest.MapFile{Data: separate}
	g, err := try(files, ldtk.Config{Collision: ldtk.AllSolid})
	mistake, placed := errors.AsType[*scene.Error](err)
	if _, panicked := errors.AsType[*ecs.PanicError](err); panicked || err != nil && (g.w.Len() > 0 || !placed || mistake.File == "") {
		t.Fatalf("%v, with %d entities left", err, g.w.Len())
	}
	if err != nil {
		return
	}
	must(t, newRegistry().Save(g.w, io.Discard, "save.json"))
	g.w.SetErrorHandler(func(error) {})
	g.w.Spawn(render.Camera{})
	frame, err := sync.New(g.w, sync.Config{Physics: box2d.New(), Render: soft.New()})
	must(t, err)
	tiles.Attach(frame)
	must(t, frame.Tick(time.Second/60, nil, image.Pt(16, 16)))
	must(t, frame.Close())
}

func FuzzText(f *testing.F) {
	data, err := os.ReadFile("testdata/cave.ldtk")
	must(f, err)
	f.Add(data, []byte{})
	f.Add(encode(f, project(nil, room("A").with(obj{"externalRelPath": "b"}))).Data,
		encode(f, room("A", entities(entity("E", field("Body_mass", "Float", 1))), ground, tileLayer("L", tile(0, 0, 1)))).Data)
	f.Fuzz(survive)
}

// FuzzValues keeps the JSON well formed, and puts odd values in its places.
func FuzzValues(f *testing.F) {
	odd := []any{nil, 0, -1, 1, 3, 0.5, 1e-9, 16384, 65535, 262144, -262144, 1 << 31, 1e300, "", "Repeat", "NineSlice", "Cover", true, []any{}, obj{}}
	picture := entity("E", field("Body_mass", "Float", 1), field("route", "Array<Point>", []obj{{"cx": 1}}), field("to", "EntityRef", obj{"entityIid": "E-id"})).
		with(obj{"__tile": obj{"tilesetUid": 1, "x": 1, "y": 1, "w": 4, "h": 4}})
	seed := encode(f, project(obj{
		"layers": []obj{{
			"uid": 2, "gridSize": side, "parallaxFactorX": 0.5, "parallaxScaling": true, "tilePivotX": 0, "intGridValues": []obj{{"value": 1}},
		}},
		"entities": []obj{{"uid": 3, "pivotX": 1, "tileRenderMode": "FitInside", "nineSliceBorders": []int{1, 1, 1, 1}}},
	}, room("A", entities(picture), ground, layer("Old", "IntGrid").with(obj{"intGrid": []obj{{"coordId": 1, "v": 0}}}),
		tileLayer("L", tile(0, 0, 1), tile(1, 1, 2).with(obj{"f": 1, "a": 0.5})).with(obj{"__pxTotalOffsetX": 1, "__opacity": 1}),
	).with(obj{"worldX": 0, "bgRelPath": "a.png", "bgPos": "Cover", "__bgPos": obj{"scale": []int{1, 1}, "topLeftPx": []int{0, 0}, "cropRect": []int{0, 0, 4, 4}}}))).Data
	for place := range byte(150) {
		f.Add([]byte{place, place})
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		var file any
		must(t, json.Unmarshal(seed, &file))
		places := setters(file, nil)
		for ; len(edits) >= 2; edits = edits[2:] {
			places[int(edits[0])%len(places)](odd[int(edits[1])%len(odd)])
		}
		survive(t, encode(t, file.(map[string]any)).Data, nil)
	})
}

// setters appends a function to replace each value within one.
func setters(value any, all []func(any)) []func(any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = setters(value[key], append(all, func(v any) { value[key] = v }))
		}
	case []any:
		for i := range value {
			all = setters(value[i], append(all, func(v any) { value[i] = v }))
		}
	}
	return all
}
