package main

import b2 "github.com/ByteArena/box2d"

// The solver's mathematics. A contact is three rows: one along the normal for each of
// two points, solved together, and one for friction. In the plane both points lie on
// one tangent, so a second row for friction would repeat the first.

const (
	// Below this share of k11·k22, the determinant says that the two points act as one.
	leastDeterminant = 1e-7
	maxCorrection    = b2.B2_maxLinearCorrection
)

func kernels() []*program {
	onPositions := func(name string) *program {
		return &program{name: name, bodies: "B2Position", parts: [3]string{"C.X", "C.Y", "A"}}
	}
	onVelocities := func(name string) *program {
		return &program{name: name, bodies: "B2Velocity", parts: [3]string{"V.X", "V.Y", "W"}}
	}
	all := []*program{onPositions("prepare"), onVelocities("warmStart"), onVelocities("solveVelocities"), onPositions("solvePositions")}
	for i, write := range []func(*program){prepare, warmStart, solveVelocities, solvePositions} {
		write(all[i])
	}
	return all
}

// prepare works out the effective masses, and makes each gap relative to the bodies' positions.
func prepare(p *program) {
	f, zero := p.field, p.constant(0)
	a, b := p.gather("slotA"), p.gather("slotB")
	along := alongNormal(p, a, b)
	p.store("gap1", f("gap1").sub(atArm(p, "1", along, a, b)))
	p.store("gap2", f("gap2").sub(atArm(p, "2", along, a, b)))

	linear := f("massA").add(f("massB"))
	coupling := func(i, j string) value {
		return linear.add(f("inertiaA").mul(f("armA" + i)).mul(f("armA" + j))).add(f("inertiaB").mul(f("armB" + i)).mul(f("armB" + j)))
	}
	inverse := func(v, least value) value { return v.above(least).choose(p.constant(1).div(v), zero) }
	k11, k12, k22 := coupling("1", "1"), coupling("1", "2"), coupling("2", "2")
	p.store("k11", k11)
	p.store("k12", k12)
	p.store("k22", k22)
	p.store("mass1", inverse(k11, zero))
	p.store("mass2", inverse(k22, zero))
	p.store("massT", inverse(coupling("T", "T"), zero))

	diagonal := k11.mul(k22)
	scale := inverse(diagonal.sub(k12.mul(k12)), diagonal.mul(p.constant(leastDeterminant)))
	p.store("mass11", k22.mul(scale))
	p.store("mass12", k12.mul(scale))
	p.store("mass22", k11.mul(scale))
}

func warmStart(p *program) {
	f := p.field
	a, b := p.gather("slotA"), p.gather("slotB")
	turn(p, &a, &b, f("armAT").mul(f("impulseT")), f("armBT").mul(f("impulseT")))
	push(p, a, b, f("impulse1"), f("impulse2"), new(f("impulseT")))
}

// solveVelocities leaves the normal rows to the last, since not sinking matters more than not sliding.
func solveVelocities(p *program) {
	f := p.field
	a, b := p.gather("slotA"), p.gather("slotB")
	dx, dy := b.x.sub(a.x), b.y.sub(a.y)
	along := dx.mul(f("normalX")).add(dy.mul(f("normalY")))

	slip := atArm(p, "T", dx.mul(f("normalY")).sub(dy.mul(f("normalX"))).sub(f("surfaceSpeed")), a, b)
	grip := f("impulse1").add(f("impulse2")).mul(f("friction"))
	total := f("impulseT").sub(slip.mul(f("massT"))).min(grip).max(p.constant(0).sub(grip))
	drag := total.sub(f("impulseT"))
	p.store("impulseT", total)
	a.a = a.a.sub(f("inertiaA").mul(f("armAT")).mul(drag))
	b.a = b.a.add(f("inertiaB").mul(f("armBT")).mul(drag))

	// What the whole impulses have to achieve, with those so far taken back.
	need1 := f("k11").mul(f("impulse1")).add(f("k12").mul(f("impulse2"))).add(f("bounce1")).sub(atArm(p, "1", along, a, b))
	need2 := f("k12").mul(f("impulse1")).add(f("k22").mul(f("impulse2"))).add(f("bounce2")).sub(atArm(p, "2", along, a, b))
	x1, x2 := solvePair(p, need1, need2)
	more1, more2 := x1.sub(f("impulse1")), x2.sub(f("impulse2"))
	p.store("impulse1", x1)
	p.store("impulse2", x2)
	push(p, a, b, more1, more2, &drag)
}

// solvePositions removes a share of the overlap beyond the slop. It keeps the normal and
// the arms of the start of the step, so it needs no sine, and a rolling shape no special rule.
func solvePositions(p *program) {
	f := p.field
	a, b := p.gather("slotA"), p.gather("slotB")
	along := alongNormal(p, a, b)
	gap1, gap2 := atArm(p, "1", along, a, b).add(f("gap1")), atArm(p, "2", along, a, b).add(f("gap2"))
	p.store("leastGap", gap1.min(gap2))
	need := func(gap value) value {
		return p.constant(-b2.B2_linearSlop).sub(gap).mul(f("rate")).min(p.constant(maxCorrection))
	}
	x1, x2 := solvePair(p, need(gap1), need(gap2))
	push(p, a, b, x1, x2, nil)
}

// solvePair returns the impulses x ≥ 0 with K·x ≥ need, in which a point that pushes gets
// no more than it needs. Either both push, or else one at most.
func solvePair(p *program, need1, need2 value) (x1, x2 value) {
	f, zero := p.field, p.constant(0)
	only1, only2 := need1.mul(f("mass1")).max(zero), need2.mul(f("mass2")).max(zero)
	second := need2.above(only1.mul(f("k12")))
	only1, only2 = second.choose(zero, only1), second.choose(only2, zero)

	both1 := need1.mul(f("mass11")).sub(need2.mul(f("mass12")))
	both2 := need2.mul(f("mass22")).sub(need1.mul(f("mass12")))
	both := both1.min(both2).above(zero)
	return both.choose(both1, only1), both.choose(both2, only2)
}

func alongNormal(p *program, a, b body) value {
	return b.x.sub(a.x).mul(p.field("normalX")).add(b.y.sub(a.y).mul(p.field("normalY")))
}

// atArm adds what the bodies' turning does to a row.
func atArm(p *program, row string, linear value, a, b body) value {
	return linear.add(b.a.mul(p.field("armB" + row)).sub(a.a.mul(p.field("armA" + row))))
}

func turn(p *program, a, b *body, momentA, momentB value) {
	a.a, b.a = a.a.sub(momentA.mul(p.field("inertiaA"))), b.a.add(momentB.mul(p.field("inertiaB")))
}

// push applies the normal impulses, and the linear part of friction if there is any, and writes the bodies back.
func push(p *program, a, b body, x1, x2 value, drag *value) {
	f := p.field
	turn(p, &a, &b, x1.mul(f("armA1")).add(x2.mul(f("armA2"))), x1.mul(f("armB1")).add(x2.mul(f("armB2"))))
	sum := x1.add(x2)
	x, y := sum.mul(f("normalX")), sum.mul(f("normalY"))
	if drag != nil {
		x, y = x.add(drag.mul(f("normalY"))), y.sub(drag.mul(f("normalX")))
	}
	p.scatter("slotA", body{a.x.sub(x.mul(f("massA"))), a.y.sub(y.mul(f("massA"))), a.a})
	p.scatter("slotB", body{b.x.add(x.mul(f("massB"))), b.y.add(y.mul(f("massB"))), b.a})
}
