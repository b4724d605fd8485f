//go:build chipmunk && cgo

// The narrow phase: whether a pair touches, with what material, and its begin and end.

#include "world.h"

#define ONE_WAY_COS 0.5   // driver.OneWayCos
#define PARTING_SPEED 0.1 // what jumps up through a platform is faster than this
#define BOUNCE_SPEED 1.0  // slower impacts do not bounce, or nothing elastic would rest
#define FLAT_SINE 0.02    // the sine of an angle that still counts as flat on a chain

bool tc_may_collide(const shape *a, const shape *b) {
	if (a->body == b->body || a->def.sensor || b->def.sensor) return false;
	if (!is_dynamic(a->body) && !is_dynamic(b->body)) return false;
	tc_filter f = a->def.filter, g = b->def.filter;
	if (f.group != 0 && f.group == g.group) return f.group > 0;
	return (f.mask & g.layers) && (g.mask & f.layers);
}

static void end_contact(tc_world *w, pair *p) {
	if (p->touching) {
		tc_keep_contact(w, p);
		APPEND(tc_pair, w, w->out.ended) = (tc_pair){p->a->def.id, p->b->def.id};
	}
	p->touching = p->one_way_solid = false;
	p->arbiter.count = 0;
}

void tc_drop_pair(tc_world *w, pair *p) {
	end_contact(w, p);
	tc_unlink(w, &p->in_a);
	tc_unlink(w, &p->in_b);
	tc_release(w, p);
}

// smooth_join hides the ends of a chain's links. It straightens a normal that is nearly
// the link's own, and returns false for one that points over a neighbour, whose contact
// it is. Chipmunk's own test has no tolerance, and drops half of a sliding box's support.
static bool smooth_join(const shape *s, struct cpCollisionInfo *hit) {
	const tc_geometry *g = &s->def.geometry;
	if (g->kind != TC_SEGMENT) return true;
	const cpSegmentShape *link = &s->native.segment;
	cpVect outward = hit->a == &s->native.any ? hit->n : cpvneg(hit->n);
	double along = cpvdot(outward, cpvnormalize(cpvsub(link->tb, link->ta)));
	if (!(along > 0 ? g->has_after : g->has_before)) return true;
	if (cpfabs(along) <= FLAT_SINE) {
		hit->n = cpvdot(hit->n, link->tn) > 0 ? link->tn : cpvneg(link->tn);
		return true;
	}
	cpVect onward = along > 0 ? cpvsub(g->after, g->points[1]) : cpvsub(g->before, g->points[0]);
	return cpvdot(outward, cpTransformVect(s->body->native.transform, onward)) <= 0;
}

// collide_capsule is cpCollide for a capsule and a segment. Chipmunk finds no point for one that
// stands exactly upright on the segment's end, as on a join of a chain, so then its round ends are tried.
static struct cpCollisionInfo collide_capsule(const shape *capsule, const shape *link, cpCollisionID hint, struct cpContact *found) {
	const cpSegmentShape *whole = &capsule->native.segment;
	struct cpCollisionInfo hit = cpCollide(&whole->shape, &link->native.any, hint, found);
	for (int end = 0; end < 2 && hit.count == 0; end++) {
		cpCircleShape circle;
		cpCircleShapeInit(&circle, whole->shape.body, whole->r, cpvzero);
		circle.tc = end ? whole->tb : whole->ta;
		hit = cpCollide(&circle.shape, &link->native.any, hint, found); // which keeps this order
		hit.a = &whole->shape;
	}
	return hit;
}

// collide_shapes is cpCollide. Against a circle, version 7.0.3 puts a polygon's skin on its inside.
// So there the circle wears the skin instead, which every version gets right.
static struct cpCollisionInfo collide_shapes(const shape *a, const shape *b, cpCollisionID hint, struct cpContact *found) {
	if (a->def.geometry.kind == TC_CAPSULE && b->def.geometry.kind == TC_SEGMENT) return collide_capsule(a, b, hint, found);
	if (b->def.geometry.kind == TC_CAPSULE && a->def.geometry.kind == TC_SEGMENT) return collide_capsule(b, a, hint, found);
	const shape *round = a->def.geometry.kind == TC_CIRCLE ? a : b, *flat = round == a ? b : a;
	if (round->def.geometry.kind != TC_CIRCLE || flat->native.any.klass->type != CP_POLY_SHAPE) {
		return cpCollide(&a->native.any, &b->native.any, hint, found);
	}
	cpCircleShape circle = round->native.circle;
	cpPolyShape polygon = flat->native.polygon;
	circle.r += polygon.r, polygon.r = 0;
	struct cpCollisionInfo hit = cpCollide(&circle.shape, &polygon.shape, hint, found); // which keeps this order
	hit.a = &round->native.any, hit.b = &flat->native.any;
	for (int i = 0; i < hit.count; i++) {
		cpVect back = cpvmult(hit.n, -flat->native.polygon.r);
		found[i].r1 = cpvadd(found[i].r1, back), found[i].r2 = cpvadd(found[i].r2, back);
	}
	return hit;
}

// collide fills the pair's arbiter. Points that last keep their impulses, for the solver to start from.
static bool collide(tc_world *w, pair *p) {
	const cpShape *a = &p->a->native.any, *b = &p->b->native.any;
	if (!cpBBIntersects(a->bb, b->bb) || tc_joint_disables_collision(p->a->body, p->b->body)) return false;
	tc_keep_contact(w, p);
	struct cpContact found[CP_MAX_CONTACTS_PER_ARBITER];
	struct cpCollisionInfo hit = collide_shapes(p->a, p->b, p->hint, found);
	p->hint = hit.id;
	if (hit.count == 0 || !smooth_join(p->a, &hit) || !smooth_join(p->b, &hit)) return false;

	cpArbiter *arbiter = &p->arbiter;
	struct cpContact last[] = {p->points[0], p->points[1]};
	for (int i = 0; i < hit.count; i++) {
		struct cpContact *point = &p->points[i];
		*point = (struct cpContact){
			.r1 = cpvsub(found[i].r1, hit.a->body->p), .r2 = cpvsub(found[i].r2, hit.b->body->p), .hash = found[i].hash,
		};
		// Chipmunk can give both points one hash, so the same place is tried first.
		for (int tries = 0; tries < arbiter->count; tries++) {
			const struct cpContact *old = &last[(i + tries) % arbiter->count];
			if (old->hash != point->hash) continue;
			point->jnAcc = old->jnAcc, point->jtAcc = old->jtAcc;
			break;
		}
	}
	arbiter->a = hit.a, arbiter->body_a = hit.a->body;
	arbiter->b = hit.b, arbiter->body_b = hit.b->body;
	arbiter->count = hit.count;
	arbiter->n = hit.n;
	return true;
}

tc_contact tc_contact_of(const pair *p) {
	const cpArbiter *arbiter = &p->arbiter;
	cpVect sum = cpvzero;
	for (int i = 0; i < arbiter->count; i++) {
		sum = cpvadd(sum, cpvadd(cpArbiterGetPointA(arbiter, i), cpArbiterGetPointB(arbiter, i)));
	}
	return (tc_contact){
		.pair = {p->a->def.id, p->b->def.id},
		.point = cpvmult(sum, 0.5 / arbiter->count),
		.normal = arbiter->a == &p->a->native.any ? arbiter->n : cpvneg(arbiter->n),
	};
}

// closing_speed is that of the middle of the contact, and negative when the shapes part.
static double closing_speed(const pair *p) {
	const cpArbiter *arbiter = &p->arbiter;
	const struct cpContact *first = p->points, *last = first + arbiter->count - 1;
	cpVect r1 = cpvlerp(first->r1, last->r1, 0.5), r2 = cpvlerp(first->r2, last->r2, 0.5);
	return -normal_relative_velocity(arbiter->body_a, arbiter->body_b, r1, r2, arbiter->n);
}

// blocks applies the one-way rule of driver.Shape to one side of a pair.
static bool blocks(const tc_world *w, const pair *p, const shape *s, double closing) {
	if (cpveql(s->def.one_way, cpvzero)) return true;
	const cpArbiter *arbiter = &p->arbiter;
	cpVect outward = arbiter->a == &s->native.any ? arbiter->n : cpvneg(arbiter->n);
	double depth = -cpfmin(cpArbiterGetDepth(arbiter, 0), cpArbiterGetDepth(arbiter, arbiter->count - 1));
	return cpvdot(outward, cpTransformVect(s->body->native.transform, s->def.one_way)) >= ONE_WAY_COS &&
	       closing >= -PARTING_SPEED && depth <= 2 * SKIN + SLOP + cpfmax(closing, 0) * w->dt;
}

// mix_materials replaces Chipmunk's products of the two materials by the contract's rules.
static void mix_materials(pair *p, double closing) {
	const tc_material *a = &p->a->def.material, *b = &p->b->def.material;
	p->arbiter.u = cpfsqrt(a->friction * b->friction);
	p->arbiter.e = closing > BOUNCE_SPEED ? cpfmax(a->restitution, b->restitution) : 0;
	p->arbiter.surface_vr = cpvmult(cpvperp(p->arbiter.n), a->surface_speed + b->surface_speed);
}

// tc_update_pair says whether a pair touches in this step, and reports it if that is new.
// It frees a pair whose fat boxes have parted, or that may no longer collide.
bool tc_update_pair(tc_world *w, pair *p) {
	if (p->updated_in == w->step) return p->touching;
	p->updated_in = w->step;
	if (!cpBBIntersects(p->a->leaf.box, p->b->leaf.box) || !tc_may_collide(p->a, p->b)) {
		tc_drop_pair(w, p);
		return false;
	}
	if (!collide(w, p)) {
		end_contact(w, p);
		return false;
	}
	double closing = closing_speed(p);
	p->one_way_solid = p->one_way_solid || (blocks(w, p, p->a, closing) && blocks(w, p, p->b, closing));
	if (!p->one_way_solid) {
		end_contact(w, p);
		return false;
	}
	mix_materials(p, closing);
	if (!p->touching) {
		tc_contact began = tc_contact_of(p);
		began.speed = cpfmax(closing, 0);
		APPEND(tc_contact, w, w->out.began) = began;
		APPEND(pair *, w, w->begun_pairs) = p;
		p->touching = true;
	}
	return true;
}
