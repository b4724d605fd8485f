package ecs

// Scope is what handles are made from: a [World], a [Query], or the set-up of
// a system, whose schedule thereby learns what the system touches.
type Scope interface{ bind() binding }

type binding struct {
	world    *World
	access   *access // nil outside a system
	query    *Query
	optional bool
}

func (b binding) bind() binding { return b }

func (w *World) bind() binding { return binding{world: w} }

func (b binding) use(t *Type, write bool) {
	b.access.use(usage{typ: t.reflected}, write)
	if b.query != nil {
		b.query.narrow().columns.add(t)
		if !b.optional {
			b.query.required.add(t)
		}
	}
}
