package ebiten

import (
	"fmt"
	"os"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/rendertest"
)

// TestMain runs the tests inside a frame of Ebitengine's, where pixels can be read.
func TestMain(m *testing.M) {
	err := Main(func() error {
		win, err := Open(Config{Hidden: true})
		if err != nil {
			return err
		}
		win.Close()
		os.Exit(m.Run())
		return nil
	})
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func create() driver.Backend { return New() }

func TestConformance(t *testing.T) { rendertest.TestBackend(t, create) }
