//go:build chipmunk && cgo

// One step, in the order of its phases. All of them walk the awake bodies only.

#include "world.h"

// Beyond these the solver has blown up, and Chipmunk is not shown the number.
#define FARTHEST 1e10
#define MOST_TURNED 1e60

// track_target gives a kinematic body its velocity towards its target, or stops it there.
static void track_target(const tc_world *w, body *b) {
	b->has_target = b->target.steps > 0;
	double rate = b->has_target ? 1 / (w->dt * b->target.steps) : 0;
	b->native.v = b->has_target ? cpvmult(cpvsub(b->target.pose.position, b->def.pose.position), rate) : cpvzero;
	b->native.w = b->has_target ? (b->target.pose.rotation - b->def.pose.rotation) * rate : 0;
}

// update_sleeping_pairs finds what an edited shape touches, when no awake body will look.
static void update_sleeping_pairs(tc_world *w, shape *s) {
	EACH(pair, p, s->pairs) {
		body *other = other_shape(p, s)->body;
		bool intrudes = s->body->def.type == TC_STATIC && s->edited_in > other->forced_asleep_in;
		if (tc_update_pair(w, p) && intrudes) tc_wake(w, other);
	}
}

static void find_new_pairs(tc_world *w) {
	for (size_t i = 0; i < w->to_pair.count; i++) {
		shape *s = tc_find(&w->shapes, ITEM(uint32_t, w->to_pair, i));
		if (!s || !s->to_pair) continue;
		KEEP(w, s);
		s->to_pair = false;
		tc_find_pairs(w, s);
		if (s->edited_in && !s->body->awake) update_sleeping_pairs(w, s);
		s->edited_in = 0;
	}
	CLEAR(uint32_t, w, w->to_pair);
}

// propagate_wake wakes what an awake body acts on. A kinematic body that stands still is
// as good as ground, and one that moves keeps what it carries awake.
static void propagate_wake(tc_world *w, const body *from, body *to) {
	if (is_dynamic(to) && (is_dynamic(from) ? !to->awake : from->sleep_time == 0)) tc_wake(w, to);
}

static void gather_contacts(tc_world *w, const shape *s) {
	EACH(pair, p, s->pairs) {
		if (!tc_update_pair(w, p)) continue;
		propagate_wake(w, s->body, other_shape(p, s)->body);
		if (!is_dynamic(s->body) || p->solved_in == w->step) continue;
		p->solved_in = w->step;
		KEEP(w, other_shape(p, s)->body); // the solver writes to static ones too
		APPEND(pair *, w, w->solving_pairs) = p;
	}
}

// gather lists the contacts and joints to solve. The awake list grows as it goes,
// so an island wakes whole and within the step.
static void gather(tc_world *w) {
	for (size_t i = 0; i < w->awake.count; i++) {
		body *b = ITEM(body *, w->awake, i);
		EACH(shape, s, b->shapes) gather_contacts(w, s);
		EACH(joint, j, b->joints) {
			if (j->def.kind == TC_MOUSE && b != j->b) continue;
			if (j->def.kind != TC_MOUSE) propagate_wake(w, b, other_body(j, b));
			if (!is_dynamic(b) || j->solved_in == w->step) continue;
			j->solved_in = w->step;
			KEEP(w, j), KEEP(w, other_body(j, b));
			APPEND(joint *, w, w->solving_joints) = j;
		}
	}
}

static void integrate_velocity(const tc_world *w, body *b) {
	cpBody *native = &b->native;
	const tc_body *def = &b->def;
	cpVect pull = cpvadd(cpvmult(w->out.settings.gravity, def->gravity_scale), cpvmult(cpvadd(native->f, def->force), native->m_inv));
	native->v = cpvmult(cpvadd(native->v, cpvmult(pull, w->dt)), 1 / (1 + w->dt * def->linear_damping));
	native->w = (native->w + (native->t + def->torque) * native->i_inv * w->dt) / (1 + w->dt * def->angular_damping);
	native->f = cpvzero, native->t = 0;
}

// prepare_contact lets a bounce count towards the push out of an overlap. On top of
// it, that push would make up for what an imperfect bounce loses, for ever.
static void prepare_contact(const tc_world *w, pair *p) {
	cpArbiterPreStep(&p->arbiter, w->dt, SLOP, BAUMGARTE);
	for (int i = 0; i < p->arbiter.count; i++) {
		struct cpContact *point = &p->points[i];
		if (point->bounce < 0) point->bias = cpfmax(point->bias + point->bounce, 0);
	}
}

static void solve(tc_world *w) {
	pair **pairs = w->solving_pairs.items;
	joint **joints = w->solving_joints.items;
	size_t pair_count = w->solving_pairs.count, joint_count = w->solving_joints.count;

	// Bounces are measured before gravity acts, or each would gain a step's worth of speed.
	for (size_t i = 0; i < pair_count; i++) prepare_contact(w, pairs[i]);
	for (size_t i = 0; i < w->awake.count; i++) {
		body *b = ITEM(body *, w->awake, i);
		if (is_dynamic(b)) integrate_velocity(w, b);
	}
	for (size_t i = 0; i < joint_count; i++) tc_prepare_joint(w, joints[i]);

	// The last step's impulses are the first guess. After a much shorter step, scaling
	// them up would multiply an impact.
	double scale = w->dt <= 1.5 * w->last_dt ? w->dt / w->last_dt : 1;
	for (size_t i = 0; i < pair_count; i++) cpArbiterApplyCachedImpulse(&pairs[i]->arbiter, scale);
	for (size_t i = 0; i < joint_count; i++) {
		if (joints[i]->start.id) tc_start_joint(w, joints[i]);
		for (part *p = joints[i]->parts; p < joints[i]->parts + joints[i]->part_count; p++) {
			p->any.klass->applyCachedImpulse(&p->any, joints[i]->start.id ? 1 : scale);
		}
		joints[i]->start.id = 0;
	}
	for (int round = 0; round < w->iterations; round++) {
		for (size_t i = 0; i < joint_count; i++) {
			for (part *p = joints[i]->parts; p < joints[i]->parts + joints[i]->part_count; p++) {
				p->any.klass->applyImpulse(&p->any, w->dt);
			}
		}
		for (size_t i = 0; i < pair_count; i++) cpArbiterApplyImpulse(&pairs[i]->arbiter);
	}
}

static void integrate_position(tc_world *w, body *b) {
	cpBody *native = &b->native;
	cpVect end = cpvadd(native->p, cpvmult(cpvadd(native->v, native->v_bias), w->dt));
	double turn = native->a + (native->w + native->w_bias) * w->dt;
	if (!(cpfabs(end.x) + cpfabs(end.y) < FARTHEST && cpfabs(turn) < MOST_TURNED)) {
		// The caller is told, to find the body at fault.
		b->def.pose = (tc_pose){end, turn};
		b->sleep_time = 0;
		w->blown_up = true;
		return;
	}
	tc_update_sleep_time(w, b);
	if (b->has_target && --b->target.steps == 0) {
		tc_set_pose(b, b->target.pose);
	} else {
		cpBodyUpdatePosition(native, w->dt);
		b->def.pose = (tc_pose){cpBodyGetPosition(native), native->a};
	}
	EACH(shape, s, b->shapes) tc_shape_moved(w, s);
}

static void report_body(tc_world *w, body *b) {
	APPEND(tc_body_state, w, w->out.states) = (tc_body_state){b->def.id, !b->awake, b->def.pose, {b->native.v, b->native.w}};
	b->unreported = false;
}

static void report(tc_world *w) {
	for (size_t i = 0; i < w->begun_pairs.count; i++) {
		const pair *p = ITEM(pair *, w->begun_pairs, i);
		for (int k = 0; k < p->arbiter.count; k++) ITEM(tc_contact, w->out.began, i).impulse += p->points[k].jnAcc;
	}
	// Before the bodies, since a joint that breaks wakes them.
	for (size_t i = 0; i < w->solving_joints.count; i++) tc_report_joint(w, ITEM(joint *, w->solving_joints, i));
	for (size_t i = 0; i < w->awake.count; i++) report_body(w, ITEM(body *, w->awake, i));
	for (size_t i = 0; i < w->stopped.count; i++) {
		body *b = tc_find(&w->bodies, ITEM(uint32_t, w->stopped, i));
		if (!b || !b->unreported) continue;
		KEEP(w, b);
		if (b->def.type != TC_STATIC) report_body(w, b);
		b->unreported = false;
	}
	CLEAR(uint32_t, w, w->stopped);
}

static void step(tc_world *w, const void *dt) {
	tc_keep_world(w);
	w->step++;
	w->stepped_in = ++w->batch; // so that the step may wake a body that the last batch put to sleep
	w->last_dt = w->dt;
	w->dt = *(const double *)dt;
	w->out.states.count = w->out.began.count = w->out.ended.count = w->out.reactions.count = 0;
	w->solving_pairs.count = w->solving_joints.count = w->begun_pairs.count = 0;

	for (size_t i = 0; i < w->awake.count; i++) {
		body *b = ITEM(body *, w->awake, i);
		KEEP(w, b);
		if (b->has_target) track_target(w, b);
	}
	find_new_pairs(w);
	gather(w);
	solve(w);
	for (size_t i = 0; i < w->awake.count; i++) integrate_position(w, ITEM(body *, w->awake, i));
	tc_insert_shapes(w);
	tc_sleep_islands(w);
	report(w);
}

bool tc_step(tc_world *w, double dt) { return tc_guard(w, step, &dt); }
