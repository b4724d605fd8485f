package scenes

import "github.com/tandem2d/tandem/bridge/render"

// Scenery is in cool greys, from far to near, so that what moves stands out.
const (
	abyss = 0x0a0d14
	night = 0x141a26
	dusk  = 0x1c2434
	slate = 0x39465e
	steel = 0x66789a
	mist  = 0xc9d4e8
)

// The showcase's surroundings, before the light falls on them, and its lights.
const (
	haze       = 0x3a3654
	skyline    = 0x2c2c46
	windowGlow = 0xe0b070
	lagoon     = 0x1f6a9c
	foam       = 0x7cc0e0
	bulb       = 0xfff6e0

	duskLight = 0xd0d0e4
	lampLight = 0xffa030
	roseLight = 0xff5060
	aquaLight = 0x20ffd0
)

// The open country of the outdoor scenes.
const (
	twilight  = 0x232848
	farHills  = 0x2c3156
	nearHills = 0x343a62
	rock      = 0x4a5878
	moss      = 0x4fc9a8
	pine      = 0x2b6a72
)

// What moves takes its colour from a run of these.
const (
	indigo = 0x5b7fe0
	teal   = 0x36b8b0
	sand   = 0xf2cf72
	amber  = 0xf29e4c
	coral  = 0xea6262
)

// spectrum returns a colour on the way from indigo, at 0, to coral, at 1.
func spectrum(t float64) render.Color {
	stops := [...]uint32{indigo, teal, sand, amber, coral}
	t = min(max(t, 0), 1) * float64(len(stops)-1)
	i := min(int(t), len(stops)-2)
	channel := func(shift int) uint8 {
		from, to := float64(uint8(stops[i]>>shift)), float64(uint8(stops[i+1]>>shift))
		return uint8(from + (to-from)*(t-float64(i)) + 0.5)
	}
	return render.RGB(channel(16), channel(8), channel(0))
}
