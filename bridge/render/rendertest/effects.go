package rendertest

import (
	"regexp"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// The kit's effects. Each is written again in evaluate.
const (
	copyEffect  = `vec4 effect(vec2 uv) { return source(uv); }`
	gradeEffect = `uniform vec2 shift; uniform vec4 gain; uniform vec3 tint; uniform float lift;
vec4 effect(vec2 uv) { return source(uv + shift / resolution) * gain + vec4(tint * uv.y + lift, 0); }`
)

// evaluate returns what one of the kit's effects gives at uv.
func evaluate(effect string, source *sheet, uv, resolution geom.Vec2, params []driver.Param) shade {
	if effect == copyEffect {
		return source.sample(driver.Region{}, uv, false)
	}
	uniform := func(name string) (value tone) {
		if i := slices.IndexFunc(params, func(p driver.Param) bool { return p.Name == name }); i >= 0 {
			for c, v := range params[i].Value {
				value[c] = float64(v)
			}
		}
		return value
	}
	shift, tint, lift := uniform("shift"), uniform("tint"), uniform("lift")[0]
	result := source.sample(driver.Region{}, uv.Add(geom.V(shift[0]/resolution.X, shift[1]/resolution.Y)), false).times(uniform("gain"))
	for c := range alpha {
		result.least[c] += tint[c]*uv.Y + lift
		result.most[c] += tint[c]*uv.Y + lift
	}
	return result
}

// grade has the last pass run gradeEffect, as effect 1, on a new texture.
func grade(s *studio) {
	s.Batch.CreateEffects = []driver.Effect{{ID: 1, Source: gradeEffect}}
	s.Pass().Effect = driver.EffectCall{ID: 1, Source: s.Texture(mosaic(6, 4)), Params: []driver.Param{
		{Name: "gain", Value: [4]float32{0.7, 0.2, 0.5, 1}}, {Name: "unused"}, {Name: "shift", Value: [4]float32{20, -9}},
		{Name: "tint", Value: [4]float32{0, 0.4, 0.1}}, {Name: "lift", Value: [4]float32{0.1}},
	}}
}

func effectCases() []testCase {
	return needing(driver.CapTextures|driver.CapEffects, []testCase{
		{name: "an effect gets its source, viewport and params", run: func(s *studio) {
			s.clear(rgb(slate))
			s.addPass(driver.Screen, driver.Viewport{X: 30, Y: -8, Width: 80, Height: 50})
			grade(s)
			s.show()
		}},
		{name: "params that are left out are zero again", run: func(s *studio) {
			grade(s)
			s.show()
			s.Pass().Effect.Params = s.Pass().Effect.Params[:1]
			s.show()
		}},
		{name: "an effect comes after the clear and before the draws", run: func(s *studio) {
			s.clear(rgb(white))
			grade(s)
			s.landmarks()
			s.show()
		}},
		{name: "effects chain through targets", needs: driver.CapTargets, run: func(s *studio) {
			graded := drawInto(s)
			grade(s)
			s.landmarks()
			s.Batch.CreateEffects = append(s.Batch.CreateEffects, driver.Effect{ID: 40, Source: copyEffect})
			s.addPass(driver.Screen, wholeScreen()).Effect = driver.EffectCall{ID: 40, Source: graded}
			s.show()
		}},
		{name: "an effect can be replaced and released", run: func(s *studio) {
			grade(s)
			s.show()
			s.Batch.CreateEffects = []driver.Effect{{ID: 1, Source: copyEffect}}
			s.show()
			s.Batch.DestroyEffects, s.Batch.CreateEffects = []driver.EffectID{1, 9}, []driver.Effect{{ID: 1, Source: gradeEffect}}
			s.show()
			s.Batch.DestroyEffects = []driver.EffectID{1}
			s.upload()
			s.wantFrameRefused("a pass with a released effect", &s.Frame)
		}},
		{name: "a broken effect gives its log and spares the rest", run: brokenEffects},
	})
}

func brokenEffects(s *studio) {
	grade(s)
	s.show()
	s.landmarks()
	s.Batch.CreateEffects = []driver.Effect{{ID: 2, Source: copyEffect}}
	s.model.upload(&s.Batch)
	s.Batch.CreateEffects = []driver.Effect{{ID: 1, Source: "vec4 effect(vec2 uv) {\n\n\treturn misspelt;\n}"}, s.Batch.CreateEffects[0], {ID: 3}}
	_, err := s.tryUpload(&s.Batch)
	logs := effectLogs(err)
	if len(logs) != 2 || !regexp.MustCompile(`\b3\b.*misspelt`).MatchString(logs[1]) || logs[3] == "" {
		s.fail("Upload returned %q, want it to join an EffectError for effect 1, which names line 3 and \"misspelt\", and one for effect 3", err)
	}
	s.Batch = driver.Batch{}
	for _, s.Pass().Effect.ID = range []driver.EffectID{1, 2} {
		s.show()
	}
	s.Pass().Effect.ID = 3
	s.wantFrameRefused("a pass with an effect that never compiled", &s.Frame)
}

// effectLogs finds every EffectError in a tree of errors.
func effectLogs(err error) map[driver.EffectID]string {
	logs := map[driver.EffectID]string{}
	for pending := []error{err}; len(pending) > 0; pending = pending[1:] {
		switch node := pending[0].(type) { //nolint:errorlint // this walks the tree itself
		case *driver.EffectError:
			logs[node.ID] = node.Log
		case interface{ Unwrap() []error }:
			pending = append(pending, node.Unwrap()...)
		case interface{ Unwrap() error }:
			pending = append(pending, node.Unwrap())
		}
	}
	return logs
}
