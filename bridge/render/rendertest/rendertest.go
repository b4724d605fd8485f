// Package rendertest checks that a render backend keeps the contract of package
// driver. A backend's own tests need one call:
//
//	func TestConformance(t *testing.T) {
//		rendertest.TestBackend(t, func() driver.Backend { return mine.New() })
//	}
//
// Add [OnThread] if its calls must come from one thread, and [ReadWith] if it
// cannot read its own pixels.
//
// Every case sends batches and frames straight to the backend, and runs alone with
// go test -run 'TestConformance/area/name'. Each pixel is held to the range that
// the contract's geometry and formulas allow: a few steps of 255 for rounding, and
// any coverage within three quarters of a pixel of an edge. A failure lists what
// was sent, and with go test -artifacts it keeps both pictures.
package rendertest

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// An Option adapts the kit to a backend.
type Option func(*kit)

// OnThread has the kit make each backend, use it and close it inside one call of
// do, which runs fn on the backend's thread and waits for it. Since fn may call
// tb.Fatal, do must survive runtime.Goexit.
func OnThread(do func(tb testing.TB, fn func())) Option {
	return func(k *kit) { k.do = do }
}

// ReadWith has the kit get the screen from read, in place of ReadPixels. It is
// given a backend that create returned, and gives what that one's last Submit
// drew, top row first.
func ReadWith(read func(driver.Backend) (*image.RGBA, error)) Option {
	return func(k *kit) { k.read = read }
}

// kit knows how to get at one kind of backend.
type kit struct {
	create func() driver.Backend
	do     func(testing.TB, func())
	read   func(driver.Backend) (*image.RGBA, error) // nil for ReadPixels
	info   driver.Info
}

func newKit(tb testing.TB, create func() driver.Backend, options []Option) *kit {
	k := &kit{create: create, do: func(_ testing.TB, fn func()) { fn() }}
	for _, option := range options {
		option(k)
	}
	k.use(tb, func(probe driver.Backend) { k.info = probe.Info() })
	return k
}

// use gives fn a new backend on its thread, and closes it.
func (k *kit) use(tb testing.TB, fn func(driver.Backend)) {
	k.do(tb, func() {
		backend := k.create()
		defer func() {
			if err := backend.Close(); err != nil {
				tb.Errorf("Close returned %v, want no error", err)
			}
		}()
		fn(backend)
	})
}

func (k *kit) require(tb testing.TB, needs driver.Capability) {
	if lacking := needs &^ k.info.Capabilities; lacking != 0 {
		tb.Skipf("left out: the %s backend declares that it lacks %v", k.info.Name, lacking)
	}
}

func (k *kit) run(tb testing.TB, c testCase) {
	k.require(tb, c.needs)
	if k.read == nil && !k.info.Capabilities.Has(driver.CapReadPixels) {
		tb.Fatalf("the %s backend cannot read pixels, so its drawing cannot be checked; pass rendertest.ReadWith", k.info.Name)
	}
	k.use(tb, func(backend driver.Backend) { c.run(newStudio(tb, k, backend)) })
}

// A testCase is one behaviour. It gets a new backend and an empty frame.
type testCase struct {
	name  string
	needs driver.Capability
	run   func(s *studio)
}

// needing adds to what every case needs.
func needing(features driver.Capability, cases []testCase) []testCase {
	for i := range cases {
		cases[i].needs |= features
	}
	return cases
}

type area struct {
	name  string
	cases []testCase
}

func areas() []area {
	return []area{
		{"shapes", shapeCases()},
		{"edges", edgeCases()},
		{"views", viewCases()},
		{"order", orderCases()},
		{"tables", tableCases()},
		{"textures", textureCases()},
		{"mipmaps", mipmapCases()},
		{"targets", targetCases()},
		{"blends", blendCases()},
		{"water", waterCases()},
		{"lights", lightCases()},
		{"effects", effectCases()},
		{"refusals", refusalCases()},
		{"calls", callCases()},
	}
}

// TestBackend runs every case as a subtest of t, on backends from create, which
// returns a new one each time. A case is skipped only if it needs a capability
// that the backend does not declare, and the skip names that capability.
func TestBackend(t *testing.T, create func() driver.Backend, options ...Option) {
	k := newKit(t, create, options)
	for _, area := range areas() {
		t.Run(area.name, func(t *testing.T) {
			for _, c := range area.cases {
				t.Run(c.name, func(t *testing.T) { k.run(t, c) })
			}
		})
	}
}
