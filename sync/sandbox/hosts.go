package sandbox

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/window"
)

// hostKind is a host that a renderer brings with it, in place of the window.
type hostKind struct {
	// around calls a command that opens one.
	around func(command func() error) error
	open   func(window.Config) (Host, error)
}

// hostFor returns the host of a run, or nil for the window or none. A renderer that is
// only shown on one gets the window, but without cgo another if there is one.
func (p *program) hostFor(o *options) *hostKind {
	at := indexOf(p.renderers, o.render)
	if at >= 0 && !p.renderers[at].onHost && !o.headless && !withCgo {
		at = slices.IndexFunc(p.renderers, func(r backend[driver.Backend]) bool { return r.host != nil })
	}
	if at < 0 {
		return nil
	}
	return p.renderers[at].host
}

// renderersOn leaves out those that draw straight onto another host, so that a swap passes them by.
func renderersOn(host *hostKind, table []backend[driver.Backend]) []backend[driver.Backend] {
	return slices.DeleteFunc(slices.Clone(table), func(r backend[driver.Backend]) bool { return r.onHost && r.host != host })
}
