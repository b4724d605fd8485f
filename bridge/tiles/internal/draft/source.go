package draft

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs/scene"
)

// maxFileBytes is the size of the largest file that is read.
const maxFileBytes = 512 << 20

// ErrNilFS is what a loader's Open returns rather than read from the disk.
var ErrNilFS = errors.New("the file system is nil; use OpenFile for a path")

// Source is where a project's files come from. It notes those that are used, and what
// could not be made of them. Names have forward slashes.
type Source struct {
	FS fs.FS // nil for the operating system's
	// Material returns the collider that a tile's "Collider.field" properties describe, and passes over
	// all others. Package level supplies it, so that they are read as an object's are.
	Material func([]Property) (physics.Collider, error)

	files, assets map[string]bool
	warnings      []error
	warned        map[string]bool
}

// NewSource returns a source that reads from fsys, or from the operating system if that is nil.
func NewSource(fsys fs.FS) *Source {
	return &Source{FS: fsys, files: map[string]bool{}, assets: map[string]bool{}, warned: map[string]bool{}}
}

// Resolve returns the name of a file that the file from refers to, perhaps with backslashes.
func Resolve(from, relative string) string {
	relative = strings.ReplaceAll(relative, `\`, "/")
	if path.IsAbs(relative) || len(relative) > 2 && relative[1:3] == ":/" {
		return relative
	}
	return path.Join(path.Dir(from), relative)
}

// Open opens a file, without noting it.
func (s *Source) Open(name string) (fs.File, error) {
	if s.FS == nil {
		return os.Open(name)
	}
	file, err := s.FS.Open(name)
	if err != nil && !fs.ValidPath(name) {
		return nil, fmt.Errorf("%s lies outside the file system; open the project from one that holds it", name)
	}
	return file, err
}

// Read returns the text of a file without its byte-order mark, and notes the file even
// if that fails. The error names the file.
func (s *Source) Read(name string) ([]byte, error) {
	s.files[name] = true
	file, err := s.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	tooLarge := Errorf(name, "", "the file is larger than the limit of %d MiB; split it", maxFileBytes>>20)
	raw := new(bytes.Buffer)
	if info, err := file.Stat(); err == nil {
		if info.Size() > maxFileBytes {
			return nil, tooLarge
		}
		raw = bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
	}
	if _, err := raw.ReadFrom(io.LimitReader(file, maxFileBytes+1)); err != nil { // a pipe has no size
		return nil, err
	}
	if raw.Len() > maxFileBytes {
		return nil, tooLarge
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw.Bytes())
	return data, At(name, "", err)
}

// Asset is [Resolve] for an image or a font. It notes the file, so that one that an
// fs.FS lacks is not looked for on the disk.
func (s *Source) Asset(from, relative string) string {
	name := Resolve(from, relative)
	s.assets[name] = true
	return name
}

// Warn notes something that is left out of a level, once however often it is met.
func (s *Source) Warn(file, where, format string, args ...any) {
	if warning := Errorf(file, where, format, args...); !s.warned[warning.Error()] {
		s.warned[warning.Error()], s.warnings = true, append(s.warnings, warning)
	}
}

// Files returns the names given to Read, sorted.
func (s *Source) Files() []string { return slices.Sorted(maps.Keys(s.files)) }

// Assets returns the names that Asset has returned.
func (s *Source) Assets() []string { return slices.Collect(maps.Keys(s.assets)) }

// Warnings returns what Warn has noted, in order.
func (s *Source) Warnings() []error { return slices.Clone(s.warnings) }

// Errorf returns a [*scene.Error] in a file. Where names a layer or an object, and may be empty.
func Errorf(file, where, format string, args ...any) error {
	return &scene.Error{File: file, Entity: where, Err: fmt.Errorf(format, args...)}
}

// At gives err a file and a place in it, unless it is nil or has a file.
func At(file, where string, err error) error {
	var placed *scene.Error
	if err == nil || errors.As(err, &placed) && placed.File != "" {
		return err
	}
	return &scene.Error{File: file, Entity: where, Err: err}
}
