//go:build cgo

package gltest_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/internal/gltest"
)

func TestMain(m *testing.M) { gltest.Main(m) }

func TestContextIsCoreProfile(t *testing.T) {
	gltest.Do(t, func() {
		var profile int32
		gl.GetIntegerv(gl.CONTEXT_PROFILE_MASK, &profile)
		if profile != gl.CONTEXT_CORE_PROFILE_BIT {
			t.Errorf("profile mask is %#x", profile)
		}
	})
}

// doomed is a test that can fail without failing the real one.
type doomed struct{ testing.TB }

func (doomed) FailNow() { runtime.Goexit() }

func TestFatalEndsTheTestAndSparesTheMainThread(t *testing.T) {
	for range 2 {
		tb, ended := doomed{t}, make(chan struct{})
		go func() {
			defer close(ended)
			gltest.OnMain(tb, tb.FailNow)
			t.Error("the test went on after FailNow")
		}()
		<-ended
	}
	TestContextIsCoreProfile(t)
}

func TestPanicReachesTheTestWithItsOrigin(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "broken") || !strings.Contains(got, "gltest_test.go") {
			t.Errorf("recovered %q", got)
		}
	}()
	gltest.OnMain(t, func() { panic("broken") })
}
