package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// PostEffect is the component that passes a camera's lit picture through GLSL
// code. On a camera it is that camera's own; on any other entity it is for every
// camera of its layers. [Graph.PostEffect] applies one without an entity.
//
// If the code does not compile, the picture is drawn without it, and the world
// gets one report that wraps a [*driver.EffectError] with the compiler's log. On
// a backend without GLSL the report wraps [errors.ErrUnsupported].
type PostEffect struct {
	// Source is GLSL 3.30, or in a browser GLSL ES 3.00, without a #version line. It defines
	//
	//	vec4 effect(vec2 uv)
	//
	// which returns the premultiplied colour at uv, from (0, 0) at the viewport's
	// bottom left to (1, 1). It can call source(uv) for the picture so far, and read
	// the viewport's resolution in pixels. Editing it compiles it again.
	Source string
	// Params sets its uniforms, of any type but samplers. One that is left out is
	// zero, except for one named time, which gets the simulated seconds.
	Params Params
	// Order runs it after those with a lower one. Among equals the younger entity's runs later.
	Order int
	// Layers says which cameras it is for.
	Layers Layers
}

// Params holds one to four numbers for each of a [PostEffect]'s uniforms, by name. An
// integer drops the fraction, and a bool is true unless 0. Set a larger uniform by its
// elements, columns or fields, as in "weights[5]", "matrix[2]" or "lamps[0].color".
type Params map[string][]float64

// flaw returns what is wrong with e, or the zero flaw.
func (e *PostEffect) flaw() (f flaw) {
	if e.Source == "" {
		return flaw{"Source", `""`, "define vec4 effect(vec2 uv)"}
	}
	for name, numbers := range e.Params {
		outOfRange := slices.ContainsFunc(numbers, func(x float64) bool { return !(x >= -maxLength && x <= maxLength) })
		if outOfRange || len(numbers) < 1 || len(numbers) > len(driver.Param{}.Value) {
			if field := "Params." + name; !f.found() || field < f.field { // not whichever the map yields first
				f = flaw{field, numbers, "be 1 to 4 numbers within ±" + maxLengthText}
			}
		}
	}
	return f
}

// postEffects is the effect of PostEffect.
type postEffects struct {
	world   *ecs.World
	time    ecs.Resource[schedule.Time]
	cameras ecs.Reader[Camera]
	calls   []effectCall
	params  []driver.Param // of the calls
	inOrder []int

	frame    int
	reported map[shaderFailure]int // the frame in which each last occurred
}

// shaderFailure is why one user's effect cannot run.
type shaderFailure struct {
	user shaderUser
	err  error
}

func addPostEffects(b *Bridge, w *ecs.World) *postEffects {
	p := &postEffects{world: w, time: ecs.ReadResource[schedule.Time](w), cameras: ecs.Read[Camera](w), reported: map[shaderFailure]int{}}
	b.BeforeGraph(p.reset)
	AddEffect(b, p)
	return p
}

// reset drops the last frame's calls, and failures that have long ceased.
func (p *postEffects) reset([]View) {
	const rememberedFrames = 120
	p.calls, p.params = p.calls[:0], p.params[:0]
	p.frame++
	maps.DeleteFunc(p.reported, func(_ shaderFailure, last int) bool { return p.frame-last > rememberedFrames })
}

// effectCall is the module of one effect on one camera.
type effectCall driver.EffectCall

func (*postEffects) Mirror(m *Mirror, components []PostEffect) {
	// What the backend lacks is found when injecting, so that a decoration never stands in the way of SetBackend.
	for i := range components {
		if f := components[i].flaw(); f.found() {
			m.Reject(i, f.field, f.value, f.want)
		} else {
			m.Everywhere(i, components[i].Layers)
		}
	}
}

func (p *postEffects) Inject(g *Graph, seen Seen[PostEffect]) {
	p.inOrder = p.inOrder[:0]
	for i := range seen.Len() {
		p.inOrder = append(p.inOrder, i)
	}
	slices.SortStableFunc(p.inOrder, func(a, b int) int { return cmp.Compare(seen.Component(a).Order, seen.Component(b).Order) })
	for _, i := range p.inOrder {
		e := seen.Entity(i)
		for camera := range seen.Viewers(i).All() {
			if g.Views()[camera].Entity == e || !p.cameras.Has(e) {
				p.inject(g, camera, shaderUser{"post effect", e}, seen.Component(i))
			}
		}
	}
}

func (p *postEffects) inject(g *Graph, camera int, user shaderUser, effect *PostEffect) {
	id, err := g.Shader(effect.Source)
	if err != nil {
		p.reportOnce(shaderFailure{user, err})
		return
	}
	first := len(p.params)
	for name, numbers := range effect.Params {
		param := driver.Param{Name: name}
		for i := range min(len(numbers), len(param.Value)) {
			param.Value[i] = float32(numbers[i])
		}
		p.params = append(p.params, param)
	}
	if _, given := effect.Params["time"]; !given {
		p.params = append(p.params, driver.Param{Name: "time", Value: [4]float32{float32(p.time.Get().Elapsed)}})
	}
	slices.SortFunc(p.params[first:], func(a, b driver.Param) int { return strings.Compare(a.Name, b.Name) })
	p.calls = append(p.calls, effectCall{ID: id, Params: p.params[first:]})
	g.Inject(AtPost, camera, user.pass, &p.calls[len(p.calls)-1]).Filters()
	if views := g.Views(); camera >= 0 && camera < len(views) && !views[camera].Camera.opaque() {
		// An effect replaces pixels, and would erase the cameras that show through this one.
		g.Inject(AtPost, camera, user.pass, ModuleFunc(copySource)).Filters()
	}
}

func (p *postEffects) reportOnce(failure shaderFailure) {
	if _, known := p.reported[failure]; !known {
		who := fmt.Sprintf("pass %q", failure.user.pass)
		if !failure.user.entity.IsZero() {
			who = p.world.Describe(failure.user.entity)
		}
		p.world.Report(fmt.Errorf("%s: PostEffect %w", who, failure.err))
	}
	p.reported[failure] = p.frame
}

// Run runs the effect.
func (c *effectCall) Run(r *Run) {
	c.Source = r.Source()
	r.Effect(driver.EffectCall(*c))
}

// shaderUser is a pass that runs an effect, for the component of an entity unless that is zero.
type shaderUser struct {
	pass   string
	entity ecs.Entity
}
