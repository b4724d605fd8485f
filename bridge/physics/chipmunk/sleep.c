//go:build chipmunk && cgo

// The list of awake bodies, and what puts a body on it or takes it off.

#include "world.h"

// A body rests while its farthest point and its spin are slower than this, and sleeps
// once its island has rested so long.
#define RESTING_SPEED 0.01
#define RESTING_SPIN (2 * CP_PI / 180)
#define TIME_TO_SLEEP 0.5

// tc_wake wakes one body. The next step wakes the rest of its island.
void tc_wake(tc_world *w, body *b) {
	KEEP(w, b);
	b->sleep_time = 0;
	if (b->awake || b->def.type == TC_STATIC) return;
	b->slot = w->awake.count;
	APPEND(body *, w, w->awake) = b;
	b->awake = true;
}

void tc_wake_unless_forced_asleep(tc_world *w, body *b) {
	if (b->forced_asleep_in != w->batch) tc_wake(w, b);
}

static void wake_if_dynamic(tc_world *w, body *b) {
	if (is_dynamic(b)) tc_wake_unless_forced_asleep(w, b);
}

// tc_wake_touching goes by the bounds for a body that was put to sleep since the last step, as
// by a load: no step has found its contacts. It must come before the shape's bounds change.
void tc_wake_touching(tc_world *w, const shape *s) {
	EACH(pair, p, s->pairs) {
		const shape *other = other_shape(p, s);
		bool untested = other->body->forced_asleep_in > w->stepped_in && s->edited_in != w->batch;
		if (p->touching || (untested && cpBBIntersects(s->native.any.bb, other->native.any.bb))) wake_if_dynamic(w, other->body);
	}
}

// tc_pair_sleeper lets the next batch tell what a body that this one put to sleep lies on.
void tc_pair_sleeper(tc_world *w, uint32_t id) {
	body *b = tc_find(&w->bodies, id);
	if (b->forced_asleep_in != w->batch) return;
	EACH(shape, s, b->shapes) tc_find_pairs(w, s);
}

void tc_wake_around(tc_world *w, body *b) {
	tc_wake(w, b);
	EACH(shape, s, b->shapes) tc_wake_touching(w, s);
	EACH(joint, j, b->joints) wake_if_dynamic(w, other_body(j, b));
}

void tc_remove_awake(tc_world *w, body *b) {
	if (!b->awake) return;
	body *last = ITEM(body *, w->awake, w->awake.count - 1);
	KEEP(w, last), KEEP_ITEM(body *, w, w->awake, b->slot), KEEP_ITEM(body *, w, w->awake, last->slot);
	w->awake.count--;
	ITEM(body *, w->awake, b->slot) = last;
	last->slot = b->slot;
	b->awake = false;
}

static bool may_sleep(const tc_world *w, const body *b) {
	return !b->def.never_sleep && !w->out.settings.never_sleep;
}

bool tc_is_still(const body *b) { return cpveql(b->native.v, cpvzero) && b->native.w == 0; }

static void put_to_sleep(tc_world *w, body *b) {
	b->native.v = b->native.f = cpvzero;
	b->native.w = b->native.t = 0;
	b->has_target = false;
	tc_remove_awake(w, b);
}

// tc_mark_stopped has the next step report the body, awake or not.
void tc_mark_stopped(tc_world *w, body *b) {
	if (b->unreported) return;
	APPEND(uint32_t, w, w->stopped) = b->def.id;
	b->unreported = true;
}

// tc_force_sleep puts a body to sleep by request. What else the batch creates does not wake it.
void tc_force_sleep(tc_world *w, body *b) {
	if (b->def.type == TC_STATIC) return;
	if (!may_sleep(w, b)) {
		tc_wake(w, b);
		return;
	}
	if (!tc_is_still(b)) tc_mark_stopped(w, b);
	b->forced_asleep_in = w->batch;
	put_to_sleep(w, b);
}

// extent is the distance from the centre of mass to the body's farthest point.
static double extent(const body *b) {
	double farthest = 0;
	EACH(shape, s, b->shapes) {
		const tc_geometry *g = &s->def.geometry;
		for (int i = 0; i < g->count; i++) farthest = cpfmax(farthest, cpvdist(g->points[i], b->native.cog) + g->radius);
	}
	return farthest;
}

static bool rests(const body *b) {
	if (!is_dynamic(b)) return !b->has_target && tc_is_still(b);
	const cpBody *native = &b->native;
	// A body that is being pushed out of another moves, though it has no velocity.
	double speed = cpfsqrt(cpvlengthsq(native->v) + cpvlengthsq(native->v_bias));
	double spin = cpfabs(native->w) + cpfabs(native->w_bias);
	return speed <= RESTING_SPEED && spin <= RESTING_SPIN && speed + spin * extent(b) <= RESTING_SPEED;
}

static body *island_of(body *b) {
	while (b->island != b) b = b->island = b->island->island;
	return b;
}

static void merge_islands(body *a, body *b) {
	if (!is_dynamic(a) || !is_dynamic(b)) return;
	a = island_of(a), b = island_of(b);
	b->island = a;
	a->island_sleep_time = cpfmin(a->island_sleep_time, b->island_sleep_time);
}

void tc_update_sleep_time(tc_world *w, body *b) { b->sleep_time = may_sleep(w, b) && rests(b) ? b->sleep_time + w->dt : 0; }

// tc_sleep_islands puts to sleep each island whose bodies have all rested for long enough.
void tc_sleep_islands(tc_world *w) {
	for (size_t i = 0; i < w->solving_joints.count; i++) {
		joint *j = ITEM(joint *, w->solving_joints, i);
		// If both ends are dynamic, they are of one island.
		if (tc_motor_is_running(j)) (is_dynamic(j->b) ? j->b : j->a)->sleep_time = 0;
	}
	bool any_sleepy = false;
	for (size_t i = 0; i < w->awake.count; i++) {
		body *b = ITEM(body *, w->awake, i);
		b->island = b;
		b->island_sleep_time = b->sleep_time;
		any_sleepy |= b->sleep_time >= TIME_TO_SLEEP;
	}
	if (!any_sleepy) return;
	for (size_t i = 0; i < w->solving_pairs.count; i++) {
		pair *p = ITEM(pair *, w->solving_pairs, i);
		merge_islands(p->a->body, p->b->body);
	}
	for (size_t i = 0; i < w->solving_joints.count; i++) {
		joint *j = ITEM(joint *, w->solving_joints, i);
		if (j->def.kind != TC_MOUSE) merge_islands(j->a, j->b);
	}
	for (size_t i = w->awake.count; i-- > 0;) {
		body *b = ITEM(body *, w->awake, i);
		if (island_of(b)->island_sleep_time < TIME_TO_SLEEP) continue;
		put_to_sleep(w, b);
		tc_mark_stopped(w, b);
	}
}
