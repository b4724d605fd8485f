package render_test

import (
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func TestSceneFilesHoldLightingAndPostEffects(t *testing.T) {
	s := softStage(t)
	level, err := sync.NewRegistry().Load(s.World, fstest.MapFS{"night.json": {Data: []byte(`{"version": 1, "entities": [
		{"components": {"Ambient": {"color": "#000000"}}},
		{"components": {"Sprite": {"shape": {"box": [20, 20]}}, "NoCasting": {}}},
		{"components": {"Transform": {"position": [0, 5]}, "Light": {"color": "#00ff00", "radius": 3, "intensity": 100}}},
		{"components": {"Transform": {"position": [0, -5]}, "Water": {"shape": {"box": [20, 10]}, "reflectivity": 1}}},
		{"id": "map", "active": false, "components": {
			"Camera": {}, "NoLighting": {}, "PostEffect": {"source": "x", "params": {"tintColor": [1, 0.5, 0]}}}}
	]}`)}}, "night.json")
	if err != nil {
		t.Fatal(err)
	}
	s.frame()
	s.wantColor(0, 5, green)
	s.wantColor(0, -5, green)
	s.wantColor(8, 5, black)
	params := ecs.Read[render.PostEffect](s.World).MustGet(level.Entity("map")).Params
	if want := (render.Params{"tintColor": {1, 0.5, 0}}); !reflect.DeepEqual(params, want) {
		t.Errorf("the parameters are %v, want %v", params, want)
	}
}
