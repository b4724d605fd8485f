//go:build cgo

package docs_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/internal/gltest"
)

func TestMain(m *testing.M) { gltest.Main(m) }

func TestOpenGLColumn(t *testing.T) {
	gltest.Do(t, func() {
		backend, err := opengl.New()
		if err != nil {
			t.Fatal(err)
		}
		checkRenderColumn(t, backend)
	})
}
