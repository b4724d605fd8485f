package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	textform "golang.org/x/text/transform"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles/ldtk"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/bridge/tiles/tiled"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// wholeMap is the value of -size that asks for a map as its editor exports it.
const wholeMap = "map"

// The most of a map that the first view shows, in metres. A frame costs what is seen.
const firstViewWidth, firstViewHeight = 112, 63

func isMap(path string) bool {
	ending := strings.ToLower(filepath.Ext(path))
	return isLDtk(path) || slices.Contains([]string{".tmx", ".tmj", ".world"}, ending) || ending == ".json" && holdsTiledMap(path)
}

// isLDtk is also true of a separate level, so that the loader can say what to open instead.
func isLDtk(path string) bool {
	return slices.Contains([]string{".ldtk", ".ldtkl"}, strings.ToLower(filepath.Ext(path)))
}

// holdsTiledMap tells a map from a scene file, since Tiled also saves under their ending.
func holdsTiledMap(path string) bool {
	text, _, _ := textform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), peekFile(path))
	var top struct{ Orientation string }
	return bytes.Contains(text, []byte(`"orientation"`)) && json.Unmarshal(text, &top) == nil && top.Orientation != ""
}

// mapFile is an editor's project, with the levels that the flags ask for.
type mapFile struct {
	project  *level.Project
	chosen   []string // one, or nil for all
	exported bool     // -size map
	world    *ecs.World
	camera   ecs.Entity // zero if the map has its own
}

// mapSource opens the map at once, since -size may depend on it.
func mapSource(registry *scene.Registry, o *options) (source, error) {
	first, err := openMap(registry, o)
	if err != nil {
		return source{}, err
	}
	if first.exported {
		if o.size = first.shown()[0].Pixels; min(o.size.X, o.size.Y) < 1 || max(o.size.X, o.size.Y) > maxSide {
			return source{}, fmt.Errorf("-size map: %s is %dx%d pixels, and each side must be from 1 to %d; give -size as WxH", o.scene, o.size.X, o.size.Y, maxSide)
		}
	}
	return source{name: o.scene, load: func(frame *sync.Frame) (_ document, err error) {
		m := first
		if first = nil; m == nil { // a restart reads the files again
			if m, err = openMap(registry, o); err != nil {
				return nil, err
			}
		}
		return m, m.load(frame.World())
	}}, nil
}

func openMap(registry *scene.Registry, o *options) (m *mapFile, err error) {
	m = &mapFile{exported: o.sizeText == wholeMap}
	if isLDtk(o.scene) {
		m.project, err = ldtk.OpenFile(registry, o.scene, ldtk.Config{Collision: ldtk.AllSolid, ShowIntGrid: !m.exported, NoParallax: m.exported})
	} else {
		m.project, err = tiled.OpenFile(registry, o.scene, tiled.Config{})
	}
	if err != nil {
		return nil, err
	}
	if len(m.shown()) == 0 {
		return nil, fmt.Errorf("%s has no levels", o.scene)
	}
	if o.level == "" && !m.exported {
		return m, nil
	}
	name := o.level
	if isMap(name) { // as a world lists it
		name = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	}
	var known []string
	for _, info := range m.shown() {
		if name == "" || info.Name == name {
			m.chosen = []string{info.Name}
			return m, nil
		}
		known = append(known, info.Name)
	}
	return nil, usagef("unknown level %q; %s has %s", o.level, o.scene, strings.Join(known, ", "))
}

// shown returns the levels that the camera is for.
func (m *mapFile) shown() []level.Info {
	return slices.DeleteFunc(m.project.Levels(), func(l level.Info) bool { return m.chosen != nil && l.Name != m.chosen[0] })
}

func (m *mapFile) load(w *ecs.World) error {
	m.world = w
	if err := m.warn(m.project.Load(w, m.chosen...)); err != nil {
		return err
	}
	if m.exported {
		m.camera = w.Spawn(ecs.Name("map camera"), render.Camera{}, render.NoParallax{})
	} else if !ecs.TypeOf[render.Camera](w).InUse() {
		m.camera = w.Spawn(ecs.Name("map camera"), render.Camera{})
	}
	m.aimCamera()
	return nil
}

func (m *mapFile) reload() error {
	defer m.aimCamera()
	return m.warn(m.project.Reload(m.world))
}

// aimCamera fits the sandbox's camera, if there is one, to the map's size and colour.
func (m *mapFile) aimCamera() {
	levels, camera := m.shown(), ecs.Write[render.Camera](m.world).Edit(m.camera)
	if camera == nil || len(levels) == 0 {
		return
	}
	first, view := levels[0], firstView(levels)
	at := view.Center()
	*camera = render.Camera{Width: view.Size().X, Height: view.Size().Y, Background: first.Background}
	if m.exported {
		// Tiled rounds what lies on half a pixel to the right and down, and the renderers the other way.
		height := first.Bounds.Size().Y
		at = first.Bounds.Center().Add(geom.V(-1, 1).Mul(height / float64(first.Pixels.Y) / 32))
		*camera = render.Camera{Height: height, Order: math.MaxInt32, Background: first.Background.Or(render.Hex(0)).WithAlpha(math.MaxUint8)}
	}
	if place := ecs.Write[transform.Transform](m.world).Edit(m.camera); place != nil { // the user may have removed it
		place.Position = at
	}
}

// firstView returns all the levels if they are small, or else the middle of the first.
func firstView(levels []level.Info) geom.Rect {
	first, all := levels[0].Bounds, levels[0].Bounds
	for _, info := range levels {
		all = all.Union(info.Bounds)
	}
	if size := all.Size(); size.X <= firstViewWidth && size.Y <= firstViewHeight {
		return all
	}
	return geom.RectAround(first.Center(), geom.V(min(first.Size().X, firstViewWidth), min(first.Size().Y, firstViewHeight)))
}

// warn reports what was left out, after a load that succeeded.
func (m *mapFile) warn(err error) error {
	if err == nil {
		for _, warning := range m.project.Warnings() {
			m.world.Report(warning)
		}
	}
	return err
}

func (m *mapFile) files() []string { return m.project.Files() }
