package ldtk

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"path"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
)

// The types of layer.
const (
	entitiesLayer = "Entities"
	intGridLayer  = "IntGrid"
	tilesLayer    = "Tiles"
	autoLayer     = "AutoLayer"
)

// levelReader makes the draft of one level.
type levelReader struct {
	*project
	level   *levelJSON
	corner  geom.Vec2 // in the world, in pixels
	content draft.Content
}

// layer is a layer of a level, with what has been worked out for it.
type layer struct {
	layerJSON
	def    *layerDef
	label  string
	offset image.Point
	style  tiles.Style
}

// sorting returns the property that sorts the layer's tiles or entities by y, if it asks for that. LDtk gives a layer no fields, only tags.
func (l *layer) sorting() []draft.Property {
	if slices.Contains(l.def.UIFilterTags, draft.YSort) {
		return []draft.Property{{Name: draft.YSort, Value: true}}
	}
	return nil
}

func (p *project) readLevel(l levelJSON, corner geom.Vec2) (draft.Content, error) {
	r := levelReader{project: p, level: &l, corner: corner, content: draft.Content{File: p.file, Dir: path.Dir(p.file), Separator: "_"}}
	if l.ExternalRelPath != "" && l.LayerInstances == nil {
		r.content.File = draft.Resolve(p.file, l.ExternalRelPath)
		r.level = &levelJSON{}
		if err := readJSON(p.source, r.content.File, r.level); err != nil {
			return r.content, draft.At(p.file, l.label(), err)
		}
		if err := r.level.checkSize(); err != nil {
			return r.content, draft.At(r.content.File, l.label(), err)
		}
	}
	err := r.read()
	return r.content, err
}

func (r *levelReader) read() error {
	layers, err := r.layers()
	if err != nil {
		return err
	}
	root := &r.content.Root
	*root = draft.Entity{Label: r.level.label(), ID: r.level.IID, Name: r.level.Identifier, Transform: r.at(r.corner)}
	if root.Properties, err = r.fields(r.level.FieldInstances, &layer{}); err != nil {
		return draft.At(r.content.File, root.Label, err)
	}
	// The topmost entities have order 0, like the sprites that a game makes.
	slices.Reverse(layers)
	sorted, top := make([]bool, 1+len(layers)), 1+len(layers) // after the background
	for i, l := range layers {
		if sorted[1+i] = l.sorting() != nil; l.Type == entitiesLayer {
			top = 1 + i
		}
	}
	orders := draft.Orders(sorted, top)
	if root.Children, err = r.background(orders[0]); err != nil {
		return draft.At(r.content.File, root.Label+", background", err)
	}
	for i, l := range layers {
		l.style = r.style(orders[1+i])
		if l.style.Opacity = fraction(draft.Or(l.Opacity, 1)); !draft.Or(l.Visible, true) {
			l.style.Opacity = 0
		}
		if err := r.addLayer(l); err != nil {
			return draft.At(r.content.File, l.label, err)
		}
	}
	return nil
}

// layers returns the level's layers, topmost first.
func (r *levelReader) layers() ([]*layer, error) {
	layers := make([]*layer, len(r.level.LayerInstances))
	for i, text := range r.level.LayerInstances {
		l := &layer{}
		err := draft.Unmarshal(r.content.File, text, &l.layerJSON) // it carries on past a wrong value, so the name is known
		l.label = fmt.Sprintf("%s, layer %q", r.level.label(), l.Identifier)
		if mistake, ok := errors.AsType[*scene.Error](err); ok {
			mistake.Entity = l.label
			return nil, mistake
		}
		l.def = cmp.Or(r.project.layers[l.LayerDefUID], &layerDef{})
		l.offset = image.Pt(draft.Or(l.TotalOffsetX, l.PxOffsetX), draft.Or(l.TotalOffsetY, l.PxOffsetY))
		layers[i] = l
	}
	return layers, nil
}

func (r *levelReader) addLayer(l *layer) (err error) {
	if !slices.Contains([]string{entitiesLayer, intGridLayer, tilesLayer, autoLayer}, l.Type) {
		r.source.Warn(r.file, fmt.Sprintf("layer %q", l.Identifier), "layers of type %q are not supported, and are left out", l.Type)
		return nil
	}
	if err := cmp.Or(checkRange("its grid size", 1, maxGrid, l.Grid), checkRange("its offset", -maxPixels, maxPixels, l.offset.X, l.offset.Y)); err != nil {
		return err
	}
	if l.Type == entitiesLayer {
		return r.addEntities(l)
	}
	made, err := r.tiles(l)
	if err == nil && l.Type == intGridLayer {
		made, err = r.intGrid(l, made)
	}
	made.Label, made.Name = l.label, l.Identifier
	r.content.Root.Children = append(r.content.Root.Children, made)
	return err
}

func (p *project) style(order int) tiles.Style {
	style := tiles.NewLayer().Style
	style.Order, style.Filter = order, draft.Filter(p.config.Smooth)
	return style
}

// newLayer returns an empty layer with cells of a size in pixels.
func (p *project) newLayer(cell image.Point, style tiles.Style, tilesets ...tiles.Tileset) tiles.Layer {
	return tiles.Layer{Grid: tiles.Grid{CellSize: draft.Vec(cell), PixelsPerMeter: float64(p.scale)}, Tilesets: tilesets, Style: style}
}

func (p *project) at(pixels geom.Vec2) transform.Transform {
	return transform.AtPoint(p.scale.point(pixels))
}
