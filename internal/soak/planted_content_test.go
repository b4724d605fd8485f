//go:build cgo

package soak_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/audio"
	audiodriver "github.com/tandem2d/tandem/bridge/audio/driver"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/gltest"
)

// editedCopy returns a copy of a list, with each element edited.
func editedCopy[T any](list []T, edit func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		edit(&list[i])
	}
	return list
}

// inTerrain edits the outlines of layers, which alone have no friction, or else the sensors around them.
func inTerrain(sensors bool, edit func(points []geom.Vec2)) plant {
	return plant{physics: func(b *physicsdriver.Batch) {
		b.CreateShapes = editedCopy(b.CreateShapes, func(s *physicsdriver.Shape) {
			if sensors && s.Filter.Group == 0 || !sensors && s.Geometry.Kind == physicsdriver.KindSegment && s.Material.Friction == 0 {
				edit(s.Geometry.Points[:s.Geometry.Count])
			}
		})
	}}
}

func moveAway(points []geom.Vec2) {
	copy(points, editedCopy(points, func(p *geom.Vec2) { p.X += 100 }))
}

func isTile(in *renderdriver.Instance) bool { return in.Flags&renderdriver.Watertight != 0 }

// waitForAll has, behind the game's back, nothing load in the background.
func waitForAll(g *game) { g.textures.Preload(slices.Collect(maps.Keys(g.preloads))...) }

func TestFaultsInTilesTexturesAndSoundAreFound(t *testing.T) {
	t.Parallel()
	for want, p := range map[string]plant{
		"is no side of a tile":  inTerrain(false, moveAway),
		"which has no segment":  inTerrain(false, func(p []geom.Vec2) { p[1] = p[0].Lerp(p[1], 0.2) }),
		"misses its tile":       inTerrain(true, moveAway),
		"a frame waited for":    {frame: waitForAll},
		"but the backend lacks": {frame: func(g *game) { g.preloads[g.art()] = false }},
		"lacks the voice":       {audio: func(b *audiodriver.Batch) { b.Change = nil }},
		"accounts for the voice": {audio: func(b *audiodriver.Batch) {
			b.Stop = nil
		}, frame: func(g *game) { audio.SettingsOf(g.w).MaxVoices = manyVoices }},
		"voices play, where": {audio: func(b *audiodriver.Batch) { b.Stop = nil }, frame: func(g *game) { audio.SettingsOf(g.w).MaxVoices = 1 - g.frames%2 }},
		"did not start": {audio: func(b *audiodriver.Batch) {
			b.Start = slices.DeleteFunc(slices.Clone(b.Start), func(v audiodriver.Voice) bool { return v.Sound.Rate == shotRate })
			b.Change = slices.DeleteFunc(slices.Clone(b.Change), func(v audiodriver.Voice) bool { return v.Sound.Rate == shotRate })
		}},
		"the mixer gave": {audio: func(b *audiodriver.Batch) {
			b.Start = editedCopy(b.Start, func(v *audiodriver.Voice) { v.Left = float32(math.NaN()) })
		}},
		"mipmaps:false": {render: func(b *renderdriver.Batch) {
			b.CreateTextures = editedCopy(b.CreateTextures, func(t *renderdriver.Texture) { t.Mipmaps = false })
		}},
		"no tile accounts": {render: func(b *renderdriver.Batch) {
			b.Instances = editedCopy(b.Instances, func(in *renderdriver.Instance) {
				if isTile(in) {
					in.Region.X = 0
				}
			})
		}},
		"a tile is not drawn": {submit: func(g *game, pass *renderdriver.Pass) {
			pass.Draws = editedCopy(pass.Draws, func(d *renderdriver.Draw) {
				d.Indices = slices.DeleteFunc(slices.Clone(d.Indices), func(index uint32) bool {
					in, _, ok := g.renderer().tables.Lookup(&renderdriver.Frame{}, index&^renderdriver.Transient)
					return ok && isTile(in)
				})
			})
		}},
	} {
		t.Run(want, func(t *testing.T) {
			wantFailure(t, playUntilFailure(options{renderers: []string{"null"}, plant: p}), want)
		})
	}
}

// late edits components after the picture, which then looks as if the bridge had missed that.
func late[T any](edit func(*T)) func(*game) {
	return func(g *game) {
		for _, e := range g.cast {
			if component := ecs.Component[T](g.w).Edit(e); component != nil {
				edit(component)
			}
		}
	}
}

func TestStaleSpritesAreFound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ticked func(*game)
		want   string
	}{
		"animator": {late(func(a *anim.Animator) { a.Frame = 1 - min(a.Frame, 1) }), "for its animator"},
		"y-sort":   {late(func(s *render.YSort) { s.Offset = -math.Copysign(30, s.Offset) }), "drawn in its turn"},
		"parallax": {late(func(p *render.Parallax) { p.Origin = p.Origin.Neg() }), "render mirror"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFailure(t, playUntilFailure(options{renderers: []string{"null"}, ticked: c.ticked}), c.want)
		})
	}
}

func TestWrongPixelsAreFound(t *testing.T) {
	gltest.Do(t, func() {
		failure := playUntilFailure(options{renderers: []string{"opengl"}, plant: plant{paint: func(_ *game, pass *renderdriver.Pass) { pass.Draws = nil }}})
		wantFailure(t, failure, "differ from those of soft")
	})
}

func TestDifferencesBetweenTheModesAreFound(t *testing.T) {
	t.Parallel()
	var full bool
	for name, p := range map[string]plant{
		"state": {step: func(dt float64) float64 {
			if full {
				return math.Nextafter(dt, 1)
			}
			return dt
		}},
		"pixels": {paint: func(_ *game, pass *renderdriver.Pass) {
			if full {
				pass.Background.R++
			}
		}},
		"samples": {audio: func(b *audiodriver.Batch) {
			if full {
				b.Start = editedCopy(b.Start, func(v *audiodriver.Voice) { v.Left *= 1 + 1e-6 })
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p.frame = func(g *game) { full = g.frame.Full() }
			_, failure := playBothModes(options{seed: 1, engine: "box2d", renderers: []string{"soft"}, plant: p}, func(g *game) bool {
				return g.tally["voices checked"]+g.tally["one-shots checked"] > 3
			})
			wantFailure(t, failure, "the modes differ")
		})
	}
}
