package render

import (
	"errors"
	"fmt"
	"image"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/seam"
)

// callSite names a piece of a game's code, in parts, so that naming it costs nothing until it panics.
type callSite struct {
	entity ecs.Entity // for which it ran, if for one
	format string
	name   string // for the format's verb, if it has one
}

// panics holds what a game's code has panicked with, until a pass returns it.
type panics struct {
	sites []callSite // without their entities: one panic of each is enough
	errs  []error
}

// try runs a game's code, and reports whether it returned.
func (h *host) try(site callSite, run func()) (returned bool) {
	defer func() {
		if value := recover(); value != nil {
			h.recordPanic(site, value)
		}
	}()
	run()
	return true
}

func (h *host) recordPanic(site callSite, value any) {
	p, code := &h.panics, callSite{format: site.format, name: site.name}
	if slices.Contains(p.sites, code) {
		return
	}
	in := site.format
	if strings.Contains(in, "%") {
		in = fmt.Sprintf(in, site.name)
	}
	if !site.entity.IsZero() {
		in = h.world.Describe(site.entity) + ": " + in
	}
	p.sites, p.errs = append(p.sites, code), append(p.errs, &ecs.PanicError{In: in, Value: value, Stack: debug.Stack()})
}

func (p *panics) take() error {
	err := errors.Join(p.errs...)
	*p = panics{}
	return err
}

// A backend that panics is treated like one that returns an error.

func infoOf(backend driver.Backend) (info driver.Info, err error) {
	defer seam.Catch("Info", &err)
	return backend.Info(), nil
}

func uploadTo(backend driver.Backend, batch *driver.Batch) (stats driver.Stats, err error) {
	defer seam.Catch("Upload", &err)
	return backend.Upload(batch)
}

func submitTo(backend driver.Backend, frame *driver.Frame) (stats driver.Stats, err error) {
	defer seam.Catch("Submit", &err)
	return backend.Submit(frame)
}

func readScreen(backend driver.Backend) (picture *image.RGBA, err error) {
	defer seam.Catch("ReadPixels", &err)
	return backend.ReadPixels(driver.Screen)
}

func closeBackend(backend driver.Backend) (err error) {
	defer seam.Catch("Close", &err)
	return backend.Close()
}
