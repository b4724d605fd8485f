//go:build cgo

package soak_test

import (
	"fmt"
	"slices"
	"testing"
)

// trace is what a frame came to.
type trace struct {
	state          uint64
	drawn, painted uint32 // zero where the picture may depend on the length of a loading screen
	mixed          uint32
}

func (g *game) trace() trace {
	t := trace{state: g.frame.Hash(), mixed: g.speaker.mixed}
	if r := g.renderer(); !g.undrawn && len(g.loading) == 0 {
		t.drawn, t.painted = r.drawn.sum, r.drawn.pixelSum
	}
	return t
}

// playBothModes plays one game in dirty mode until it has had enough, and again in full mode. Every frame must come to the same bits.
func playBothModes(o options, enough func(*game) bool) (tally map[string]int, failure error) {
	var traces []trace
	o.mode, o.ticked = dirtyMode, func(g *game) { traces = append(traces, g.trace()) }
	dirty := newGame(o)
	dirty.play()
	for dirty.failure == nil && !enough(dirty) {
		dirty.travel(30, dirty.turn)
	}
	if dirty.close(); dirty.failure != nil {
		return nil, dirty.failure
	}

	o.mode, o.ticked = fullMode, func(full *game) {
		if got := full.trace(); len(traces) == 0 || got != traces[0] {
			full.must(fmt.Errorf("the modes differ: full mode gives %+v, and dirty mode %+v", got, traces[:min(1, len(traces))]))
			return
		}
		if traces[0].painted != 0 {
			dirty.tally["pictures compared"]++
		}
		traces = traces[1:]
	}
	full := newGame(o)
	full.play()
	for full.failure == nil && len(traces) > 0 {
		full.travel(30, full.turn)
	}
	full.close()
	return dirty.tally, full.failure
}

// untried returns the kinds of edit that the game has yet to make, and what it has yet to see or check.
func (g *game) untried() []string {
	wanted := []string{
		"files awaited", "tiles checked", "tile sides checked", "steps on tiles", "voices checked", "one-shots checked", "voices streamed",
		"sounds finished", "sorted sprites checked", "parallax sprites checked", "animators checked", "frames compared",
	}
	for _, e := range g.contentEdits {
		wanted = append(wanted, e.name)
	}
	return slices.DeleteFunc(wanted, func(name string) bool { return g.tally[name] > 0 })
}

func TestSoakInBothModes(t *testing.T) {
	t.Parallel()
	for i, engine := range engineNames() {
		t.Run(engine, func(t *testing.T) {
			var untried []string
			tally, failure := playBothModes(options{seed: *seed, engine: engine, renderers: []string{"soft"}, history: historyFrames, busy: true}, func(g *game) bool {
				if i == 0 { // the game is the same on each
					untried = g.untried()
				}
				return g.frames >= *frames/4 && (len(untried) == 0 || g.frames >= 5000)
			})
			t.Logf("seed %d: %v", *seed, tally)
			if failure != nil {
				t.Fatal(failure)
			}
			if len(untried) > 0 || tally["pictures compared"] == 0 {
				t.Errorf("the game never came to %q, or compared no picture", untried)
			}
		})
	}
}
