package main

// A program is straight-line code for one lane of a block.
type program struct {
	name string
	// bodies is the port's type for what the kernel gathers, and parts its three numbers.
	bodies string
	parts  [3]string
	steps  []step
	locals int
}

type operation int

const (
	add operation = iota
	sub
	mul
	div
	greatest // the first if it is greater, else the second, also for zeros and NaN
	least
	greater // a condition
	choose  // by a condition, between the values for true and for false
	store
	gather
	scatter
)

type step struct {
	operation
	in, out []value
	field   string // where to store, or where the slots of the bodies are
}

// A value is a local, a field of the block or else a constant. A field is read where it is used.
type value struct {
	p        *program
	local    int
	field    string
	constant float64
}

// body is a velocity or a position: x, y and angle.
type body struct{ x, y, a value }

func (p *program) field(name string) value    { return value{p: p, field: name} }
func (p *program) constant(c float64) value   { return value{p: p, constant: c} }
func (p *program) store(name string, v value) { p.emit(step{store, []value{v}, nil, name}) }

func (p *program) emit(s step) { p.steps = append(p.steps, s) }

func (p *program) local() value {
	p.locals++
	return value{p: p, local: p.locals}
}

func (p *program) gather(slots string) body {
	b := body{p.local(), p.local(), p.local()}
	p.emit(step{gather, nil, []value{b.x, b.y, b.a}, slots})
	return b
}

func (p *program) scatter(slots string, b body) {
	p.emit(step{scatter, []value{b.x, b.y, b.a}, nil, slots})
}

func (v value) apply(op operation, others ...value) value {
	out := v.p.local()
	v.p.emit(step{op, append([]value{v}, others...), []value{out}, ""})
	return out
}

func (v value) add(o value) value          { return v.apply(add, o) }
func (v value) sub(o value) value          { return v.apply(sub, o) }
func (v value) mul(o value) value          { return v.apply(mul, o) }
func (v value) div(o value) value          { return v.apply(div, o) }
func (v value) max(o value) value          { return v.apply(greatest, o) }
func (v value) min(o value) value          { return v.apply(least, o) }
func (v value) above(o value) value        { return v.apply(greater, o) }
func (v value) choose(yes, no value) value { return v.apply(choose, yes, no) }
