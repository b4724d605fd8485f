//go:build cgo

package gl

/*
#cgo darwin LDFLAGS: -framework OpenGL
#cgo windows LDFLAGS: -lopengl32
#cgo egl CFLAGS: -DWITH_EGL

#if defined(__APPLE__) && !defined(WITH_EGL)
#define GL_SILENCE_DEPRECATION
#include <OpenGL/OpenGL.h>
static int lacksContext(void) { return !CGLGetCurrentContext(); }
#elif defined(_WIN32) && !defined(WITH_EGL)
#include <windows.h>
static int lacksContext(void) { return !wglGetCurrentContext(); }
#else
static int lacksContext(void) { return 0; }
#endif
*/
import "C"

// lacksContext asks the systems on which OpenGL itself cannot be asked. Without a context, macOS
// crashes in any call, and Windows has the loader overwrite a working function with nil.
func lacksContext() bool { return C.lacksContext() != 0 }
