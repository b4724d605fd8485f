//go:build chipmunk && cgo

// The broad phase: one tree of all shapes, for finding pairs. query.go searches it too.

#include "world.h"

#include <stdlib.h>

// A shape's fat box goes this far beyond its bounds, and so many seconds ahead of it.
#define MARGIN 0.05
#define LOOK_AHEAD 0.05
#define MOST_AHEAD 4.0

static cpBB grown(cpBB box, double x, double y) { return cpBBNew(box.l - x, box.b - y, box.r + x, box.t + y); }

static void queue_pairing(tc_world *w, shape *s) {
	if (!s->to_pair) APPEND(uint32_t, w, w->to_pair) = s->def.id;
	s->to_pair = true;
}

// reinsert takes a shape out of the tree, to go back in with a new leaf.
static void reinsert(tc_world *w, shape *s, node leaf) {
	KEEP(w, s);
	if (s->in_tree) tc_remove_leaf(w, &s->leaf);
	s->leaf = leaf;
	s->in_tree = false;
	if (!s->to_insert) APPEND(uint32_t, w, w->to_insert) = s->def.id;
	s->to_insert = true;
	queue_pairing(w, s);
}

static node leaf_of(shape *s) {
	cpBB near = grown(s->native.any.bb, MARGIN, MARGIN);
	cpVect ahead = cpvclamp(cpvmult(s->body->native.v, LOOK_AHEAD), MOST_AHEAD);
	return (node){
		.box = cpBBMerge(near, cpBBOffset(near, ahead)),
		.filter = s->def.filter,
		.kinds = s->def.sensor ? TC_SENSOR : is_dynamic(s->body) ? TC_ON_DYNAMIC : TC_ON_FIXED,
		.bounds = &s->native.any.bb,
		.id = s->def.id,
	};
}

// end_of_placement is the end of what Chipmunk works out from the body's pose.
static const void *end_of_placement(const shape *s) {
	if (s->native.any.klass->type == CP_POLY_SHAPE) return s->native.polygon.planes + s->native.polygon.count;
	return &s->native.segment + 1; // a circle is shorter
}

void tc_shape_moved(tc_world *w, shape *s) {
	tc_keep(w, &s->moved_in, end_of_placement(s));
	if (!cpBBContainsBB(s->leaf.box, cpShapeCacheBB(&s->native.any))) reinsert(w, s, leaf_of(s));
}

void tc_shape_edited(tc_world *w, shape *s) {
	KEEP(w, s);
	s->edited_in = w->batch;
	cpBB bounds = cpShapeCacheBB(&s->native.any);
	node leaf = leaf_of(s);
	// A shape that shrank would keep a fat box that is far too wide.
	bool fits = cpBBContainsBB(s->leaf.box, bounds) && cpBBContainsBB(grown(bounds, MOST_AHEAD, MOST_AHEAD), s->leaf.box);
	if (!s->in_tree || !fits || !same_filter(&s->leaf, &leaf)) reinsert(w, s, leaf);
	queue_pairing(w, s);
}

// tc_insert_shapes inserts in a shuffled but repeatable order. A grid taken row
// by row would give long, thin branches.
void tc_insert_shapes(tc_world *w) {
	uint32_t *ids = w->to_insert.items;
	uint64_t random = w->to_insert.count;
	while (w->to_insert.count > 0) {
		random = random * 6364136223846793005u + 1442695040888963407u;
		size_t pick = (random >> 33) % w->to_insert.count;
		shape *s = tc_find(&w->shapes, ids[pick]);
		ids[pick] = ids[--w->to_insert.count];
		tc_insert_leaf(w, &s->leaf);
		s->in_tree = true;
		s->to_insert = false;
	}
}

static void create_pair(tc_world *w, shape *s, shape *other) {
	pair *p = tc_allocate(w, sizeof *p);
	p->a = s->def.id < other->def.id ? s : other;
	p->b = p->a == s ? other : s;
	p->arbiter.contacts = p->points;
	p->arbiter.state = CP_ARBITER_STATE_NORMAL;
	tc_link(w, &p->a->pairs, &p->in_a, p);
	tc_link(w, &p->b->pairs, &p->in_b, p);
}

// may_hold_partner is false only if tc_may_collide is, for every leaf under n.
static bool may_hold_partner(const node *n, const node *leaf) {
	tc_filter f = leaf->filter, g = n->filter;
	if (!(n->kinds & (leaf->kinds == TC_ON_DYNAMIC ? TC_ON_DYNAMIC | TC_ON_FIXED : TC_ON_DYNAMIC))) return false;
	if (f.group > 0 && g.group > 0) return true;
	return (f.group == 0 || f.group != g.group) && (f.mask & g.layers) && (g.mask & f.layers);
}

static void find_partners(tc_world *w, const node *n, shape *s) {
	w->out.nodes_searched++;
	if (!cpBBIntersects(n->box, s->leaf.box) || !may_hold_partner(n, &s->leaf)) return;
	if (n->height > 0) {
		find_partners(w, n->child[0], s);
		find_partners(w, n->child[1], s);
		return;
	}
	shape *other = tc_find(&w->shapes, n->id);
	if (other->mark != w->mark && tc_may_collide(s, other)) APPEND(uint32_t, w, w->partners) = n->id;
}

// Each new pair goes to the head of its lists, so this leaves the least id first.
static int by_falling_id(const void *a, const void *b) { return (int)*(const uint32_t *)b - (int)*(const uint32_t *)a; }

// tc_find_pairs creates the missing pairs of a shape with those whose fat boxes overlap its own.
void tc_find_pairs(tc_world *w, shape *s) {
	if (s->def.sensor) return;
	w->mark++;
	EACH(pair, p, s->pairs) other_shape(p, s)->mark = w->mark;
	w->partners.count = 0;
	find_partners(w, w->out.tree, s);
	// The order of the pairs is the solver's, and must not follow the tree's history.
	if (w->partners.count > 1) qsort(w->partners.items, w->partners.count, sizeof(uint32_t), by_falling_id);
	for (size_t i = 0; i < w->partners.count; i++) create_pair(w, s, tc_find(&w->shapes, ITEM(uint32_t, w->partners, i)));
}
