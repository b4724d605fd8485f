package zeroes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	stopShort = "stop just short of 0"
	orDisable = stopShort + ", or disable the component"
)

func watchBuiltIns(z *Watcher, w *ecs.World) {
	watch(z, w, scale())
	watch(z, w,
		defaulted("Intensity", "1", "fade the alpha of its Color instead, "+orDisable, func(l *render.Light) float64 { return l.Intensity }),
		defaulted("Radius", "10 m", orDisable, func(l *render.Light) float64 { return l.Radius }))
	watch(z, w,
		defaulted("Zoom", "1", stopShort, func(c *render.Camera) float64 { return c.Zoom }),
		defaulted("Height", "20 m", stopShort, func(c *render.Camera) float64 { return c.Height }),
		optional("Viewport", "the whole picture", orDisable, func(c *render.Camera) float64 {
			return harmlessIf(c.Viewport.X != 0 || c.Viewport.Y != 0, c.Viewport.Width+c.Viewport.Height)
		}))
	watch(z, w,
		defaulted("Reflectivity", "0.6", stopShort, func(w *render.Water) float64 { return w.Reflectivity }),
		defaulted("Amplitude", "0.06 m", "set Still, or "+stopShort, func(w *render.Water) float64 { return harmlessIf(w.Still, w.Amplitude) }),
		defaulted("Wavelength", "0.5 m", "set Still, or "+stopShort, func(w *render.Water) float64 { return harmlessIf(w.Still, w.Wavelength) }),
		defaulted("Period", "4 s", "set Still, or "+stopShort, func(w *render.Water) float64 { return harmlessIf(w.Still, w.Period) }))
	watch(z, w,
		defaulted("Size", "1 m", orDisable, func(t *render.Text) float64 { return t.Size }),
		defaulted("LineSpacing", "1", stopShort, func(t *render.Text) float64 { return t.LineSpacing }),
		optional("Wrap", "no wrapping", stopShort, func(t *render.Text) float64 { return t.Wrap }))
	watch(z, w, optional("Outline", "filled", orDisable, func(s *render.Sprite) float64 {
		kind := s.Shape.Kind()
		return harmlessIf(kind == geom.KindSegment || kind == geom.KindChain || kind == geom.KindLoop, s.Outline)
	}))

	watch(z, w, optional("Mass", "the mass of its colliders", stopShort, func(b *physics.Body) float64 { return b.Mass }))
	watch(z, w, defaulted("MaxSlope", "50°", stopShort, func(m *physics.Mover) float64 { return m.MaxSlope }))
	watch(z, w, jointFields()...)
}

func jointFields() []*field[physics.Joint] {
	const strong = "1,000 for each kilogram"
	return []*field[physics.Joint]{
		defaulted("MaxForce", strong, orDisable, func(j *physics.Joint) float64 { return j.MaxForce }),
		defaulted("MaxTorque", strong, orDisable, func(j *physics.Joint) float64 { return j.MaxTorque }),
		defaulted("Correction", "0.3", stopShort, func(j *physics.Joint) float64 { return j.Correction }),
		defaulted("Motor.Max", strong, "clear the whole Motor, or "+stopShort, func(j *physics.Joint) float64 {
			return harmlessIf(j.Motor.Speed == 0, j.Motor.Max)
		}),
		optional("Spring.Hz", "rigid, or 5 Hz for a wheel or mouse joint", orDisable, func(j *physics.Joint) float64 { return j.Spring.Hz }),
		optional("Spring.DampingRatio", "0.7 while Hz is 0", "set Spring.Hz too", func(j *physics.Joint) float64 {
			return harmlessIf(j.Spring.Hz != 0, j.Spring.DampingRatio)
		}),
		optional("Limit", "no limit", stopShort, func(j *physics.Joint) float64 { return math.Abs(j.Limit.Lower) + math.Abs(j.Limit.Upper) }),
		optional("BreakForce", "that it never breaks", "set Broken, or "+stopShort, func(j *physics.Joint) float64 { return j.BreakForce }),
		optional("BreakTorque", "that it never breaks", "set Broken, or "+stopShort, func(j *physics.Joint) float64 { return j.BreakTorque }),
	}
}

// scale lets a literal, which leaves Scale out, move an entity that was not scaled.
func scale() *field[transform.Transform] {
	f := defaulted("Scale", "(1, 1)", stopShort+", or deactivate the entity", func(t *transform.Transform) float64 {
		return math.Abs(t.Scale.X) + math.Abs(t.Scale.Y)
	})
	f.rest = func(t *transform.Transform) float64 { return t.Position.X + math.E*t.Position.Y + math.Pi*t.Rotation }
	f.resets = func(before sample, now *transform.Transform) bool {
		return before.size == 2 && before.rest != f.rest(now)
	}
	return f
}

// defaulted returns a field whose zero is only there so that a literal can leave it out.
func defaulted[T any](name, means, remedy string, size func(*T) float64) *field[T] {
	return &field[T]{name: name, means: means, remedy: remedy, size: size}
}

// optional returns a field that is rightly cleared to switch it off, so only a fade is suspect.
func optional[T any](name, means, remedy string, size func(*T) float64) *field[T] {
	f := defaulted(name, means, remedy, size)
	f.resets = func(sample, *T) bool { return true }
	return f
}

func harmlessIf(harmless bool, size float64) float64 {
	if harmless {
		return math.NaN()
	}
	return size
}
