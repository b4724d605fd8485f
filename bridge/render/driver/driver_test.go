package driver_test

import (
	"errors"
	"image"
	"math"
	"testing"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// The OpenGL backend's shaders read a record as six texels of 16 bytes.
func TestAnInstanceHasTheSizeThatShadersExpect(t *testing.T) {
	if size := unsafe.Sizeof(driver.Instance{}); size != 96 {
		t.Errorf("an Instance has %d bytes, want 96", size)
	}
}

func TestPlacementTurnsTheLongWayAndAppliesLocalFirst(t *testing.T) {
	in := driver.Instance{
		From:  driver.Pose{X: 10},
		To:    driver.PoseOf(geom.Pose{Position: geom.V(14, 8), Rotation: 2 * math.Pi}),
		Local: driver.AffineOf(geom.Affine{X: geom.V(2, 0), Y: geom.V(0, 1), Origin: geom.V(1, 0)}),
	}
	if got := in.Placement(0.25).Apply(geom.V(1, 0)); got.Sub(geom.V(11, 5)).Len() > 1e-6 {
		t.Errorf("the point is drawn at %v, want (11, 5)", got)
	}
}

func TestSetShapeReplacesTheEarlierShape(t *testing.T) {
	a, b, c := geom.V(3, -1), geom.V(-2, 4), geom.V(0, 5)
	outline := func(kind driver.Kind, count uint32, left, bottom, right, top float32) driver.Instance {
		return driver.Instance{Kind: kind, PointCount: count, Min: driver.Point{X: left, Y: bottom}, Max: driver.Point{X: right, Y: top}}
	}
	for shape, want := range map[geom.Shape]driver.Instance{
		{}:                    {},
		geom.Box(4, 2):        outline(driver.KindBox, 0, -2, -1, 2, 1),
		geom.Circle(3):        outline(driver.KindCircle, 0, -3, -3, 3, 3),
		geom.Capsule(2, 4):    outline(driver.KindCapsule, 0, -1, -2, 1, 2),
		geom.Polygon(a, b, c): outline(driver.KindPolygon, 3, -2, -1, 3, 5),
		geom.Chain(a, b):      outline(driver.KindChain, 2, -2, -1, 3, 4),
		geom.Loop(a, b, c):    outline(driver.KindLoop, 3, -2, -1, 3, 5),
		geom.Segment(a, b):    outline(driver.KindLine, 0, 3, -1, -2, 4),
	} {
		got := outline(driver.KindLoop, 9, 9, 9, 9, 9)
		if got.SetShape(shape); got != want {
			t.Errorf("%v gives %+v, want %+v", shape, got, want)
		}
	}
}

func TestCapabilitiesAreNamed(t *testing.T) {
	for set, want := range map[driver.Capability]string{
		0:                                        "none",
		driver.CapTextures | driver.CapLights:    "textures, lights",
		driver.CapEffects | driver.CapReadPixels: "GLSL effects, reading pixels",
	} {
		if got := set.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNullCountsWhatItIsGiven(t *testing.T) {
	var null driver.Backend = driver.Null{}
	pixels := image.NewRGBA(image.Rect(0, 0, 2, 3))
	got, err := null.Upload(&driver.Batch{
		Instances: make([]driver.Instance, 1000), DirtyInstances: []driver.Range{{First: 5, Count: 7}, {First: 90, Count: 3}},
		Points: make([]driver.Point, 50), DirtyPoints: []driver.Range{{Count: 4}},
		CreateTextures: []driver.Texture{{ID: 1, Width: 2, Height: 3, Pixels: pixels}, {ID: 2, Width: 99, Height: 99}},
		Patches:        []driver.Patch{{ID: 2, Pixels: pixels}},
	})
	if want := (driver.Stats{Instances: 10, Bytes: 10*96 + 4*8 + 2*24}); got != want || err != nil {
		t.Errorf("Upload gives %+v, %v; want %+v", got, err, want)
	}
	got, err = null.Submit(&driver.Frame{Instances: make([]driver.Instance, 2), Passes: []driver.Pass{{
		Effect: driver.EffectCall{ID: 1, Source: 1},
		Lights: []driver.Light{{}, {Casters: []driver.Index{5, 6}}},
		Draws:  []driver.Draw{{}, {Indices: []driver.Index{5, 6, driver.Transient}}},
	}}})
	if want := (driver.Stats{Instances: 2, Bytes: 2*96 + 5*4, DrawCalls: 5}); got != want || err != nil {
		t.Errorf("Submit gives %+v, %v; want %+v", got, err, want)
	}
	if _, err := null.ReadPixels(driver.Screen); !errors.Is(err, errors.ErrUnsupported) || null.Info().Capabilities.Has(driver.CapReadPixels) {
		t.Errorf("ReadPixels gives %v, with the capabilities %v", err, null.Info().Capabilities)
	}
}
