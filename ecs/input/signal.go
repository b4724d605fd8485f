package input

// devices has a bit for each slot of a pad, and one for the keyboard and mouse.
type devices uint16

const (
	desktopDevice devices = 1 << MaxPads
	allDevices            = desktopDevice<<1 - 1
)

// padDevice is empty for a slot that does not exist.
func padDevice(slot int) devices {
	if slot < 0 || slot >= MaxPads {
		return 0
	}
	return 1 << slot
}

// signal is what some controls do, taken together.
type signal struct {
	value                   float64 // the greatest
	down, pressed, released bool    // true of any
	held                    bool    // one of them was down all the while
}

func (g *signal) add(value float64, down, pressed, released bool) {
	g.value = max(g.value, value)
	g.down, g.pressed, g.released = g.down || down, g.pressed || pressed, g.released || released
	g.held = g.held || down && !pressed
}

// read is behind every question about keys, whether put to a State, a Pad or Actions.
func (s *State) read(from devices, keys ...Key) (g signal) {
	for _, k := range keys {
		if k.OnPad() {
			for slot := range s.pads {
				if p, bit := &s.pads[slot], padBit(k); from&padDevice(slot) != 0 {
					g.add(p.value(k), p.down&bit != 0, p.pressed&bit != 0, p.released&bit != 0)
				}
			}
		} else if from&desktopDevice != 0 {
			down := s.desktop.down.has(k)
			g.add(oneIf(down), down, s.desktop.pressed.has(k), s.desktop.released.has(k))
		}
	}
	return g
}

func oneIf(on bool) float64 {
	if on {
		return 1
	}
	return 0
}
