package gallery

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// All returns every picture.
func All() []*Picture {
	return []*Picture{Shapes(), Textures(), Harbour(), Crowd(3000)}
}

func named(name string, center geom.Vec2, pixelsPerMeter float64) *Picture {
	p := New(1280, 720)
	p.Name = name
	pass := p.Pass()
	pass.Clear, pass.Background = true, RGB(0x1b2230)
	pass.View = Camera(center, 0, pixelsPerMeter, pass.Viewport)
	return p
}

func hue(i int) color.NRGBA {
	return RGB([...]uint32{0xf2a541, 0x5bc0eb, 0x9bc53d, 0xe5566b, 0xb58cf2, 0xfde74c, 0x4fd6b8}[i%7])
}

// Flower returns a concave outline of the given number of points, within a radius of 1.
func Flower(points, petals int) []geom.Vec2 {
	outline := make([]geom.Vec2, points)
	for i := range outline {
		angle := 2 * math.Pi * float64(i) / float64(points)
		outline[i] = geom.V(0.7+0.3*math.Cos(float64(petals)*angle), 0).Rotate(angle + math.Pi/2)
	}
	return outline
}

func everyShape() []geom.Shape {
	return []geom.Shape{
		geom.Box(1.8, 1.2), geom.Circle(0.8), geom.Capsule(2, 1), geom.Capsule(0.8, 1.8),
		geom.Polygon(Flower(10, 5)...), geom.Polygon(Flower(200, 7)...),
		geom.Chain(geom.V(-1, -0.6), geom.V(-0.4, 0.7), geom.V(0.2, -0.5), geom.V(1, 0.4)),
		geom.Loop(Flower(40, 4)...), geom.Segment(geom.V(0.9, -0.6), geom.V(-0.7, 0.8)),
	}
}

// Shapes shows every kind, filled and outlined, stretched, sheared, mirrored and
// moving, and again in a turned minimap and in one where all is under a pixel.
func Shapes() *Picture {
	p := named("shapes", geom.V(16, 9), 40)
	p.Frame.Alpha = 0.25
	sheared := driver.Affine{X: driver.Point{X: -1.1, Y: 0.1}, Y: driver.Point{X: 0.6, Y: 0.7}, Origin: driver.Point{Y: 0.1}}
	stretched := driver.Affine{X: driver.Point{X: 1.3}, Y: driver.Point{Y: 0.45}}
	styles := []func(*driver.Instance){
		func(*driver.Instance) {},
		func(in *driver.Instance) { in.Stroke, in.Corner = 0.15, 0.4 },
		func(in *driver.Instance) { in.Stroke, in.Flags, in.Local = 2, driver.PixelStroke, stretched },
		func(in *driver.Instance) { in.Local, in.Color.A = sheared, 150 },
		func(in *driver.Instance) { in.Local, in.Stroke = sheared, 0.12 },
		func(in *driver.Instance) {
			in.From.X, in.From.Rotation, in.To.X, in.To.Rotation = in.From.X-1, 100, in.To.X+3, 107
		},
		func(in *driver.Instance) {
			in.Local = driver.Affine{X: driver.Point{X: 0.7, Y: 0.2}, Y: driver.Point{X: 0.7, Y: 0.201}}
		},
	}
	var list []driver.Index
	for row, style := range styles {
		for column, shape := range everyShape() {
			in := At(2+2.7*float64(column), 16.3-2.4*float64(row), 0, hue(row+column))
			style(&in)
			add := p.Retain
			if (row+column)%2 == 1 {
				add = p.Transient
			}
			list = append(list, add(shape, in))
		}
	}
	p.Draw(driver.Draw{}, list...)
	for i, zoom := range []float64{7, 0.3} {
		viewport := driver.Viewport{X: 1050, Y: 480 - 280*i, Width: 260, Height: 260}
		p.Frame.Passes = append(p.Frame.Passes, driver.Pass{
			Viewport: viewport, Clear: true, Background: RGB(0x2c3648),
			View: Camera(geom.V(14, 9), 0.4, zoom, viewport),
		})
		p.Draw(driver.Draw{}, list...)
	}
	return p
}

// atlas returns a 32x16 image: a letter F on blue, beside a fading checker.
func atlas() *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, 32, 16))
	for y := range 16 {
		for x := range 16 {
			letter := x >= 4 && y >= 2 && (x < 7 && y < 14 || x < 13 && y < 5 || x < 11 && y >= 7 && y < 10)
			m.Set(x, y, RGB(0x3060c0))
			if letter {
				m.Set(x, y, RGB(0xffffff))
			}
			c := hue(x/4 + y/4)
			c.A = uint8(255 - 15*y)
			m.Set(16+x, y, c)
		}
	}
	return m
}

// Textures shows regions, flips, filters, tints, blend modes, a patch, hard-edged
// tiles and a target drawn as a texture.
func Textures() *Picture {
	p := named("textures", geom.V(16, 9), 40)
	sheet, inset := p.Texture(atlas()), p.Target(96, 64)
	patch := atlas().SubImage(image.Rect(3, 1, 9, 6)).(*image.RGBA)
	p.Batch.Patches = []driver.Patch{{ID: sheet, At: image.Pt(24, 9), Pixels: patch}}
	screen := *p.Pass()
	*p.Pass() = driver.Pass{
		Target: inset, Viewport: driver.Viewport{Width: 96, Height: 64},
		Clear: true, Background: RGBA(0x80200080), View: geom.Identity(),
	}
	p.Draw(driver.Draw{}, p.Retain(geom.Circle(20), At(30, 38, 0, hue(2))), p.Retain(geom.Box(40, 12), At(70, 14, 0.3, hue(1))))
	p.Frame.Passes = append(p.Frame.Passes, screen)

	textured := func(x, y, angle float64, tint color.NRGBA, region driver.Region, flags driver.Flags) driver.Instance {
		in := At(x, y, angle, tint)
		in.Region, in.Flags = region, flags|driver.Textured
		return in
	}
	white, letter := RGB(0xffffff), driver.Region{Width: 16, Height: 16}
	list := []driver.Index{p.Retain(geom.Box(32, 2.5), At(16, 5, 0, RGB(0xa0a8b0)))}
	for i, flags := range []driver.Flags{0, driver.FlipX, driver.FlipY, driver.Nearest, driver.Nearest | driver.FlipX | driver.FlipY} {
		list = append(list, p.Retain(geom.Box(3, 3), textured(2.5+3.5*float64(i), 15.5, 0, white, letter, flags)))
	}
	list = append(list, p.Retain(geom.Box(8, 4), textured(24, 15, 0.1, white, driver.Region{}, 0)))
	for i, shape := range everyShape() {
		in := textured(2+2.6*float64(i), 11, 0.3, hue(5), letter, 0)
		if i > 5 {
			in.Stroke = 0.4
		}
		list = append(list, p.Retain(shape, in))
	}
	for i := range 24 {
		list = append(list, p.Retain(geom.Box(1.21, 1.21), textured(2+1.21*float64(i), 1.3, 0, white, letter, driver.HardEdges)))
	}
	p.Draw(driver.Draw{Texture: sheet}, list...)
	for i, blend := range []driver.Blend{driver.BlendAlpha, driver.BlendAdd, driver.BlendMultiply} {
		x := 2.5 + 8*float64(i)
		p.Draw(driver.Draw{Texture: sheet, Blend: blend},
			p.Retain(geom.Box(3, 4), textured(x, 6, 0, white, driver.Region{X: 16, Width: 16, Height: 16}, 0)),
			p.Retain(geom.Circle(1.6), At(x+3.5, 6.3, 0, RGBA(0xe5566bc0))))
	}
	p.Draw(driver.Draw{Texture: inset}, p.Transient(geom.Box(6, 4), textured(28, 7, -0.2, white, driver.Region{}, 0)))
	return p
}

// Harbour composes water, lights and shadows as package driver describes.
func Harbour() *Picture {
	p := named("harbour", geom.V(0, 3.5), 40)
	camera := *p.Pass()
	camera.Background = RGB(0x707888)
	size := camera.Viewport
	reflection, light := p.Target(size.Width, size.Height), p.Target(size.Width, size.Height)
	var things []driver.Index
	for i, shape := range everyShape() {
		in := At(-13+3.2*float64(i), 1.2+float64(i%3)*1.6, 0.2*float64(i), hue(i))
		in.From.Y += 2
		in.To.Y -= 2
		if i > 5 {
			in.Stroke = 0.15
		}
		things = append(things, p.Retain(shape, in))
	}
	p.Frame.Alpha = 0.5
	things = append(things,
		p.Retain(geom.Box(0.5, 6), At(2, 3, 0, RGB(0xc9b79c))),
		p.Transient(geom.Polygon(Flower(6, 3)...), At(-8, 13.8, 0, hue(0))), // above the view
		p.Retain(geom.Circle(0.25), At(-5, 6.5, 0, RGB(0xffffff))),          // around a light
	)

	mirrored := camera
	mirrored.Target, mirrored.View = reflection, camera.View.Mul(geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1)})
	p.Frame.Passes[0] = mirrored
	p.Draw(driver.Draw{}, things...)

	p.Frame.Passes = append(p.Frame.Passes, camera)
	p.Draw(driver.Draw{}, things...)
	water := At(0, -3, 0, RGB(0x80b8e8))
	water.Flags = driver.Textured | driver.Projected
	p.Draw(driver.Draw{Texture: reflection, Ripple: driver.Ripple{Amplitude: 0.06, Wavelength: 0.5, Phase: 1}},
		p.Retain(geom.Box(40, 6), water))

	lit := camera
	lit.Target, lit.Background = light, RGB(0x404860)
	lit.Lights = []driver.Light{
		{Position: geom.V(-5, 6.5), Radius: 16, Color: RGB(0xffd29a), Intensity: 1.3, Softness: 0.3, Casters: things},
		{Position: geom.V(7.5, 7), Radius: 12, Color: RGB(0x70c0ff), Intensity: 1.2, Softness: 1, Casters: things},
		{Position: geom.V(-7, 17), Radius: 13, Color: RGB(0xff5070), Intensity: 4, Casters: things},
		{Position: geom.V(13, -2), Radius: 4, Color: RGB(0x80ff90), Intensity: 1},
	}
	p.Frame.Passes = append(p.Frame.Passes, lit, driver.Pass{Viewport: size, View: geom.Identity()})
	for _, layer := range []struct {
		blend driver.Blend
		tint  uint32
	}{{driver.BlendMultiply, 0xffffffff}, {driver.BlendAdd, 0xffffff26}} {
		in := At(float64(size.Width)/2, float64(size.Height)/2, 0, RGBA(layer.tint))
		in.Flags = driver.Textured
		p.Draw(driver.Draw{Texture: light, Blend: layer.blend}, p.Transient(geom.Box(float64(size.Width), float64(size.Height)), in))
	}
	return p
}

// Crowd scatters count shapes of every kind, each about 20 pixels wide.
func Crowd(count int) *Picture {
	p := named("crowd", geom.Vec2{}, 11)
	random, shapes := rand.New(rand.NewPCG(1, 2)), everyShape()
	list := make([]driver.Index, count)
	for i := range list {
		in := At(120*random.Float64()-60, 68*random.Float64()-34, 7*random.Float64(), hue(i))
		shape := shapes[i%3]
		if i%10 == 0 {
			shape = shapes[i/10%len(shapes)]
		}
		list[i] = p.Retain(shape, in)
	}
	p.Draw(driver.Draw{}, list...)
	return p
}
