//go:build cgo

package window_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/internal/gltest"
)

// openOnlyEnv makes the test binary a program that only tries to open a window.
const openOnlyEnv = "TANDEM_TEST_OPEN_ONLY"

func TestMain(m *testing.M) {
	if os.Getenv(openOnlyEnv) != "" {
		_, err := window.Open(window.Config{})
		fmt.Println(errors.Is(err, window.ErrUnavailable), err)
		return
	}
	// A display of their own keeps synthetic input away from the developer's
	// desktop, and other packages' windows away from the focus.
	display, err := startXvfb()
	if err == nil {
		err = os.Setenv("DISPLAY", display)
	}
	if err != nil {
		log.Fatalf("these tests need Xvfb, which `make test` installs: %v", err)
	}
	gltest.Main(m)
}

// startXvfb starts an X server that ends with this process, and names it.
func startXvfb(args ...string) (display string, err error) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "640x480x24")
	server.Args = append(server.Args, args...)
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	out, err := server.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := server.Start(); err != nil {
		return "", err
	}
	_, err = fmt.Fscanln(out, &display)
	return ":" + display, err
}

func TestUnusableSystemGivesOneLineOfAdvice(t *testing.T) {
	withoutGLX, err := startXvfb("-extension", "GLX")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ env, problem, advice string }{
		"no display": {"DISPLAY=", "no display", "xvfb-run"},
		"no GLX":     {"DISPLAY=" + withoutGLX, "no OpenGL 3.3", "graphics driver"},
		"OpenGL 2.1": {"MESA_GL_VERSION_OVERRIDE=2.1", "no OpenGL 3.3", "graphics driver"},
	} {
		t.Run(name, func(t *testing.T) {
			program := exec.CommandContext(t.Context(), os.Args[0])
			program.Env = append(os.Environ(), openOnlyEnv+"=1", c.env)
			output, err := program.CombinedOutput()
			out := string(output)
			if err != nil || !strings.HasPrefix(out, "true cannot open a window: "+c.problem) ||
				!strings.Contains(out, c.advice) || strings.Count(out, "\n") != 1 {
				t.Errorf("error %v, output:\n%s", err, out)
			}
		})
	}
}
