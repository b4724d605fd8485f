package ldtk

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
)

func (r *levelReader) addEntities(l *layer) error {
	if err := checkRange("the number of entities", 0, maxEntities, len(l.EntityInstances)); err != nil {
		return err
	}
	for _, e := range l.EntityInstances {
		made := draft.Entity{
			Label: fmt.Sprintf("%s, entity %q at %d, %d", l.label, e.Identifier, e.Px[0], e.Px[1]),
			ID:    e.IID, Name: e.Identifier, Class: e.Identifier,
		}
		if err := r.describe(&made, &e, l); err != nil {
			return draft.At(r.content.File, made.Label, err)
		}
		r.content.Objects = append(r.content.Objects, made)
	}
	return nil
}

func (r *levelReader) describe(made *draft.Entity, e *entityJSON, l *layer) (err error) {
	def := r.entities[e.DefUID]
	if e.Pivot != nil {
		def.PivotX, def.PivotY = e.Pivot[0], e.Pivot[1]
	}
	size := image.Pt(draft.Or(e.Width, def.Width), draft.Or(e.Height, def.Height))
	if err := cmp.Or(checkRange("its size", 0, maxPixels, size.X, size.Y), checkRange("its place", -maxPixels, maxPixels, e.Px[:]...)); err != nil {
		return err
	}
	anchor := r.corner.Add(draft.Vec(l.offset.Add(image.Pt(e.Px[0], e.Px[1]))))
	made.Transform = r.at(anchor.Add(draft.Times(geom.V(0.5, 0.5).Sub(pivot(def.PivotX, def.PivotY)), draft.Vec(size))))
	made.Tags = def.Tags
	metres := r.scale.size(draft.Vec(size))
	made.Foot = 0 - metres.Y/2
	made.Properties, err = r.fields(e.FieldInstances, l)
	if !slices.ContainsFunc(made.Properties, func(p draft.Property) bool { return p.Name == draft.YSort }) {
		made.Properties = append(made.Properties, l.sorting()...)
	}
	if err != nil || size.X == 0 || size.Y == 0 {
		return err
	}
	if made.Outline = []draft.Shape{{Shape: geom.Box(metres.X, metres.Y)}}; def.RenderMode == "Ellipse" {
		made.Outline[0].Shape = draft.Ellipse(metres)
	}
	if e.Tile != nil {
		made.Components, err = r.entityPicture(*e.Tile, &def, size, l.style)
	}
	return err
}
