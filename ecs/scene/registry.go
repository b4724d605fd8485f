// Package scene loads and saves worlds as JSON scene files.
package scene

import (
	"errors"
	"io"
	"io/fs"

	"github.com/tandem2d/tandem/ecs"
)

// Registry says which types scene files may hold.
type Registry struct{}

// Scene is a file as loaded into a world.
type Scene struct{}

// NewRegistry returns a registry that knows Transform and omits Motion.
func NewRegistry() *Registry { return &Registry{} }

// Register lets scene files hold the component T under alias.
func Register[T any](_ *Registry, _, _ string) {}

// RegisterSection makes a top-level key stand for the resource T, with the given defaults.
func RegisterSection[T any](_ *Registry, _ string, _ T) {}

// Omit marks the component T as run-time state, which is not saved.
func Omit[T any](_ *Registry) {}

// Load adds the named scene file to the world.
func (*Registry) Load(*ecs.World, fs.FS, string) (*Scene, error) { return nil, errors.ErrUnsupported }

// LoadFile is Load for a path of the operating system.
func (*Registry) LoadFile(*ecs.World, string) (*Scene, error) { return nil, errors.ErrUnsupported }

// Save writes the world as the scene file of the given name.
func (*Registry) Save(*ecs.World, io.Writer, string) error { return errors.ErrUnsupported }

// SaveFile saves the world atomically.
func (*Registry) SaveFile(*ecs.World, string) error { return errors.ErrUnsupported }
