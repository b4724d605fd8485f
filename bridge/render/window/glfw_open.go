//go:build cgo

package window

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// GLFW needs the main thread, and only an init function is sure to run on it.
func init() { runtime.LockOSThread() }

// createWindow returns a window whose context is current and loaded.
func createWindow(cfg Config) (*glfw.Window, error) {
	if err := initGLFW(); err != nil {
		return nil, fmt.Errorf("no display (%w); "+
			"start from a desktop, set DISPLAY, run under `xvfb-run -a`, or draw off screen", err)
	}
	var win *glfw.Window
	err := catch(func() (err error) {
		setHints(cfg)
		win, err = glfw.CreateWindow(cfg.Size.X, cfg.Size.Y, cfg.Title, nil, nil)
		return err
	})
	if win == nil {
		return nil, noOpenGL(cmp.Or(err, errors.New("the driver gave no reason")))
	}
	win.MakeContextCurrent()
	if err := gl.Init(); err != nil {
		win.Destroy()
		return nil, noOpenGL(fmt.Errorf("the driver lacks %w", err))
	}
	if cfg.Unpaced {
		glfw.SwapInterval(0)
	} else {
		glfw.SwapInterval(1)
	}
	return win, nil
}

// initGLFW does nothing the second time. GLFW is never terminated, because that
// would destroy every other window of the process.
func initGLFW() error {
	err := catch(glfw.Init)
	// Init also complains of things it survives, such as a broken joystick.
	// Any other call tells the two apart, by failing if Init did.
	if probe := catch(func() error { glfw.DefaultWindowHints(); return nil }); probe != nil {
		return cmp.Or(err, probe)
	}
	return nil
}

func noOpenGL(cause error) error {
	return fmt.Errorf("no OpenGL 3.3 (%w); "+
		"update the graphics driver, install Mesa and set LIBGL_ALWAYS_SOFTWARE=1, or draw off screen", cause)
}

func setHints(cfg Config) {
	glfw.DefaultWindowHints()
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True) // macOS has no other core context
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	if cfg.Hidden {
		glfw.WindowHint(glfw.Visible, glfw.False)
	}
}

// catch returns the GLFW error of a call. The binding returns only some: it
// panics with others, and writes platform errors to the standard logger.
func catch(call func() error) (err error) {
	logged := &logFilter{rest: log.Writer()}
	log.SetOutput(logged)
	defer func() {
		log.SetOutput(logged.rest)
		switch cause := recover().(type) {
		case nil:
			err = cmp.Or(err, logged.caught)
		case *glfw.Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	return call()
}

// logFilter takes GLFW's platform errors out of a log and passes on the rest,
// which other goroutines may be writing.
type logFilter struct {
	rest   io.Writer
	caught error
}

func (f *logFilter) Write(line []byte) (int, error) {
	_, reason, found := bytes.Cut(line, []byte("PlatformError: "))
	if !found {
		return f.rest.Write(line)
	}
	f.caught = errors.New(string(bytes.TrimSpace(reason)))
	return len(line), nil
}
