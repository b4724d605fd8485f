package scene

import (
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// inFS starts a name in the program's own file system, such as an embed.FS. No clean path starts so.
const inFS = "fs://"

// assetCodec is for a path that is relative to the scene file there, and in
// memory is relative to whatever the scene file's own name is relative to.
type assetCodec struct{ endings string }

// isPath tells a path from a name of another kind, such as that of a built-in font.
func (c assetCodec) isPath(text string) bool {
	for ending := range strings.SplitSeq(c.endings, "|") {
		if strings.HasSuffix(fold(text), fold(ending)) {
			return true
		}
	}
	return false
}

func (c assetCodec) decode(d *decoder, v value, dst reflect.Value) error {
	if _, marked := d.importedPath(v); marked || d.within != nil || v.kind() == stringKind && !c.isPath(v.text()) {
		return stringCodec{}.decode(d, v, dst)
	}
	text, err := v.asString()
	if d.assets != nil {
		d.assets[v] = true
	}
	resolved := resolveAsset(d.dir, strings.Clone(text))
	if d.named != nil {
		d.named[path.Clean(resolved)] = true
		if strings.HasPrefix(text, inFS) {
			d.named[inFS+resolved] = true
		}
	}
	dst.SetString(resolved)
	return err
}

func (c assetCodec) encode(e *encoder, src, base reflect.Value) error {
	if !c.isPath(src.String()) {
		return stringCodec{}.encode(e, src, base)
	}
	if relative := e.assets.path(src.String()); e.inProperty {
		e.marked(pathMarker, relative)
	} else {
		e.quote(relative)
	}
	return nil
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func resolveAsset(dir, asset string) string {
	asset, embedded := strings.CutPrefix(withSlashes(asset), inFS)
	if embedded || asset == "" || path.IsAbs(asset) || filepath.IsAbs(asset) {
		return asset
	}
	return path.Join(dir, asset)
}

func relativeAsset(dir, asset string) string {
	if asset == "" {
		return ""
	}
	asset = withSlashes(asset)
	relative, err := filepath.Rel(dir, asset)
	if err != nil { // the way from one to the other depends on the working directory
		if relative, err = filepath.Rel(absolute(dir), absolute(asset)); err != nil {
			relative = absolute(asset) // on another drive
		}
	}
	return filepath.ToSlash(relative)
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return full
	}
	return name
}

// assetNamer gives assets the paths that a file in dir is to hold.
type assetNamer struct {
	dir string
	// embedded is nil unless the file is on the disk, from where no path leads into an fs.FS.
	embedded func(name string) bool
}

func (n assetNamer) path(asset string) string {
	if asset != "" && n.embedded != nil && n.embedded(asset) {
		return inFS + asset
	}
	return relativeAsset(n.dir, asset)
}

// embeddedIn returns a test for the assets that a file in dir must name as in an fs.FS: those
// that were loaded so, and those that w reads from one and that a path would not lead back to.
func (r *Registry) embeddedIn(w *ecs.World, dir string) func(name string) bool {
	known := map[string]bool{}
	return func(name string) bool {
		embedded, asked := known[name]
		if !asked {
			embedded = r.noPathLeadsTo(w, dir, name) ||
				slices.ContainsFunc(libraryOf(w).scenes, func(s *Scene) bool { return s.prefabs.named[inFS+name] })
			known[name] = embedded
		}
		return embedded
	}
}

func (r *Registry) noPathLeadsTo(w *ecs.World, dir, name string) bool {
	onDisk, diskErr := os.Stat(name)
	if r.statAsset == nil || diskErr == nil && filepath.IsLocal(dir) { // from such a folder, a path loads as the very name
		return false
	}
	// A game that is run in its source folder has the originals of its embedded files on the disk.
	read, err := r.statAsset(w, name)
	return err == nil && (diskErr != nil || !os.SameFile(read, onDisk))
}
