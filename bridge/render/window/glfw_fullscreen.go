//go:build cgo

package window

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func (s *glfwSurface) fullscreen() bool { return s.win.GetMonitor() != nil }

// setFullscreen keeps the monitor's video mode, so that nothing flickers or is rearranged.
func (s *glfwSurface) setFullscreen(on bool) {
	if on {
		corner := image.Pt(s.win.GetPos())
		s.windowed = image.Rectangle{Min: corner, Max: corner.Add(image.Pt(s.win.GetSize()))}
		monitors := glfw.GetMonitors()
		areas := make([]image.Rectangle, len(monitors))
		for i, monitor := range monitors {
			if mode := monitor.GetVideoMode(); mode != nil {
				areas[i] = image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos()))
			}
		}
		if i := monitorUnder(s.windowed, areas); i >= 0 {
			s.win.SetMonitor(monitors[i], 0, 0, areas[i].Dx(), areas[i].Dy(), monitors[i].GetVideoMode().RefreshRate)
		}
	} else {
		s.win.SetMonitor(nil, s.windowed.Min.X, s.windowed.Min.Y, s.windowed.Dx(), s.windowed.Dy(), glfw.DontCare)
	}
	s.measure()
}
