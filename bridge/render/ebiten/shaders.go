package ebiten

import (
	"embed"
	"fmt"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/raster"
)

//go:embed shaders
var shaderFiles embed.FS

// features are the parts of the shape shader that a call uses. The others are compiled
// out, since a device may pay for a branch that it does not take.
type features uint8

const (
	withBoxes features = 1 << iota
	withOutlines
	withNearest
	withLinear
	withMipmaps
	withWater
)

type shaderKey struct {
	name     string
	features features
}

// shaders are compiled when first needed, and shared, as Ebitengine has one device for the whole process.
var shaders struct {
	sync.Mutex
	byKey map[shaderKey]*ebiten.Shader
}

func (k shaderKey) compiled() *ebiten.Shader {
	shaders.Lock()
	defer shaders.Unlock()
	if shaders.byKey[k] == nil {
		shader, err := ebiten.NewShader(k.source())
		if err != nil {
			panic(fmt.Sprintf("ebiten: the %s shader does not compile on this version of Ebitengine: %v", k.name, err))
		}
		if shaders.byKey == nil {
			shaders.byKey = map[shaderKey]*ebiten.Shader{}
		}
		shaders.byKey[k] = shader
	}
	return shaders.byKey[k]
}

func (k shaderKey) source() []byte {
	source := fmt.Appendf(nil, "//kage:unit pixels\npackage main\n"+
		"const TableWidth, MaxSide, Rays, Unblocked, HardBias, Nudge = %d.0, %d.0, %d.0, %d.0, %g, %g\n",
		tableWidth, maxSide, raster.Rays, raster.Unblocked, raster.HardBias, raster.Nudge)
	for bit, name := range [...]string{"Boxes", "Outlines", "Nearest", "Linear", "Mipmaps", "Water"} {
		source = fmt.Appendf(source, "const With%s = %t\n", name, k.features>>bit&1 != 0)
	}
	for _, name := range [...]string{"table", k.name} {
		text, _ := shaderFiles.ReadFile("shaders/" + name + ".kage") // they are embedded
		source = append(source, text...)
	}
	return source
}
