//go:build chipmunk && cgo

// The broad phase: one Chipmunk tree of all shapes, for finding pairs and for probes.

#include "world.h"

// A shape's reach goes this far beyond its bounds, and so many seconds ahead of it.
#define MARGIN 0.05
#define LOOK_AHEAD 0.05
#define MOST_AHEAD 4.0

static cpBB reach_of(void *s) { return ((shape *)s)->reach; }

static cpBB grown(cpBB box, double x, double y) { return cpBBNew(box.l - x, box.b - y, box.r + x, box.t + y); }

void tc_plant_tree(tc_world *w) {
	w->tree = cpBBTreeNew(reach_of, NULL);
	// A tree on its own would keep a second copy of the pairs. As the static half of
	// two it pairs only with the other, and that stays empty.
	w->no_pairs = cpBBTreeNew(reach_of, w->tree);
}

static void queue_pairing(tc_world *w, shape *s) {
	if (!s->to_pair) APPEND(uint32_t, w, w->to_pair) = s->def.id;
	s->to_pair = true;
}

void tc_shape_moved(tc_world *w, shape *s) {
	cpBB bounds = cpShapeCacheBB(&s->native.any);
	if (s->filed && cpBBContainsBB(s->reach, bounds)) return;
	cpBB near = grown(bounds, MARGIN, MARGIN);
	cpVect ahead = cpvclamp(cpvmult(s->body->native.v, LOOK_AHEAD), MOST_AHEAD);
	s->reach = cpBBMerge(near, cpBBOffset(near, ahead));
	if (s->filed) cpSpatialIndexRemove(w->tree, s, s->def.id);
	s->filed = false;
	if (!s->to_file) APPEND(uint32_t, w, w->to_file) = s->def.id;
	s->to_file = true;
	queue_pairing(w, s);
}

void tc_shape_edited(tc_world *w, shape *s) {
	s->edited_in = w->batch;
	// A shape that shrank would keep a reach that is far too wide.
	if (s->filed && !cpBBContainsBB(grown(cpShapeCacheBB(&s->native.any), MOST_AHEAD, MOST_AHEAD), s->reach)) {
		s->reach = cpBBNew(INFINITY, INFINITY, -INFINITY, -INFINITY);
	}
	tc_shape_moved(w, s);
	queue_pairing(w, s);
}

// tc_file_shapes inserts in a shuffled but repeatable order. The tree never
// rebalances, so a row of shapes taken from left to right would make it a list.
void tc_file_shapes(tc_world *w) {
	uint32_t *ids = w->to_file.items;
	uint64_t random = w->to_file.count;
	while (w->to_file.count > 0) {
		random = random * 6364136223846793005u + 1442695040888963407u;
		size_t pick = (random >> 33) % w->to_file.count;
		shape *s = tc_find(&w->shapes, ids[pick]);
		ids[pick] = ids[--w->to_file.count];
		cpSpatialIndexInsert(w->tree, s, s->def.id);
		s->filed = true;
		s->to_file = false;
	}
}

static cpCollisionID pair_up(void *seeker, void *found, cpCollisionID hint, void *world) {
	tc_world *w = world;
	shape *s = seeker, *other = found;
	if (other->mark == w->mark || !tc_may_collide(s, other)) return hint;
	pair *p = tc_allocate(w, sizeof *p);
	p->a = s->def.id < other->def.id ? s : other;
	p->b = p->a == s ? other : s;
	tc_link(&p->a->pairs, &p->in_a, p);
	tc_link(&p->b->pairs, &p->in_b, p);
	return hint;
}

// tc_find_pairs gives a shape a pair with each one in reach that it has none with.
void tc_find_pairs(tc_world *w, shape *s) {
	if (s->def.sensor) return;
	w->mark++;
	EACH(pair, p, s->pairs) partner(p, s)->mark = w->mark;
	cpSpatialIndexQuery(w->tree, s, s->reach, pair_up, w);
}

typedef struct {
	const tc_probe *probe;
	uint32_t *ids;
	size_t count, room;
} answer;

static void add(answer *to, uint32_t id) {
	if (to->count < to->room) to->ids[to->count] = id;
	to->count++;
}

// consider leaves out what only the shape's reach, or the box around the sweep, meets.
static void consider(answer *to, const shape *s) {
	const tc_probe *probe = to->probe;
	cpVect half = cpvmult(cpvsub(probe->max, probe->min), 0.5), from = cpvadd(probe->min, half);
	cpBB wide = grown(s->native.any.bb, half.x + SKIN, half.y + SKIN);
	if (cpBBIntersectsSegment(wide, from, cpvadd(from, probe->sweep))) add(to, s->def.id);
}

static cpCollisionID found_in_box(void *to, void *s, cpCollisionID hint, void *unused) {
	(void)unused;
	consider(to, s);
	return hint;
}

// Returning more than 1 keeps a shape that the very end of the ray touches.
static cpFloat found_on_ray(void *to, void *s, void *unused) {
	(void)unused;
	consider(to, s);
	return 2;
}

size_t tc_query(const tc_world *w, const tc_probe *probes, size_t count, uint32_t *ids, size_t room) {
	answer to = {.ids = ids, .room = room};
	for (size_t i = 0; i < count; i++) {
		const tc_probe *probe = to.probe = &probes[i];
		if (cpveql(probe->min, probe->max) && !cpveql(probe->sweep, cpvzero)) {
			cpSpatialIndexSegmentQuery(w->tree, &to, probe->min, cpvadd(probe->min, probe->sweep), 2, found_on_ray, NULL);
		} else {
			cpBB start = cpBBNew(probe->min.x, probe->min.y, probe->max.x, probe->max.y);
			cpSpatialIndexQuery(w->tree, &to, cpBBMerge(start, cpBBOffset(start, probe->sweep)), found_in_box, NULL);
		}
		add(&to, 0);
	}
	return to.count;
}
