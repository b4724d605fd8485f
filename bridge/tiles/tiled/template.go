package tiled

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
)

// object is one of Tiled's, with all that it takes from its template.
type object struct {
	tmx.Object
	properties []property
	// palette gives the tilesets in which the GID counts. They are read only when needed,
	// since a tileset's collision shapes may in turn use a template.
	palette func() (palette, error)
}

// object completes an object of a file.
func (l *loader) object(file string, tilesets func() (palette, error), doc *tmx.Object) (object, error) {
	o := object{Object: *doc, properties: owned(file, doc.All()), palette: tilesets}
	if doc.Template != "" {
		base, err := l.template(draft.Resolve(file, doc.Template))
		if err != nil {
			return o, err
		}
		o.inherit(base)
	}
	return o, o.check()
}

func (o *object) inherit(base *object) {
	o.Name, o.Class = cmp.Or(o.Name, base.Name), cmp.Or(o.ClassName(), base.ClassName())
	o.Rotation, o.Opacity, o.Visible = cmp.Or(o.Rotation, base.Rotation), cmp.Or(o.Opacity, base.Opacity), cmp.Or(o.Visible, base.Visible)
	o.Form, o.properties = cmp.Or(o.Form, base.Form), overridden(base.properties, o.properties)
	if o.Width <= 0 || o.Height <= 0 {
		o.Width, o.Height = base.Width, base.Height
	}
	if o.GID == 0 {
		o.GID, o.palette = base.GID, base.palette
	}
}

// maxCoordinate bounds an object's numbers, so that nothing made of them overflows.
const maxCoordinate = 1e12

func (o *object) check() error {
	numbers := []float64{o.X, o.Y, o.Width, o.Height, draft.Or(o.Rotation, 0), draft.Or(o.Opacity, 0), draft.Or(o.Text, tmx.Text{}).PixelSize}
	for _, p := range draft.Or(cmp.Or(o.Polygon, o.Polyline), nil) {
		numbers = append(numbers, p.X, p.Y)
	}
	for _, n := range numbers {
		if !(math.Abs(n) <= maxCoordinate) {
			return fmt.Errorf("%v is out of range; an object's numbers must be within ±%v", n, maxCoordinate)
		}
	}
	return nil
}

// pose returns where the object is in the picture, and its turn, which there is clockwise.
func (o *object) pose(projection geom.Affine) geom.Pose {
	return geom.Pose{Position: projection.Apply(geom.V(o.X, o.Y)), Rotation: draft.Or(o.Rotation, 0) / 180 * math.Pi}
}

// template returns the object of a template file.
func (l *loader) template(file string) (*object, error) {
	if o := l.templates[file]; o != nil {
		return o, nil
	}
	if slices.Contains(l.reading, file) || len(l.reading) == tmx.MaxDepth {
		return nil, fmt.Errorf("the templates loop, or are over %d deep: %s; detach one from the next",
			tmx.MaxDepth, strings.Join(append(l.reading[max(0, len(l.reading)-4):], file), " -> "))
	}
	l.reading = append(l.reading, file)
	defer func() { l.reading = l.reading[:len(l.reading)-1] }()
	doc, err := parse[tmx.Template](l.source, file)
	if err != nil {
		return nil, err
	}
	if doc.Object == nil {
		return nil, draft.Errorf(file, "", "the template has no object")
	}
	o, err := l.object(file, sync.OnceValues(func() (palette, error) {
		if doc.Tileset == nil {
			return nil, nil
		}
		return l.newPalette(file, []tmx.Tileset{*doc.Tileset})
	}), doc.Object)
	if err != nil {
		return nil, err
	}
	l.templates[file] = &o
	return &o, nil
}
