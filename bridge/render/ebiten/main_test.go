package ebiten_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/ebiten"
)

// TestMain runs the tests inside a frame of Ebitengine's, where pixels can be read.
func TestMain(m *testing.M) {
	if os.Getenv(ownLoopEnv) != "" {
		os.Exit(report(playOwnLoop()))
	}
	code := 0
	err := ebiten.Main(func() error {
		win, err := ebiten.Open(ebiten.Config{Hidden: true})
		if err == nil {
			win.Close()
			code = m.Run()
		}
		return err
	})
	os.Exit(max(code, report(err)))
}

func report(err error) (code int) {
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}
