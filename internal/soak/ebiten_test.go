//go:build cgo

package soak_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/ebiten"
)

// Ebitengine and GLFW each need the main thread, so the test binary runs itself again with this set.
const ebitenEnv = "SOAK_ON_EBITENGINE"

func onEbitengine() bool { return os.Getenv(ebitenEnv) != "" }

// ebitenMain runs the tests inside Ebitengine's loop, which the first window starts.
func ebitenMain(m *testing.M) (code int) {
	err := ebiten.Main(func() error {
		win, err := ebiten.Open(ebiten.Config{Hidden: true})
		if err == nil {
			defer win.Close()
			code = m.Run()
		}
		return err
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

func TestSoakOnEbitengine(t *testing.T) {
	if onEbitengine() {
		report(t, play(options{seed: *seed, engine: "box2d", renderers: []string{"ebiten", "soft", "null"}}, *frames))
		return
	}
	t.Parallel()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
	for _, name := range []string{"frames", "seed", "test.timeout"} {
		child.Args = append(child.Args, "-"+name+"="+flag.Lookup(name).Value.String())
	}
	child.Env = append(os.Environ(), ebitenEnv+"=1")
	output, err := child.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}
