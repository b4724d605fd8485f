package tiled_test

import (
	"errors"
	"image"
	"io"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

// FuzzLoad feeds a map or a world, and one file that it may refer to: a tileset, a template or a map,
// as XML or JSON. What is refused leaves nothing behind, and what is accepted saves and runs.
func FuzzLoad(f *testing.F) {
	art, registry := files(f), newRegistry()
	f.Add(smallMap(`<tileset firstgid="1" source="b"/>`+ground("1,2,3,536870916")+objects(`<object gid="1" rotation="9"/>`)),
		strings.ReplaceAll(string(art["art/ells.tsx"].Data), "ells.png", "art/ells.png"), false)
	f.Add(`<map orientation="isometric" tilewidth="8" tileheight="4"><group opacity="1"><imagelayer repeatx="1"><image source="art/sky.png"/></imagelayer>`+
		objects(`<object id="1" template="b" x="1"/><object width="3" height="2"><ellipse/></object><object><text>a</text></object>`)+`</group></map>`,
		`<template><object>`+properties("Collider.density", "float", "2", "to", "object", "1")+`<polygon points="0,0 1,0 1,1"/></object></template>`, false)
	f.Add(`{"maps": [{"fileName": "b", "x": 1}], "patterns": [{"regexp": "(b)(1?)"}]}`, `{"orientation": "hexagonal", "infinite": true,
		"tilewidth": 8, "tileheight": 8, "layers": [{"type": "tilelayer", "chunks": [{"x": -16, "width": 1, "height": 1, "data": [0]}]}]}`, true)
	f.Add(`{"tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "source": "b"}], "layers": [
		{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2]},
		{"type": "objectgroup", "objects": [{"id": 1, "gid": 1, "properties": [{"name": "Body.mass", "type": "float", "value": 1}]}]}]}`,
		`{"type": "tileset", "tilewidth": 8, "tileheight": 8, "image": "art/ells.png", "tiles": [{"id": 0,
		"animation": [{"tileid": 1, "duration": 5}], "objectgroup": {"objects": [{"width": 8, "height": 4}]}}]}`, false)
	f.Add(`{"tilewidth": 8, "tileheight": 8, "layers": [{"type": "objectgroup", "objects": [{"id": 1, "template": "b"}]}]}`,
		`{"type": "template", "tileset": {"firstgid": 1, "source": "art/ells.tsx"}, "object": {"gid": 2, "width": 8, "height": 8}}`, false)
	for _, sample := range []string{"hexagonal.tmj", "infinite.tmx", "isometric.tmj", "layers.tmx", "staggered-rows.tmx"} {
		text, err := os.ReadFile("testdata/" + sample)
		must(f, err)
		f.Add(string(text), "", false)
	}
	f.Fuzz(func(t *testing.T, first, second string, isWorld bool) {
		name := map[bool]string{false: "a.tmx", true: "a.world"}[isWorld]
		fsys, w := maps.Clone(art), ecs.NewWorld()
		fsys[name], fsys["b"] = &fstest.MapFile{Data: []byte(first)}, &fstest.MapFile{Data: []byte(second)}
		p, err := tiled.Open(registry, fsys, name, tiled.Config{})
		if err == nil {
			err = p.Load(w)
		}
		if _, panicked := errors.AsType[*ecs.PanicError](err); panicked || err != nil && w.Len() > 0 {
			t.Fatalf("%v, with %d entities left", err, w.Len())
		}
		if err != nil {
			t.Log("refused:", err)
			return
		}
		must(t, registry.Save(w, io.Discard, "save.json"))
		w.SetErrorHandler(func(error) {}) // a map may hold values that a mirror leaves out
		w.Spawn(render.Camera{})
		frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New()})
		must(t, err)
		tiles.Attach(frame)
		must(t, frame.Tick(time.Second/60, nil, image.Pt(16, 16)))
		must(t, frame.Close())
	})
}
