// Package windowing holds the defaults and checks that package window shares with Ebitengine's
// window. That cannot import package window, which would bring cgo into a game that needs none.
package windowing

import (
	"cmp"
	"errors"
	"fmt"
	"image"
)

const (
	// MaxSide is the largest framebuffer that common drivers give. Far beyond it,
	// Xlib ends the process instead of reporting an error.
	MaxSide = 16384
	// maxIconSide keeps an icon within one request to an X server.
	maxIconSide = 1024
)

// The errors of both windows.
var (
	ErrUnavailable = errors.New("cannot open a window")
	ErrClosed      = errors.New("the window is closed; open a new one")
)

// Config is what both packages' Config converts to, so the compiler keeps them alike.
type Config struct {
	Title                       string
	Size                        image.Point
	MaxFPS                      int
	Unpaced, Hidden, Fullscreen bool
}

// Resolve fills in the defaults, and says what is wrong with the result.
func (c *Config) Resolve() error {
	c.Title, c.Size = cmp.Or(c.Title, "Tandem"), cmp.Or(c.Size, image.Pt(1280, 720))
	switch err := checkSides("Config.Size", c.Size, MaxSide); {
	case err != nil:
		return err
	case c.MaxFPS < 0:
		return fmt.Errorf("Config.MaxFPS is %d; it must be 0 or more", c.MaxFPS)
	case c.MaxFPS > 0 && c.Unpaced:
		return errors.New("Config.MaxFPS and Config.Unpaced are both set; choose one")
	case c.Hidden && c.Fullscreen:
		return errors.New("Config.Hidden and Config.Fullscreen are both set; choose one")
	}
	return nil
}

// CheckIcon accepts nil, which stands for the default icon.
func CheckIcon(img image.Image) error {
	if img == nil {
		return nil
	}
	return checkSides("the icon", img.Bounds().Size(), maxIconSide)
}

func checkSides(what string, size image.Point, limit int) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > limit {
		return fmt.Errorf("%s is %dx%d; each side must be from 1 to %d", what, size.X, size.Y, limit)
	}
	return nil
}
