package render_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// A pivot is a cheaper way to say that the sprite is on a child.
func TestAPivotIsThePointThatASpriteTurnsScalesAndFlipsAbout(t *testing.T) {
	corners := []geom.Vec2{{X: -2, Y: -1}, {X: 2, Y: -1}, {Y: 1}}
	for name, c := range map[string]struct {
		sprite render.Sprite
		child  geom.Vec2
	}{
		"a box":             {render.Sprite{Shape: geom.Box(4, 2)}, geom.V(-1, 1)},
		"a circle":          {render.Sprite{Shape: geom.Circle(2)}, geom.V(-1, 2)},
		"an outline":        {render.Outline(geom.Capsule(4, 2), red, 0.25), geom.V(-1, 1)},
		"a polygon":         {render.Sprite{Shape: geom.Polygon(corners...)}, geom.V(-1, 1)},
		"a segment":         {render.Sprite{Shape: geom.Segment(corners[1], corners[2])}, geom.V(-0.5, 1)},
		"the default shape": {render.Sprite{Texture: "flag"}, geom.V(-1, 0.5)},
		"a narrower frame":  {render.Sprite{Texture: "flag", Region: render.Cell(1, 0, 2, 1)}, geom.V(-0.5, 0.5)},
		"flipped":           {render.Sprite{Texture: "flag", FlipX: true}, geom.V(1, 0.5)},
		"upside down":       {render.Sprite{Texture: "flag", FlipY: true}, geom.V(-1, -0.5)},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, s *stage) {
				s.setTexture("flag", stripes(red, green, blue, white))
				s.Spawn(transform.At(-6, -6), render.Sprite{Shape: c.sprite.Shape}) // it must not share the other's points
				e, child := s.Spawn(transform.At(1, -3).Turned(0.5).Scaled(2, -3)), s.Spawn(transform.Transform{Position: c.child}, c.sprite)
				if err := s.SetParent(child, e); err != nil {
					t.Fatal(err)
				}
				s.frame()
				want := s.picture()
				s.Destroy(child)
				s.sprites.Set(e, c.sprite)
				s.sprites.Edit(e).Pivot = geom.V(0.25, -0.5)
				if s.frame(); !bytes.Equal(s.picture().Pix, want.Pix) {
					t.Error("the picture differs from that of a child")
				}
			})
		})
	}
}

func TestAPivotMovesBoundsAndShadows(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		e := s.Spawn(transform.At(15, 0), render.Fill(geom.Box(2, 8), red))
		wantCount(t, "sprites seen", s.frame().cull.Sent, 0)
		s.sprites.Edit(e).Pivot = geom.V(0, -0.5)
		glide(s, e, geom.Pose{Position: geom.V(15, 0)}, geom.Pose{Position: geom.V(15, 0), Rotation: math.Pi / 2})
		s.time.Alpha = 1
		s.frame()
		s.wantColor(8, 0, red)

		s.Destroy(e)
		s.darken()
		s.Spawn(transform.At(20, 0), floodlight)
		s.Spawn(transform.At(14, 0), render.Sprite{Shape: geom.Box(1, 4), Pivot: geom.V(0, -0.5)})
		s.frame()
		s.wantColor(8, 4, black)
		s.wantColor(8, -2, white)
	})
}

func TestAColorKeyMakesASpritesPixelsTransparent(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		s.setTexture("flag", stripes(red, magenta))
		s.Spawn(render.Sprite{Shape: poster, Texture: "flag", ColorKey: magenta, Filter: render.FilterNearest})
		s.frame()
		s.wantColor(-2, 0, red)
		s.wantColor(2, 0, black)
	})
}
