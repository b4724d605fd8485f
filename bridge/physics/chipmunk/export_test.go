//go:build chipmunk && cgo

package chipmunk

import "github.com/tandem2d/tandem/bridge/physics/driver"

// NodesSearched returns how many nodes of its tree a backend has looked at for pairs.
func NodesSearched(b driver.Backend) int { return int(b.(*backend).output.nodes_searched) }
