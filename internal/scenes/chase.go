package scenes

import (
	"strconv"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// The hills keep up with the camera by these shares, which makes them seem far away.
const farParallax, nearParallax = 0.85, 0.6

// chaseView is one player's camera, with the score and backdrop that only it shows.
type chaseView struct {
	camera, score, sky, far, near ecs.Entity
	center                        geom.Vec2
	lowest                        float64
	texts                         ecs.Writer[render.Text]
}

func spawnChaseView(c *course, target ecs.Entity, s seat, layer render.Layers) *chaseView {
	const margin = 40
	w := c.w
	v := &chaseView{lowest: s.height/2 - 3, texts: ecs.Write[render.Text](w)}
	v.camera = w.Spawn(ecs.Name("camera of "+s.name), transform.At(0, 0),
		render.Camera{Height: s.height, Viewport: s.viewport, Layers: layer, Background: render.Hex(twilight)})
	label := func(name, content string, y, size float64, color uint32) ecs.Entity {
		return attach(w, v.camera, ecs.Name(name), transform.At(0, y), render.Text{
			Content: content, Order: orderOverlay, Layers: layer,
			TextStyle: render.TextStyle{Size: size, Color: render.Hex(color), Align: render.AlignCenter, Anchor: render.AnchorMiddle},
		})
	}
	v.score = label("score of "+s.name, "", s.height/2-1.1, 0.9, s.color)
	label("hint", s.hint, 0.9-s.height/2, 0.55, mist)
	v.showScore(0)

	v.sky = spawnSky(w, transform.At(0, 0), layer)
	v.far = spawnHills(w, -margin, (1-farParallax)*c.length+margin, 9, render.Sprite{Color: render.Hex(farHills), Order: orderSky - 2, Layers: layer})
	v.near = spawnHills(w, -margin, (1-nearParallax)*c.length+margin, 5, render.Sprite{Color: render.Hex(nearHills), Order: orderSky - 1, Layers: layer})

	places := ecs.Write[transform.Transform](w)
	v.center = places.MustGet(target).Position
	v.chase(places, v.center)
	return v
}

func (v *chaseView) showScore(gems int) {
	if text := v.texts.Edit(v.score); text != nil {
		text.Content = "Gems: " + strconv.Itoa(gems)
	}
}

// chase moves the view just enough to keep the target in a window about its centre.
// Unlike easing, that does not depend on the frame's length, so nothing trembles.
func (v *chaseView) chase(places ecs.Writer[transform.Transform], target geom.Vec2) {
	const slackX, slackUp, slackDown = 1.5, 2.5, 3.0
	before := v.center
	v.center.X = min(max(v.center.X, target.X-slackX), target.X+slackX)
	v.center.Y = max(min(max(v.center.Y, target.Y-slackUp), target.Y+slackDown), v.lowest)
	if v.center == before {
		return
	}
	shares := [...]float64{1, 1, farParallax, nearParallax}
	for i, e := range [...]ecs.Entity{v.camera, v.sky, v.far, v.near} {
		if place := places.Edit(e); place != nil {
			place.Position = v.center.Mul(shares[i])
			if shares[i] < 1 {
				place.Position.Y -= v.lowest * shares[i]
			}
		}
	}
}
