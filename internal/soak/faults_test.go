//go:build cgo

package soak_test

import (
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Each kind of fault comes in storms, light and heavy. During one the world must be savable;
// after it, the mirrors must match again.
func TestWorldOutlivesFaults(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		groups []string
		places int // that can fail
	}{
		"physics backend":         {[]string{"physics"}, 9},
		"render backend":          {[]string{"render"}, 5},
		"audio backend":           {[]string{"audio"}, 1},
		"systems, hooks, scripts": {[]string{"system", "hook", "script"}, 14},
		"drawing and observers":   {[]string{"drawing", "observer"}, 11},
		"error handler":           {[]string{"handler", "hook"}, 6},
		"everything":              {[]string{"physics", "render", "audio", "system", "hook", "script", "drawing", "observer", "handler"}, 0},
	} {
		engines := engineNames()
		if c.groups[0] != "physics" {
			engines = engines[:1]
		}
		for _, engine := range engines {
			t.Run(name+"/"+engine, func(t *testing.T) {
				g := newGame(options{seed: *seed, engine: engine, renderers: []string{"null", "null", "soft"}, history: historyFrames})
				// Some code runs seldom, so go on until a fault has struck everywhere.
				for g.failure == nil && (g.frames < *frames/4 || len(g.faults.struck) < c.places && g.frames < 20_000) {
					g.storm(c.groups)
				}
				g.close()
				if g.failure != nil {
					t.Fatal(g.failure)
				}
				t.Logf("%d faults heard of: %v", g.tally["faults heard of"], g.faults.struck)
				if len(g.faults.struck) < c.places || g.tally["faults heard of"] == 0 {
					t.Errorf("faults struck in %d places, want %d", len(g.faults.struck), c.places)
				}
			})
		}
	}
}

func (g *game) storm(groups []string) {
	odds := pick(g.dice, 0.02, 0.1, 0.3, 0.6, 1)
	g.faults.odds, g.faults.once = map[string]float64{}, g.oneIn(2)
	for _, group := range groups {
		g.faults.odds[group] = odds
	}
	g.cast = append(g.cast, // the kinds that the dice seldom give
		g.w.Spawn(Haze{render.Hex(0xe0e0ff)}), g.w.Spawn(g.placement(), Spark{g.color(sparkMark)}), g.w.Spawn(g.effect()),
		g.w.Spawn(transform.At(0, -9.9), g.body(), g.collider(), script.Use("Spinner")))
	g.edited()
	g.travel(1+g.IntN(20), func() {
		toggle(g, g.colliders)
		g.edited()
		if g.oneIn(8) { // far more often than a soak does, since few calls are made nowhere else
			g.swap()
			g.frame.ShowPhysics(g.oneIn(2))
			_, err := g.frame.Render().Picture()
			g.tolerate(err)
		}
		g.play()
	})
	g.save()

	g.faults.odds = nil
	if g.fate.oneIn(3) { // into the storm, whose damage must not come back with it
		g.goBack(g.fate.IntN(len(g.marks)), g.frame.Rewind)
	}
	g.frame.SetPaused(false)
	g.singleStep = false
	g.tick(time.Hour) // the longest frame, so that any kinematic body reaches its target
	for range 5 {
		g.check()
		g.play()
	}
	g.check()
}
