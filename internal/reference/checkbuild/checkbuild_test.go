// Package checkbuild tests box2d.CheckBuild. It also runs in a build that disagrees, and so imports nothing else.
package checkbuild

import (
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
)

// fuses reports whether the compiler has made one instruction of a multiplication and an addition.
//
//go:noinline
func fuses(x, y float64) bool { return x*x+y != float64(x*x)+y }

func TestCheckBuildRefusesABuildThatFuses(t *testing.T) {
	err := box2d.CheckBuild()
	t.Log("CheckBuild returns:", err)
	switch {
	case !fuses(1+0x1p-30, -1):
		if err != nil {
			t.Error(err)
		}
	case err == nil || !strings.Contains(err.Error(), "-gcflags=all=-d=fmahash=qn"):
		t.Errorf("the error is %v; want one that names the flag", err)
	}
}
