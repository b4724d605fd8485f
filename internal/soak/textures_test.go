//go:build cgo

package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
)

// artNames are images with room for six tiles.
var artNames = []string{"a.png", "b.png", "c.png", "d.png"}

// album is what the game knows of its textures. They do not go back.
type album struct {
	images, imageFiles map[string]swatch // those that were set, and the files that can be read
	mipmaps            map[string]bool   // "" is for all that are not named
	preloads           map[string]bool   // true for those in the background
	loading            map[string]bool   // they may show anything until awaitFiles
}

func (g *game) addTextures() {
	g.album = album{map[string]swatch{}, map[string]swatch{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	g.disk = newDisk(func(name string) {
		if g.preloads[name] {
			g.must(fmt.Errorf("a frame waited for %s, which loads in the background", name))
		}
	})
	g.textures.SetFS(g.disk)
	for _, name := range artNames {
		g.writeImage(name)
	}
}

func (g *game) textureEdits() []edit {
	return []edit{
		{"set an image", func() bool { return g.repaint(pick(g.dice, g.imageName(), g.imageName(), g.art())) }},
		{"rewrite an image file", always(func() { g.writeImage(g.art()) })},
		{"break an image file", always(func() {
			name := g.art()
			g.disk.write(name, pick(g.dice, nil, []byte("no image"), []byte("\x89PNG\r\n\x1a\n cut short")))
			delete(g.imageFiles, name)
			g.reloadImage(name)
		})},
		{"preload an image", always(func() {
			name := g.art()
			g.textures.Preload(name)
			g.preloads[name] = false
		})},
		{"preload in the background", always(func() {
			name := g.art()
			g.textures.PreloadInBackground(name)
			if g.preloads[name], g.loading[name] = true, true; g.oneIn(2) { // or else it is often there already
				g.writeImage(name)
			}
		})},
		{"release an image", always(func() {
			if name := g.art(); g.oneIn(4) {
				g.textures.Release()
				clear(g.preloads)
			} else {
				g.textures.Release(name)
				delete(g.preloads, name)
			}
		})},
		{"set mipmaps", always(func() {
			if name, on := g.art(), g.oneIn(2); g.oneIn(3) {
				g.textures.SetMipmaps(on)
				g.mipmaps = map[string]bool{"": on}
			} else {
				g.textures.SetMipmaps(on, name)
				g.mipmaps[name] = on
			}
		})},
	}
}

func (g *game) imageName() string { return fmt.Sprint("image", g.IntN(5)) }

func (g *game) art() string { return pick(g.dice, artNames...) }

// keyColor is in every image, but never in the corner by which that is known.
var keyColor = render.Hex(0x00ffff)

func (g *game) pixels(name string) *image.RGBA {
	size := image.Pt(1+g.IntN(8), 1+g.IntN(8))
	if slices.Contains(artNames, name) {
		size = pick(g.dice, image.Pt(2, 3), image.Pt(3, 2), image.Pt(4, 4)).Mul(tileSide)
	}
	pixels, tag := image.NewRGBA(image.Rectangle{Max: size}), g.color(0xff).NRGBA()
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		if pixels.SetRGBA(x, y, color.RGBA{tag.R + uint8(16*x), tag.G + uint8(16*y), tag.B, 0xff}); i%7 == 1 {
			pixels.Set(x, y, keyColor.NRGBA())
		}
	}
	return pixels
}

// repaint sets or removes an image.
func (g *game) repaint(name string) bool {
	if g.oneIn(4) || slices.Contains(artNames, name) && g.oneIn(2) {
		g.textures.Remove(name)
		delete(g.images, name)
		g.mayLoad(name)
		return false
	}
	pixels := g.pixels(name)
	g.must(g.textures.Set(name, pixels))
	g.images[name] = swatchOf(pixels)
	return true
}

func (g *game) writeImage(name string) {
	var file bytes.Buffer
	pixels := g.pixels(name)
	g.must((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, pixels))
	g.disk.write(name, file.Bytes())
	g.imageFiles[name] = swatchOf(pixels)
	g.reloadImage(name)
}

func (g *game) reloadImage(name string) {
	g.textures.Reload(name)
	g.mayLoad(name)
}

func (g *game) mayLoad(name string) {
	if g.preloads[name] {
		g.loading[name] = true
	}
}

// awaitFiles is a loading screen. How many pictures it takes differs from run to run, so none is painted, and no fault strikes.
func (g *game) awaitFiles() {
	odds := g.faults.odds
	g.faults.odds, g.waiting = nil, true
	defer func() { g.faults.odds, g.waiting = odds, false }()

	for _, name := range slices.Sorted(maps.Keys(g.loading)) {
		if _, preloaded := g.preloads[name]; !preloaded { // or else Progress would not count it
			g.textures.PreloadInBackground(name)
			defer g.textures.Release(name)
		}
	}
	pending := func() int {
		g.tolerateRefusal(g.frame.Draw(g.size))
		done, total := g.textures.Progress()
		return total - done
	}
	g.tally["files awaited"] += pending()
	g.disk.gate.Unlock()
	for start := time.Now(); pending() > 0 && g.failure == nil; time.Sleep(100 * time.Microsecond) {
		if time.Since(start) > time.Minute {
			g.must(errors.New("the loading screen hangs"))
		}
	}
	g.disk.gate.Lock()
	clear(g.loading)
}

// textureNamed returns what the backend must hold for a name, unless that is loading.
func (g *game) textureNamed(name string, key render.Color) (texture swatch, exists bool) {
	if texture, exists = g.images[name]; !exists {
		texture, exists = g.imageFiles[name]
	}
	if !exists {
		texture = swatch{size: image.Pt(4, 4), corner: color.RGBA{R: 0xff, B: 0xff, A: 0xff}}
	}
	texture.keyed = exists && key == keyColor && texture.size != image.Pt(1, 1)
	if name == targetName && slices.ContainsFunc(g.oldestFirst(), g.drawsToTarget) {
		texture, exists = swatch{size: image.Pt(targetSide, targetSide)}, true
	}
	on, named := g.mipmaps[name]
	texture.mipmaps = on || !named && g.mipmaps[""]
	return texture, exists
}

// checkPreloads requires that the backend holds them, shown or not.
func (g *game) checkPreloads() error {
	held := slices.Collect(maps.Values(g.renderer().textures))
	for _, name := range artNames {
		_, preloaded := g.preloads[name]
		if want, _ := g.textureNamed(name, render.Color{}); preloaded && !g.loading[name] && !slices.Contains(held, want) {
			return fmt.Errorf("%s is preloaded, but the backend lacks its %+v", name, want)
		}
	}
	return nil
}
