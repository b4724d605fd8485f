//go:build cgo

package soak_test

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/internal/soak"
)

// A soak reads its gauges at even intervals. After reading calmFrom it swaps no more backends.
const readings, calmFrom = 12, 8

// stateBytes is the room that a state of the history may come to have: enough for a frame
// that replaces the whole world. Each keeps the most that it has needed.
const stateBytes = 512 << 10

// gauge is something that must not grow.
type gauge struct {
	name string
	read func() int
	// slack is how far it may stand above its early readings. It is the same for a run
	// of any length, so the longer the run, the smaller the leak that shows.
	slack int
	// calm says to judge it by the readings after the last swap alone.
	calm     bool
	readings []int
}

func newGauges(o options) []*gauge {
	gauges := []*gauge{
		{name: "Go heap", read: goHeap, slack: 1<<20 + o.history*stateBytes},
		{name: "goroutines", read: runtime.NumGoroutine, slack: 2},
	}
	if onEbitengine() { // it keeps its context to itself, and on the Go heap its shaders and a pool of its last uploads
		gauges[0].slack += 32 << 20
	} else {
		gauges = append(gauges, &gauge{name: "GL objects", read: glObjects, slack: 100})
	}
	if _, measured := soak.CHeap(); measured {
		// A software OpenGL driver compiles code for each new state that it meets, and keeps it.
		gauges = append(gauges, &gauge{name: "C heap", read: cHeap, slack: 24 << 20})
		if o.renderers[0] != "opengl" && !onEbitengine() {
			gauges = append(gauges, &gauge{name: "C heap without OpenGL", read: cHeap, slack: 256<<10 + o.history*stateBytes, calm: true})
		}
	}
	return gauges
}

// check compares the lower of the last two readings with the highest of the first third.
func (g *gauge) check() error {
	early, late := slices.Max(g.readings[:len(g.readings)/3]), slices.Min(g.readings[len(g.readings)-2:])
	if g.calm {
		early = g.readings[calmFrom-1]
	}
	if late > early+g.slack {
		return fmt.Errorf("%s grew by %d, where %d is allowed: %v", g.name, late-early, g.slack, g.readings)
	}
	return nil
}

func cHeap() int {
	bytes, _ := soak.CHeap()
	return bytes
}

func goHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only ages what pools hold
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// glObjects counts the context's objects by trying every name that it can have given out.
func glObjects() (count int) {
	fresh := func(generate, remove func(int32, *uint32)) (name uint32) {
		generate(1, &name)
		remove(1, &name)
		return name
	}
	program := gl.CreateProgram()
	gl.DeleteProgram(program)
	for _, kind := range []struct {
		exists func(uint32) bool
		next   uint32
	}{
		{gl.IsTexture, fresh(gl.GenTextures, gl.DeleteTextures)},
		{gl.IsBuffer, fresh(gl.GenBuffers, gl.DeleteBuffers)},
		{gl.IsFramebuffer, fresh(gl.GenFramebuffers, gl.DeleteFramebuffers)},
		{gl.IsVertexArray, fresh(gl.GenVertexArrays, gl.DeleteVertexArrays)},
		{gl.IsQuery, fresh(gl.GenQueries, gl.DeleteQueries)},
		{gl.IsProgram, program},
		{gl.IsShader, program},
	} {
		const beyond = 2000 // for a driver that gives out freed names again
		for name := range kind.next + beyond {
			if kind.exists(name) {
				count++
			}
		}
	}
	return count
}
