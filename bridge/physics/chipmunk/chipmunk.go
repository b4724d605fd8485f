package chipmunk

import (
	"errors"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// ErrUnavailable is what [New] returns in a build that leaves the engine out.
var ErrUnavailable = errors.New("chipmunk: not in this build; install Chipmunk2D 7 " +
	"(libchipmunk-dev on Debian) and build with cgo and -tags chipmunk")

type options struct{ iterations int }

// Option is a setting for [New].
type Option func(*options)

// WithIterations sets the solver's passes in each step, from 1 to 1,000. The
// default is 10; more make stacks and chains stiffer.
func WithIterations(count int) Option {
	return func(o *options) { o.iterations = min(max(count, 1), 1000) }
}

// New returns an empty world. Close it to free its memory.
func New(settings ...Option) (driver.Backend, error) {
	chosen := options{iterations: 10}
	for _, set := range settings {
		set(&chosen)
	}
	return open(chosen)
}
