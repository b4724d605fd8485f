package input

import "github.com/tandem2d/tandem/ecs/geom"

// An analog control goes down at one value and up at a lower one, so that a
// trembling thumb presses once.
const pressAt, releaseAt = 0.5, 0.4

type axis uint8

const (
	leftX axis = iota
	leftY
	rightX
	rightY
	leftTrigger
	rightTrigger
	axisCount
)

const firstAnalog = PadLeftStickLeft

// analogs has the half of an axis that each analog control stands for, in the order of the keys.
var analogs = [...]struct {
	axis axis
	sign float64
}{
	{leftX, -1}, {leftX, 1}, {leftY, -1}, {leftY, 1},
	{rightX, -1}, {rightX, 1}, {rightY, -1}, {rightY, 1},
	{leftTrigger, 1}, {rightTrigger, 1},
}

// plugBit is down while the pad is connected, so plugging follows the rules of pressing.
const plugBit uint32 = 1 << 31

func padBit(k Key) uint32 { return 1 << (k - PadSouth) }

// padState is one pad. Analog controls get their presses as they are fed, so
// those merge and clear as a button's do.
type padState struct {
	down, pressed, released uint32
	axes                    [axisCount]float32 // past the dead zone
}

func (p *padState) value(k Key) float64 {
	if k < firstAnalog {
		return oneIf(p.down&padBit(k) != 0)
	}
	half := analogs[k-firstAnalog]
	return max(float64(p.axes[half.axis])*half.sign, 0)
}

func (p *padState) stick(x, y axis) geom.Vec2 { return geom.V(float64(p.axes[x]), float64(p.axes[y])) }

func (p *padState) set(bits uint32, down bool) {
	if down {
		p.pressed |= bits &^ p.down
		p.down |= bits
	} else {
		p.released |= bits & p.down
		p.down &^= bits
	}
}

func (p *padState) push(k Key, value float64) {
	if k < firstAnalog {
		p.set(padBit(k), value > 0)
		return
	}
	half := analogs[k-firstAnalog]
	p.setAxis(half.axis, value*half.sign)
}

func (p *padState) setAxis(a axis, to float64) {
	if to == 0 {
		to = 0 // not -0, which has another angle and other bits
	}
	p.axes[a] = float32(to)
	for i, half := range analogs {
		if value := to * half.sign; half.axis == a && (value >= pressAt || value < releaseAt) {
			p.set(padBit(firstAnalog+Key(i)), value >= pressAt)
		}
	}
}

func (p *padState) releaseAll() {
	p.set(^plugBit, false)
	p.axes = [axisCount]float32{}
}

func (p *padState) merge(newer *padState) {
	p.down, p.axes = newer.down, newer.axes
	p.pressed |= newer.pressed
	p.released |= newer.released
}
