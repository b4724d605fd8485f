package driver

import (
	"image"
	"math"
	"strings"
	"testing"
)

// stocked returns a ledger with 3 instances and the 4x4 texture 1.
func stocked(t *testing.T) *Ledger {
	t.Helper()
	l := NewLedger(Info{Capabilities: CapTextures | CapTargets | CapLights | CapBlend, Limits: Limits{Instances: 10, Points: 20, TextureSize: 64}})
	if err := l.Admit(&Batch{
		Instances:      make([]Instance, 3),
		CreateTextures: []Texture{{ID: 1, Width: 4, Height: 4}},
		Patches:        []Patch{{ID: 1, At: image.Pt(2, 2), Pixels: square(2)}},
	}); err != nil {
		t.Fatal(err)
	}
	return l
}

func square(side int) *image.RGBA { return image.NewRGBA(image.Rect(0, 0, side, side)) }

func TestMalformedBatchIsRefusedWhole(t *testing.T) {
	short := square(4)
	short.Pix = short.Pix[:63]
	for want, batch := range map[string]Batch{
		"11 instances is beyond the limit of 10": {Instances: make([]Instance, 11)},
		"21 points is beyond the limit of 20":    {Points: make([]Point, 21)},
		"2 dirty instances from row 4":           {Instances: make([]Instance, 5), DirtyInstances: []Range{{First: 4, Count: 2}}},
		"2 dirty points from row 4294967295":     {Points: make([]Point, 5), DirtyPoints: []Range{{First: math.MaxUint32, Count: 2}}},
		"a texture has id 0":                     {CreateTextures: []Texture{{Width: 1, Height: 1}}},
		"texture 2 is 65x1":                      {CreateTextures: []Texture{{ID: 2, Width: 65, Height: 1}}},
		"texture 2 is 1x0":                       {CreateTextures: []Texture{{ID: 2, Width: 1}}},
		"is 3x3, but its image":                  {CreateTextures: []Texture{{ID: 2, Width: 3, Height: 3, Pixels: square(2)}}},
		"is 4x4, but its image":                  {CreateTextures: []Texture{{ID: 2, Width: 4, Height: 4, Pixels: short}}},
		"texture 1, which does not exist":        {DestroyTextures: []TextureID{1}, Patches: []Patch{{ID: 1, Pixels: square(1)}}},
		"lacks pixels":                           {Patches: []Patch{{ID: 1}}},
		"at (3,0) does not fit":                  {Patches: []Patch{{ID: 1, At: image.Pt(3, 0), Pixels: square(2)}}},
		"at (0,-1) does not fit":                 {Patches: []Patch{{ID: 1, At: image.Pt(0, -1), Pixels: square(2)}}},
		"an effect has id 0":                     {CreateEffects: []Effect{{}}},
		"needs GLSL effects":                     {CreateEffects: []Effect{{ID: 1}}},
	} {
		l := stocked(t)
		if err := l.Admit(&batch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
		if l.instances != 3 || len(l.textures) != 1 {
			t.Errorf("%q left %d instances and %d textures", want, l.instances, len(l.textures))
		}
	}
}

func TestMalformedFrameIsRefused(t *testing.T) {
	of := func(pass Pass) Frame { return Frame{Passes: []Pass{{}, pass}} }
	drawing := func(draw Draw) Frame { return of(Pass{Target: 1, Draws: []Draw{draw}}) }
	for want, frame := range map[string]Frame{
		"the screen is 65x0":             {Width: 65},
		"the screen is 0x-1":             {Height: -1},
		"11 transient instances":         {Instances: make([]Instance, 11)},
		"21 transient points":            {Points: make([]Point, 21)},
		"pass 1: its target, texture 2,": of(Pass{Target: 2}),
		"needs GLSL effects":             of(Pass{Effect: EffectCall{ID: 1, Source: 1}}),
		"row 7 of the retained table":    of(Pass{Lights: []Light{{Casters: []Index{7}}}}),
		"row 3 of the retained table":    drawing(Draw{Indices: []Index{2, 3}}),
		"row 0 of the transient table":   drawing(Draw{Indices: []Index{Transient}}),
		"texture 2, which does not":      drawing(Draw{Texture: 2}),
		"also its target":                drawing(Draw{Texture: 1}),
		"needs water":                    drawing(Draw{Ripple: Ripple{Amplitude: 1}}),
		"no blend mode 3":                drawing(Draw{Blend: 3}),
	} {
		if err := stocked(t).Check(&frame); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}
