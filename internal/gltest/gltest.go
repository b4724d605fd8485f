// Package gltest runs parts of a test on the main thread, where GLFW and
// OpenGL have to be used.
//
//	func TestMain(m *testing.M) { gltest.Main(m) }
//
//	func TestClear(t *testing.T) {
//		gltest.Do(t, func() {
//			// A 3.3 core context is current here. t.Fatal works as usual.
//		})
//	}
//
// The main thread runs one function at a time, so call Do inside t.Run and
// t.Cleanup, never the other way round, and do not nest it.
package gltest

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"testing"
)

// The size of the hidden window. On a HiDPI display its framebuffer is larger.
const (
	Width  = 640
	Height = 480
)

// calls carries work from test goroutines to the main one.
var calls = make(chan call)

type call struct {
	fn   func()
	done chan outcome
}

// outcome is how a call ended. The zero value means by runtime.Goexit.
type outcome struct {
	returned bool
	panicked string
}

// Only an init function is sure to run on the main thread.
func init() { runtime.LockOSThread() }

// Main runs the tests while the main thread serves [Do] and [OnMain], and
// exits with their status. Call it from TestMain.
func Main(m *testing.M) {
	go func() { os.Exit(m.Run()) }()
	serve()
}

// OnMain runs fn on the main thread and waits for it. It is for tests that
// open windows of their own. If fn calls Fatal or panics, so does the test.
func OnMain(tb testing.TB, fn func()) {
	tb.Helper()
	c := call{fn, make(chan outcome)}
	calls <- c
	switch end := <-c.done; {
	case end.panicked != "":
		panic(end.panicked)
	case !end.returned:
		tb.FailNow()
	}
}

func serve() {
	for c := range calls {
		c.run()
	}
}

func (c call) run() {
	var end outcome
	defer func() {
		if cause := recover(); cause != nil {
			end.panicked = fmt.Sprintf("%v\n\non the main thread:\n%s", cause, debug.Stack())
		}
		c.done <- end
		if end == (outcome{}) {
			// Fatal is ending this goroutine, and no other can have the main
			// thread. That cannot be cancelled, so go on serving from here.
			serve()
		}
	}()
	c.fn()
	end.returned = true
}
