package zeroes_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/zeroes"
)

// warningsOf gives two entities each of the values in turn.
func warningsOf[T any](values ...T) (warnings []string) {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { warnings = append(warnings, err.Error()) })
	first, second := w.Spawn(values[0]), w.Spawn(values[0])
	z := zeroes.Watch(w)
	defer z.Close()
	for _, value := range values[1:] {
		ecs.Component[T](w).Set(first, value)
		ecs.Component[T](w).Set(second, value)
		z.Check()
		w.Deliver()
	}
	return warnings
}

// fade takes each of the fields, given by its path, down to zero in several steps.
func fade[T any](t *testing.T, base T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		var values []T
		for _, x := range []float64{0.8, 0.4, 0.4, 0, 0.5, 0} {
			value := base
			field := reflect.ValueOf(&value).Elem()
			for name := range strings.SplitSeq(path, ".") {
				field = field.FieldByName(name)
			}
			field.SetFloat(x)
			values = append(values, value)
		}
		name, _, _ := strings.Cut(path, ".")
		if got := warningsOf(values...); len(got) != 1 || !strings.Contains(got[0], reflect.TypeFor[T]().Name()+"."+name) {
			t.Errorf("fading %T.%s gives %q, want one warning", base, path, got)
		}
	}
}

func TestAFadeToZeroIsReportedOnce(t *testing.T) {
	fade(t, transform.Transform{}, "Scale.X")
	fade(t, render.Light{}, "Intensity", "Radius")
	fade(t, render.Camera{}, "Zoom", "Height", "Viewport.Width")
	fade(t, render.Water{}, "Reflectivity", "Amplitude", "Wavelength", "Period")
	fade(t, render.Text{}, "Size", "LineSpacing", "Wrap")
	fade(t, render.Sprite{}, "Outline")
	fade(t, physics.Body{}, "Mass")
	fade(t, physics.Mover{}, "MaxSlope")
	fade(t, physics.Joint{Motor: physics.Motor{Speed: 1}},
		"MaxForce", "MaxTorque", "Correction", "Motor.Max", "Spring.Hz", "Spring.DampingRatio", "Limit.Upper", "BreakForce", "BreakTorque")
}

func TestOnlyAZeroThatSurprisesIsReported(t *testing.T) {
	at, line := transform.At(1, 2), geom.Segment(geom.V(0, 0), geom.V(1, 0))
	for name, c := range map[string]struct {
		got  []string
		want int
	}{
		"switching a light off": {warningsOf(render.Light{Intensity: 1}, render.Light{}), 1},
		"hiding by scale":       {warningsOf(at, at.Scaled(0, 0)), 1},
		"a field left out":      {warningsOf(render.Light{}, render.Light{Softness: 1}), 0},
		"one axis":              {warningsOf(at, at.Scaled(0.5, 1), at.Scaled(0, 1)), 0},
		"moving by a literal":   {warningsOf(at, transform.Transform{Position: geom.V(2, 1)}), 0},
		"filling an outline":    {warningsOf(render.Sprite{Outline: 1}, render.Sprite{}), 0},
		"thinning a line":       {warningsOf(render.Sprite{Shape: line, Outline: 2}, render.Sprite{Shape: line, Outline: 1}, render.Sprite{Shape: line}), 0},
		"clearing a motor":      {warningsOf(physics.Joint{Motor: physics.Motor{Speed: 1, Max: 5}}, physics.Joint{}), 0},
		"stilling water":        {warningsOf(render.Water{Amplitude: 1}, render.Water{Still: true}), 0},
	} {
		if len(c.got) != c.want {
			t.Errorf("%s gives %q, want %d warnings", name, c.got, c.want)
		}
	}
}

func TestANewEntityInheritsNoFade(t *testing.T) {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	old := w.Spawn(render.Light{Radius: 3})
	z := zeroes.Watch(w)
	w.Destroy(old)
	if heir := w.Spawn(render.Light{}); heir.Index() != old.Index() {
		t.Fatalf("%v does not take the place of %v", heir, old)
	}
	z.Check()
	w.Deliver()
}
