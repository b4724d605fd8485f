package sandbox

import (
	"context"
	"errors"
	"log"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/internal/devtools"
)

// reloader is never made in a browser. Merely importing the real one would add Go's parser to the download.
type reloader struct{}

func newReloader(*log.Logger) (*reloader, error) {
	return nil, errors.New("-watch: a browser cannot watch files; leave it out, and reload the page")
}

func compileScripts(context.Context, *ecs.World, string) error {
	return errors.New("a browser cannot compile scripts; build them into the program")
}

func (*reloader) watchScripts(context.Context, *ecs.World, string) error { return nil }
func (*reloader) watchDocument(document, func()) error                   { return nil }
func (*reloader) watchImages(*sync.Frame)                                {}
func (*reloader) apply(string) bool                                      { return false }
func (*reloader) busy() bool                                             { return false }
func (*reloader) appendNotices(list []devtools.Notice) []devtools.Notice { return list }
func (*reloader) saved(string)                                           {}
func (*reloader) close() error                                           { return nil }
