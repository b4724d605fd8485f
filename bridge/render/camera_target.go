package render

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

const (
	targetFeatures    = driver.CapTextures | driver.CapTargets
	defaultTargetSide = 512
)

// claimTargets gives every camera with a target its texture. Those not in use
// count too, so that switching a camera off freezes its picture.
func (c *cameras) claimTargets() {
	c.onScreen = 0
	for batch := range c.all.Batches() {
		cameras := c.everyCamera.Of(batch)
		for i := range cameras {
			switch camera := &cameras[i]; {
			case camera.Target == "":
				c.onScreen++
			case c.info.Capabilities.Has(targetFeatures) && c.allows(camera.Resolution):
				c.claim(c.textures.entry(camera.Target), camera.Resolution)
			}
		}
	}
	c.targets = slices.DeleteFunc(c.targets, func(t *texture) bool { return !c.resolveClaim(t) })
}

func (c *cameras) allows(r Resolution) bool {
	return r == Resolution{} || imageFits(image.Pt(r.Width, r.Height), c.textures.maxSide())
}

func (c *cameras) claim(t *texture, r Resolution) {
	if !t.claimed && t.origin != fromCamera {
		c.targets = append(c.targets, t)
	}
	asked := image.Pt(r.Width, r.Height)
	if cmp.Or(cmp.Compare(asked.X*asked.Y, t.claim.X*t.claim.Y), cmp.Compare(asked.X, t.claim.X)) > 0 {
		t.claim = asked
	}
	t.claimed = true
}

// resolveClaim makes a texture what this frame's cameras claimed, and reports whether any did.
func (c *cameras) resolveClaim(t *texture) bool {
	side := min(defaultTargetSide, c.textures.maxSide())
	claimed, size := t.claimed, cmp.Or(t.claim, image.Pt(side, side))
	t.claimed, t.claim = false, image.Point{}
	switch {
	case !claimed:
		// Its sprites may be going in this very frame, so only those that stay look for a file.
		t.origin, c.abandoned = unloaded, true
		c.textures.outdated = append(c.textures.outdated, t.id)
	case t.origin != fromCamera || t.size != size:
		c.textures.fill(t, fromCamera, size, nil)
	}
	return claimed
}

// releaseTargets frees the textures of cameras that have gone, once the sprites have been mirrored.
func (c *cameras) releaseTargets() {
	if c.abandoned {
		c.abandoned = false
		c.textures.drop(func(t *texture) bool { return t.origin == unloaded })
	}
}

// surfaceOf returns the size of what a camera draws into, which is zero if it has no valid target.
func (c *cameras) surfaceOf(camera *Camera, picture image.Point) image.Point {
	if camera.Target == "" || min(picture.X, picture.Y) < 1 {
		return picture
	}
	if t := c.textures.named[camera.Target]; t != nil && t.origin == fromCamera {
		return t.size
	}
	return image.Point{}
}

// targetFlaw says what keeps a view from being drawn into its target, if anything.
func (c *cameras) targetFlaw(view *View) flaw {
	switch camera, limit := &view.Camera, c.textures.maxSide(); {
	case camera.Target == "":
	case !c.info.Capabilities.Has(targetFeatures):
		return flaw{"Target", camera.Target, fmt.Sprintf("be empty, since the %s renderer cannot draw into textures", c.info.Name)}
	case !c.allows(camera.Resolution):
		return flaw{"Resolution", camera.Resolution, resolutionWant(limit)}
	case max(view.shown().Width, view.shown().Height) > limit:
		return flaw{"Viewport", camera.Viewport, resolutionWant(limit)}
	}
	return flaw{}
}

func resolutionWant(limit int) string {
	return fmt.Sprintf("span from 1 to %d pixels a side, and at most %d in all", limit, maxTexturePixels)
}

// injectOutputs adds the passes that take cameras' pictures to where they are shown. It runs after all other injections.
func injectOutputs(g *Graph) {
	injectEnlargements(g)
	injectTargets(g)
}

// injectTargets ends each camera that has a target with a filter. That diverts all
// its passes into a pooled texture, which the filter copies to the target. So no
// pass reads what it draws into, and a camera may see its own last picture.
func injectTargets(g *Graph) {
	for i := range g.views {
		name := g.views[i].Camera.Target
		if name == "" {
			continue
		}
		target := g.textures.named[name]
		if !slices.ContainsFunc(g.views[:i], func(v View) bool { return g.textures.named[v.Camera.Target] == target }) {
			g.Inject(AtOverlay, i, "clear target", ModuleFunc(clearTarget))
		}
		g.Inject(AtOverlay, i, "draw into target", ModuleFunc(drawIntoTarget)).Filters()
	}
}

func clearTarget(r *Run) {
	t := r.graph.textures.named[r.View().Camera.Target]
	r.pass.Target, r.pass.Viewport = t.id, driver.Viewport{Width: t.size.X, Height: t.size.Y}
	r.Clear(RGBA(0, 0, 0, 0))
}

func drawIntoTarget(r *Run) {
	r.pass.Target = r.graph.textures.named[r.View().Camera.Target].id
	r.Cover(r.Source(), Color{}, BlendAlpha)
}
