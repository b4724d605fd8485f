package sync_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func TestTextLoadsAndSavesWithItsStyleInline(t *testing.T) {
	const text = `{"content": "Exit", "font": "mono", "size": 2, "color": "#3fe070", "align": "center", "anchor": "baseline", "order": 3}`
	w, registry := ecs.NewWorld(), sync.NewRegistry()
	files := fstest.MapFS{"a.json": {Data: []byte(`{"version": 1, "entities": [{"id": "sign", "components": {"Text": ` + text + `}}]}`)}}
	level, err := registry.Load(w, files, "a.json")
	if err != nil {
		t.Fatal(err)
	}
	want(t, "the anchor", ecs.Read[render.Text](w).MustGet(level.Entity("sign")).Anchor, render.AnchorBaseline)
	var saved bytes.Buffer
	if err := registry.Save(w, &saved, "a.json"); err != nil || !bytes.Contains(saved.Bytes(), []byte(text)) {
		t.Errorf("saved %s, with the error %v", &saved, err)
	}
}
