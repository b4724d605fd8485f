package rendertest

import (
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
)

// faulty spoils what passes to and from a good backend. It spoils copies, so that
// only the fault that is meant is there to be found.
type faulty struct {
	driver.Backend
	batch    func(*driver.Batch)
	frame    func(*driver.Frame)
	pass     func(*driver.Pass)
	draw     func(*driver.Draw)
	instance func(*driver.Instance)
	result   func(*driver.Stats, *error)
}

func spoil[T any](value T, how func(*T)) T {
	if how != nil {
		how(&value)
	}
	return value
}

func spoilEach[T any](list []T, how func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = spoil(list[i], how)
	}
	return list
}

func (f faulty) answer(stats driver.Stats, err error) (driver.Stats, error) {
	if f.result != nil {
		f.result(&stats, &err)
	}
	return stats, err
}

func (f faulty) Upload(batch *driver.Batch) (driver.Stats, error) {
	spoiled := spoil(*batch, f.batch)
	spoiled.Instances = spoilEach(spoiled.Instances, f.instance)
	return f.answer(f.Backend.Upload(&spoiled))
}

func (f faulty) Submit(frame *driver.Frame) (driver.Stats, error) {
	spoiled := *frame
	spoiled.Instances, spoiled.Passes = spoilEach(frame.Instances, f.instance), spoilEach(frame.Passes, f.pass)
	for i, pass := range spoiled.Passes {
		spoiled.Passes[i].Draws = spoilEach(pass.Draws, f.draw)
	}
	spoiled = spoil(spoiled, f.frame)
	return f.answer(f.Backend.Submit(&spoiled))
}

// hoarding keeps the caller's rows, and reads them only when it draws.
type hoarding struct {
	driver.Backend
	kept driver.Batch
}

func (h *hoarding) Upload(batch *driver.Batch) (driver.Stats, error) {
	h.kept = driver.Batch{Instances: batch.Instances, DirtyInstances: batch.DirtyInstances}
	return h.Backend.Upload(batch)
}

func (h *hoarding) Submit(frame *driver.Frame) (driver.Stats, error) {
	if _, err := h.Backend.Upload(&h.kept); err != nil {
		return driver.Stats{}, err
	}
	return h.Backend.Submit(frame)
}

// lazy keeps the caller's frame, and draws it only when it is read.
type lazy struct {
	driver.Backend
	kept *driver.Frame
}

func (l *lazy) Submit(frame *driver.Frame) (driver.Stats, error) {
	l.kept = frame
	return l.Backend.Submit(frame)
}

func (l *lazy) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	if _, err := l.Backend.Submit(l.kept); err != nil {
		return nil, err
	}
	return l.Backend.ReadPixels(id)
}

// lending hands out its own screen.
type lending struct{ *soft.Backend }

func (l lending) ReadPixels(id driver.TextureID) (*image.RGBA, error) {
	if id == driver.Screen {
		return l.Image(), nil
	}
	return l.Backend.ReadPixels(id)
}

// verdict stands in for a test, and ends at the first failure or skip.
type verdict struct {
	*testing.T
	outcome string
}

func (v *verdict) Skipf(format string, args ...any) { v.Fatalf(format, args...) }

func (v *verdict) Fatalf(format string, args ...any) {
	v.outcome = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// firstOutcome runs the cases of an area, and returns the first that fails or is skipped.
func firstOutcome(t *testing.T, areaName string, create func() driver.Backend) string {
	result, done, k := &verdict{T: t}, make(chan struct{}), newKit(t, create, nil)
	go func() {
		defer close(done)
		for _, area := range areas() {
			for _, c := range area.cases {
				if area.name == areaName {
					k.run(result, c)
				}
			}
		}
	}()
	<-done
	return result.outcome
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

func without(flags driver.Flags) faulty {
	return faulty{instance: func(in *driver.Instance) { in.Flags &^= flags }}
}

func lighting(how func(*driver.Light)) faulty {
	return faulty{pass: func(p *driver.Pass) { p.Lights = spoilEach(p.Lights, how) }}
}

// hairlines spoils only the instances of one kind that have no stroke.
func hairlines(kind, becomes driver.Kind) faulty {
	return faulty{instance: func(in *driver.Instance) {
		if in.Kind == kind && in.Stroke == 0 {
			in.Kind = becomes
		}
	}}
}

func counting(how func(calls int) int) faulty {
	return faulty{result: func(s *driver.Stats, _ *error) { s.DrawCalls = how(s.DrawCalls) }}
}

// faults are named for the area that must find them.
func faults() map[string]faulty {
	return map[string]faulty{
		"shapes/ignores the frame's alpha": {frame: func(f *driver.Frame) { f.Alpha = 1 }},
		"shapes/fills outlines":            {instance: func(in *driver.Instance) { in.Stroke = 0 }},
		"shapes/ignores corners":           {instance: func(in *driver.Instance) { in.Corner = 0 }},
		"edges/does not antialias":         {instance: func(in *driver.Instance) { in.Flags |= driver.HardEdges }},
		"edges/draws 2% too wide":          {instance: func(in *driver.Instance) { in.Min.X, in.Max.X = 1.02*in.Min.X, 1.02*in.Max.X }},
		"edges/draws no hairline segments": hairlines(driver.KindLine, driver.KindNone),
		"edges/draws no hairline chains":   hairlines(driver.KindChain, driver.KindNone),
		"edges/draws no hairline loops":    hairlines(driver.KindLoop, driver.KindNone),
		"edges/leaves hairline loops open": hairlines(driver.KindLoop, driver.KindChain),
		"edges/closes hairline chains":     hairlines(driver.KindChain, driver.KindLoop),
		"edges/ignores pixel strokes":      without(driver.PixelStroke),
		"edges/ignores hard edges":         without(driver.HardEdges),
		"views/is half a pixel off":        {pass: func(p *driver.Pass) { p.View.Origin.Y += 0.5 }},
		"views/ignores the viewport's x":   {pass: func(p *driver.Pass) { p.Viewport.X = 0 }},
		"views/always clears":              {pass: func(p *driver.Pass) { p.Clear = true }},
		"order/draws lists backwards":      {draw: func(d *driver.Draw) { d.Indices = reversed(d.Indices) }},
		"order/draws by row":               {draw: func(d *driver.Draw) { d.Indices = slices.Sorted(slices.Values(d.Indices)) }},
		"order/runs passes backwards":      {frame: func(f *driver.Frame) { f.Passes = reversed(f.Passes) }},
		"order/ignores a colour's alpha":   {instance: func(in *driver.Instance) { in.Color.A = 255 }},
		"tables/ignores a dirty range":     {batch: func(b *driver.Batch) { b.DirtyInstances = b.DirtyInstances[:min(len(b.DirtyInstances), 1)] }},
		"tables/ignores dirty points":      {batch: func(b *driver.Batch) { b.DirtyPoints = b.DirtyPoints[:min(len(b.DirtyPoints), 1)] }},
		"tables/copies clean rows":         {batch: func(b *driver.Batch) { b.DirtyInstances = []driver.Range{{Count: uint32(len(b.Instances))}} }},
		"textures/drops patches":           {batch: func(b *driver.Batch) { b.Patches = nil }},
		"textures/drops releases":          {batch: func(b *driver.Batch) { b.DestroyTextures = nil }},
		"textures/always filters":          without(driver.Nearest),
		"textures/never flips":             without(driver.FlipY),
		"mipmaps/ignores them": {batch: func(b *driver.Batch) {
			b.CreateTextures = spoilEach(b.CreateTextures, func(t *driver.Texture) { t.Mipmaps = false })
		}},
		"mipmaps/reads outside a region": {instance: func(in *driver.Instance) { in.Region.Width += min(in.Region.Width, 1) }},
		"targets/clears them":            {pass: func(p *driver.Pass) { p.Clear = p.Clear || p.Target != driver.Screen }},
		"blends/has one mode":            {draw: func(d *driver.Draw) { d.Blend = driver.BlendAlpha }},
		"water/ignores the phase":        {draw: func(d *driver.Draw) { d.Ripple.Phase = 0 }},
		"water/does not project":         without(driver.Projected),
		"lights/casts no shadows":        lighting(func(l *driver.Light) { l.Casters = nil }),
		"lights/is 10% too bright":       lighting(func(l *driver.Light) { l.Intensity *= 1.1 }),
		"lights/ignores softness":        lighting(func(l *driver.Light) { l.Softness = 0 }),
		"refusals/hides errors":          {result: func(_ *driver.Stats, err *error) { *err = nil }},
		"calls/miscounts":                {result: func(s *driver.Stats, _ *error) { s.Bytes = 0 }},
		"calls/counts no draw calls":     counting(func(int) int { return 0 }),
		"calls/counts triangles":         counting(func(calls int) int { return 4 * calls }),
		"calls/draws while it uploads":   counting(func(calls int) int { return max(calls, 1) }),
		"calls/sorts the caller's list":  {draw: func(d *driver.Draw) { slices.Sort(d.Indices) }},
	}
}

func TestFaultyBackendsFail(t *testing.T) {
	backends := map[string]func() driver.Backend{
		"calls/keeps the caller's rows":  func() driver.Backend { return &hoarding{Backend: soft.New()} },
		"calls/keeps the caller's frame": func() driver.Backend { return &lazy{Backend: soft.New()} },
		"calls/lends its screen":         func() driver.Backend { return lending{soft.New()} },
	}
	for name, fault := range faults() {
		backends[name] = func() driver.Backend { fault.Backend = soft.New(); return fault }
	}
	for name, create := range backends {
		t.Run(name, func(t *testing.T) {
			area, _, _ := strings.Cut(name, "/")
			if failure := firstOutcome(t, area, create); !strings.Contains(failure, "want ") || !strings.Contains(failure, "sent:\n  ") {
				t.Errorf("the failure is %q, want one that says what was sent and what was expected", failure)
			}
		})
	}
}

func TestTheWrapperAloneIsNoFault(t *testing.T) {
	for _, area := range areas() {
		failure := firstOutcome(t, area.name, func() driver.Backend { return faulty{Backend: soft.New()} })
		if strings.Contains(failure, "sent:") {
			t.Errorf("%s fails: %s", area.name, failure)
		}
	}
}

func TestABackendMayJoinItsDrawCalls(t *testing.T) {
	joining := counting(func(calls int) int { return min(calls, 1) })
	if failure := firstOutcome(t, "calls", func() driver.Backend { joining.Backend = soft.New(); return joining }); failure != "" {
		t.Error(failure)
	}
}

// limited is soft with only some capabilities. It refuses the others.
type limited struct {
	*soft.Backend
	info   driver.Info
	ledger *driver.Ledger
}

func limitedTo(can driver.Capability) driver.Backend {
	info := driver.Info{Name: "limited", Capabilities: can, Limits: driver.Limits{Instances: 200, Points: 1000, TextureSize: 256}}
	return limited{soft.New(), info, driver.NewLedger(info)}
}

func (l limited) Info() driver.Info { return l.info }

func (l limited) Upload(batch *driver.Batch) (driver.Stats, error) {
	if err := l.ledger.Admit(batch); err != nil {
		return driver.Stats{}, err
	}
	return l.Backend.Upload(batch)
}

func (l limited) Submit(frame *driver.Frame) (driver.Stats, error) {
	if err := l.ledger.Check(frame); err != nil {
		return driver.Stats{}, err
	}
	return l.Backend.Submit(frame)
}

func TestCasesUseOnlyWhatTheyDeclareAndKeepToSmallLimits(t *testing.T) {
	ownScreen := ReadWith(func(b driver.Backend) (*image.RGBA, error) { return b.(limited).ReadPixels(driver.Screen) })
	for _, area := range areas() {
		for _, c := range area.cases {
			if c.needs.Has(driver.CapEffects) {
				continue // soft has none to keep
			}
			t.Run(area.name+"/"+c.name, func(t *testing.T) {
				create := func() driver.Backend { return limitedTo(c.needs) }
				newKit(t, create, []Option{ownScreen}).run(t, c)
			})
		}
	}
}

func TestASkipNamesWhatIsLacking(t *testing.T) {
	got := firstOutcome(t, "targets", func() driver.Backend { return limitedTo(driver.CapTextures | driver.CapReadPixels) })
	if want := "left out: the limited backend declares that it lacks targets"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABackendThatCannotBeReadDoesNotPass(t *testing.T) {
	if got := firstOutcome(t, "shapes", func() driver.Backend { return driver.Null{} }); !strings.Contains(got, "pass rendertest.ReadWith") {
		t.Errorf("got %q, want advice to pass ReadWith", got)
	}
}
