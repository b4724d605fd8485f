//go:build chipmunk && cgo

package chipmunk_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
)

func create() driver.Backend {
	backend, err := chipmunk.New()
	if err != nil {
		panic(err)
	}
	return backend
}

func TestConformance(t *testing.T) { physicstest.TestBackend(t, create) }

var scripts = flag.Int("scripts", 12, "how many scripts of random edits to play")

func TestAnyEditsLeaveTheBackendEqualToTheWorld(t *testing.T) {
	for seed := range uint64(*scripts) {
		random, script := rand.New(rand.NewPCG(seed, 0)), make([]uint64, 400)
		for i := range script {
			script[i] = random.Uint64()
		}
		physicstest.CheckEdits(t, create, script)
	}
}

func BenchmarkStandard(b *testing.B) { physicstest.BenchmarkBackend(b, create) }
