//go:build cgo

package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	tandem "github.com/tandem2d/tandem/sync"
)

const (
	maxBack       = 8           // turns
	historyFrames = 2 * maxBack // since a turn with a reload may take two
)

// travels is what the game needs to go back and forth. None of it goes back.
type travels struct {
	fate     dice   // decides when and where to, so that the game's own dice fall as before
	marks    []mark // the latest last
	rebuilds int    // how often a physics backend has been reset or closed
	hurrying bool   // frames are not drawn
	undrawn  bool   // the picture is of another state
}

// mark is the game at the end of a turn.
type mark struct {
	books
	faultDice      map[string]dice
	frame, hash    uint64
	upsets, recuts int
	scene          string // with -explain
}

// upsets counts what no restore undoes, and so may make a repeat differ.
func (g *game) upsets() int { return g.rebuilds + g.recuts + g.faults.struckIn("physics") }

// travel takes so many turns, and with a history now and then goes back. A turn ends
// with a frame, and depends on nothing but the world, the books and the faults' dice.
func (g *game) travel(turns int, turn func()) {
	g.marks = nil // what came between two calls cannot be played again
	for ; turns > 0 && g.failure == nil; turns-- {
		if g.history == 0 {
			turn()
		} else if g.take(turn); g.fate.oneIn(12) && turns > 1 {
			frames := g.frames
			g.revisit(g.fate.IntN(len(g.marks)), turn)
			g.frames, g.hurrying = frames, false
		}
	}
}

func (g *game) take(turn func()) mark {
	turn()
	m := mark{
		books: g.cloneBooks(), faultDice: cloneDice(g.faults.dice), upsets: g.upsets(), recuts: g.recuts,
		frame: ecs.ReadResource[schedule.Time](g.w).Peek().Frames, hash: g.frame.Hash(),
	}
	if *explain {
		var file bytes.Buffer
		g.must(g.registry.Save(g.w, &file, sceneName))
		m.scene = file.String()
	}
	g.marks = append(slices.Delete(g.marks, 0, max(len(g.marks)-maxBack, 0)), m)
	return m
}

func cloneDice(all map[string]dice) map[string]dice {
	clones := map[string]dice{}
	for place, d := range all {
		clones[place] = d.clone()
	}
	return clones
}

// revisit goes back so many turns, and mostly takes them again. It may first try other futures, or stay in one.
func (g *game) revisit(back int, turn func()) {
	first := slices.Clone(g.marks[len(g.marks)-1-back:])
	restore := pick(g.fate, g.frame.Restore, g.frame.Restore, g.frame.Rewind)
	exact := g.goBack(back, restore)
	for g.fate.oneIn(2) && g.failure == nil {
		g.dice, g.hurrying = newDice(g.fate.Uint64(), 0), g.fate.oneIn(2)
		turns := 1 + g.fate.IntN(maxBack)
		for range turns {
			g.take(turn)
		}
		if g.tally["other futures"]++; g.fate.oneIn(4) {
			g.marks = slices.Delete(g.marks, 0, len(g.marks)-turns) // the change of dice cannot be played again
			return
		}
		exact = g.goBack(turns, restore)
	}

	g.hurrying = g.fate.oneIn(2)
	upsets := g.upsets()
	for i, want := range first[1:] {
		if g.failure != nil {
			return
		}
		got := g.take(turn)
		if !exact || got.upsets != upsets || want.upsets != first[0].upsets {
			continue
		}
		if g.tally["frames compared"]++; got.hash != want.hash || *got.source != *want.source {
			g.must(fmt.Errorf("desync in turn %d after going back %d: the hash is %x and the dice %v, but they were %x and %v\n%s",
				i+1, back, got.hash, *got.source, want.hash, *want.source, cmp.Diff(want.scene, got.scene)))
		}
	}
}

// goBack returns the world and the books to a mark.
func (g *game) goBack(back int, restore func(frame uint64) error) (exact bool) {
	if g.failure != nil {
		return false
	}
	g.marks = g.marks[:len(g.marks)-back]
	m := g.marks[len(g.marks)-1]
	g.books, g.faults.dice, g.undrawn = m.cloneBooks(), cloneDice(m.faultDice), true
	g.shots = nil
	// A backend that has once failed to save is asked no more.
	calm := g.upsets() == m.upsets && g.faults.struckIn("physics") == 0

	err := restore(m.frame)
	if exact = err == nil; exact {
		g.tally["exact restores"]++
	} else {
		g.tally["inexact restores"]++
		g.edited() // as after a swap
	}
	if !errors.Is(err, tandem.ErrInexact) || calm && g.faults.struckIn("physics") == 0 {
		g.tolerate(err)
	}
	if hash := g.frame.Hash(); exact && hash != m.hash {
		g.must(fmt.Errorf("desync on going back %d turns: the hash is %x, but it was %x", back, hash, m.hash))
	}
	if g.fate.oneIn(2) {
		upsets := g.upsets()
		g.tolerateRefusal(g.frame.Draw(g.size))
		g.undrawn, exact = false, exact && g.upsets() == upsets // an undone frame may have asked for a swap
	}
	return exact && g.recuts == m.recuts
}
