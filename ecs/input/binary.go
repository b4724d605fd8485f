package input

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// AppendBinary appends all that s holds, in about a hundred bytes, for a recording or
// another machine. Later releases read the same form. It never fails.
func (s *State) AppendBinary(to []byte) ([]byte, error) {
	c, state := codec{data: to}, *s
	c.state(&state)
	return c.data, nil
}

// UnmarshalBinary reads what [State.AppendBinary] wrote. It refuses a stick, a trigger or a dead
// zone that is out of range, since the bytes may be another player's. After an error s is as it was.
func (s *State) UnmarshalBinary(data []byte) error {
	c, state := codec{data: data, reading: true}, State{}
	if c.state(&state); c.failed || len(c.data) > 0 {
		return errors.New("input: the bytes are not those of one State")
	}
	*s = state
	return nil
}

// codec writes or reads each field as one varint, so that a single list gives the order of both.
type codec struct {
	data            []byte
	reading, failed bool
}

func (c *codec) state(s *State) {
	for _, keys := range [...]*keySet{&s.desktop.down, &s.desktop.pressed, &s.desktop.released, &s.desktop.repeated} {
		for i := range keys {
			number(c, &keys[i])
		}
	}
	c.vectors(&s.desktop.cursor, &s.desktop.motion, &s.desktop.scroll)
	c.flags(&s.desktop.cursorKnown, &s.unfocused, &s.lostFocus)
	c.float(&s.deadZoneOffset)
	c.require(s.deadZoneOffset >= -defaultDeadZone && s.deadZoneOffset <= 1-defaultDeadZone)
	for i := range c.length(&s.desktop.textLen, maxText) {
		number(c, &s.desktop.text[i])
	}
	for i := range s.pads {
		c.pad(&s.pads[i])
	}
	for i := range c.length(&s.touches.len, maxTouches) {
		t := &s.touches.items[i]
		number(c, &t.ID)
		c.vectors(&t.Position, &t.Motion)
		c.flags(&t.Began, &t.Ended, &t.Canceled)
	}
}

func (c *codec) pad(p *padState) {
	number(c, &p.down)
	number(c, &p.pressed)
	number(c, &p.released)
	for i := range p.axes {
		bits := math.Float32bits(p.axes[i])
		number(c, &bits)
		p.axes[i] = math.Float32frombits(bits)
		c.require(p.axes[i] >= -1 && p.axes[i] <= 1)
	}
}

func number[T int | int32 | uint32 | uint64](c *codec, value *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*value))
	} else if read, size := binary.Uvarint(c.data); size > 0 {
		*value, c.data = T(read), c.data[size:]
	} else {
		c.failed = true
	}
}

func (c *codec) require(valid bool) { c.failed = c.failed || !valid }

func (c *codec) length(n *int, most int) int {
	if number(c, n); *n < 0 || *n > most {
		*n, c.failed = 0, true
	}
	return *n
}

func (c *codec) float(value *float64) {
	bits := math.Float64bits(*value)
	number(c, &bits)
	*value = math.Float64frombits(bits)
}

func (c *codec) vectors(values ...*geom.Vec2) {
	for _, v := range values {
		c.float(&v.X)
		c.float(&v.Y)
	}
}

func (c *codec) flags(values ...*bool) {
	var bits uint32
	for i, on := range values {
		if *on {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	for i, on := range values {
		*on = bits>>i&1 != 0
	}
}
