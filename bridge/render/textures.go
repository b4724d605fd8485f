package render

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io/fs"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Textures is the resource that says what the name of a texture stands for. That
// is the picture of a camera with that [Camera.Target], or else an image given to
// [Textures.Set], or else a file: a PNG, or any format whose decoder the
// program imports for [image.Decode].
//
// All names are paths, so those in a scene file are relative to it. A file is read
// in the first frame that needs it, unless it is preloaded. One that is missing, corrupt
// or too large is reported once, and drawn as a magenta and black checkerboard.
// An image may have 16,384 pixels a side, or what the backend allows if that is
// less, and 8,192 x 8,192 in all.
//
// A texture that nothing has used for 60 to 120 frames is freed, and loaded again on demand.
// Up to 128 MiB of those from files, the latest used, stay for another 3,600 frames.
type Textures struct {
	files  fs.FS
	images map[string]*image.RGBA

	// Each change gets the next number, so that a bridge can tell which it has not seen.
	changes      uint64
	changedAt    map[string]uint64
	allChangedAt uint64

	preloads      preloads
	mipmaps       map[string]bool // by key, in place of allMipmaps
	allMipmaps    bool
	mipmapChanges uint64 // counts the calls of SetMipmaps
}

// TexturesOf returns the world's textures, for writing.
func TexturesOf(s ecs.Scope) *Textures { return ecs.WriteResource[Textures](s) }

// SetFS has all files read from fsys, such as an embed.FS. With nil, the default, a
// file comes from the fs.FS of a loaded scene that has it, or else from the operating system.
func (t *Textures) SetFS(fsys fs.FS) {
	t.files = fsys
	t.Reload()
}

// filesFor returns where to read a file, with nil for the operating system.
func (t *Textures) filesFor(w *ecs.World, name string) fs.FS {
	if t.files != nil {
		return t.files
	}
	return scene.AssetFS(w, name)
}

// Set has a name stand for a copy of an image, from the next frame on. It hides a
// file of that name. Replacing an image by one of the same size is cheap enough
// for every frame. If the image is empty or too large, nothing changes.
func (t *Textures) Set(name string, source image.Image) error {
	switch {
	case name == "":
		return errors.New("a texture needs a name")
	case source == nil:
		return fmt.Errorf("texture %q: the image is nil", name)
	}
	bounds := source.Bounds()
	if err := checkImageSize(bounds.Size(), maxTextureSide); err != nil {
		return fmt.Errorf("texture %q: %w", name, err)
	}
	if t.images == nil {
		t.images = map[string]*image.RGBA{}
	}
	key := plumbing.FileKey(name)
	pixels := t.images[key]
	if pixels == nil || pixels.Rect.Size() != bounds.Size() {
		pixels = image.NewRGBA(image.Rectangle{Max: bounds.Size()})
		t.images[key] = pixels
	}
	draw.Draw(pixels, pixels.Rect, source, bounds.Min, draw.Src)
	t.change(key)
	return nil
}

// Remove undoes [Textures.Set], which keeps its copy until then.
func (t *Textures) Remove(name string) {
	if key := plumbing.FileKey(name); t.images[key] != nil {
		delete(t.images, key)
		t.change(key)
	}
}

// Reload has the named files read again in the next frame, or all if none is named.
func (t *Textures) Reload(names ...string) {
	if len(names) == 0 {
		t.changeAll()
	}
	for _, name := range names {
		t.change(plumbing.FileKey(name))
	}
}

func (t *Textures) change(key string) {
	// A game that makes up names for ever must not fill the memory with them.
	const maxForgotten = 4096
	if len(t.changedAt) > len(t.images)+maxForgotten {
		t.changeAll()
	}
	if t.changedAt == nil {
		t.changedAt = map[string]uint64{}
	}
	t.changes++
	t.changedAt[key] = t.changes
}

func (t *Textures) changeAll() {
	t.changes++
	t.allChangedAt = t.changes
	clear(t.changedAt)
}

func (t *Textures) changedSince(key string, changes uint64) bool {
	return max(t.allChangedAt, t.changedAt[key]) > changes
}
