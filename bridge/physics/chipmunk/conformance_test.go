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

var scripts = flag.Int("scripts", 4, "how many scripts of random edits to play beyond those of TestConformance")

func randomScript(random *rand.Rand) []uint64 {
	script := make([]uint64, 400)
	for i := range script {
		script[i] = random.Uint64()
	}
	return script
}

func TestAnyEditsLeaveTheBackendEqualToTheWorld(t *testing.T) {
	const playedByTheKit = 8
	for seed := range uint64(*scripts) {
		physicstest.CheckEdits(t, create, randomScript(rand.New(rand.NewPCG(playedByTheKit+seed, 0))))
	}
}

func BenchmarkStandard(b *testing.B) { physicstest.BenchmarkBackend(b, create) }
