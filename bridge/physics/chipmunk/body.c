//go:build chipmunk && cgo

// Bodies: their creation, edits, targets and loads.

#include "world.h"

// Chipmunk divides by mass and inertia, and then multiplies the quotients.
#define LEAST_MASS 1e-40

void tc_set_pose(body *b, tc_pose pose) {
	b->def.pose = pose;
	cpBodySetAngle(&b->native, pose.rotation);
	cpBodySetPosition(&b->native, pose.position);
}

// sync_native makes the native body agree with the definition, all but its velocity.
static void sync_native(body *b) {
	const tc_body *def = &b->def;
	cpBody *native = &b->native;
	bool dynamic = is_dynamic(b), turns = dynamic && !def->fixed_rotation && def->mass.inertia > 0;
	native->m = dynamic ? cpfmax(def->mass.mass, LEAST_MASS) : INFINITY;
	native->i = turns ? cpfmax(def->mass.inertia, LEAST_MASS) : INFINITY;
	native->m_inv = 1 / native->m;
	native->i_inv = 1 / native->i;
	native->cog = dynamic ? def->mass.center : cpvzero;
	if (def->type == TC_STATIC) native->v = cpvzero;
	if (def->type == TC_STATIC || (dynamic && def->fixed_rotation)) native->w = 0;
	if (!dynamic) native->f = cpvzero, native->t = 0;
	tc_set_pose(b, def->pose);
}

void tc_init_body(body *b, const tc_body *def) {
	b->def = *def;
	b->native.v = def->velocity.linear;
	b->native.w = def->velocity.angular;
	sync_native(b);
}

static void require_mass(tc_world *w, const body *b) {
	if (is_dynamic(b) && !(b->def.mass.mass > 0)) tc_fail(w, "body %u is dynamic and has no mass", b->def.id);
}

void tc_create_body(tc_world *w, const tc_body *def) {
	body *b = tc_create(w, &w->bodies, "body", def->id, sizeof *b);
	tc_init_body(b, def);
	require_mass(w, b);
	tc_wake(w, b);
	if (def->asleep) tc_force_sleep(w, b);
}

static void copy_fields(body *b, uint32_t changed, const tc_body *from) {
	tc_body *to = &b->def;
	if (changed & TC_BODY_TYPE) to->type = from->type;
	if (changed & TC_BODY_POSE) to->pose = from->pose;
	if (changed & TC_BODY_LINEAR) b->native.v = from->velocity.linear;
	if (changed & TC_BODY_ANGULAR) b->native.w = from->velocity.angular;
	if (changed & TC_BODY_MASS) to->mass = from->mass;
	if (changed & TC_BODY_DAMPING) to->linear_damping = from->linear_damping, to->angular_damping = from->angular_damping;
	if (changed & TC_BODY_GRAVITY) to->gravity_scale = from->gravity_scale;
	if (changed & TC_BODY_FIXED) to->fixed_rotation = from->fixed_rotation;
	if (changed & TC_BODY_BULLET) to->bullet = from->bullet;
	if (changed & TC_BODY_NEVER_SLEEP) to->never_sleep = from->never_sleep;
	if (changed & TC_BODY_FORCE) to->force = from->force, to->torque = from->torque;
}

void tc_edit_body(tc_world *w, const tc_body_edit *edit) {
	body *b = GET(body, w, w->bodies, edit->body.id);
	uint32_t changed = edit->changed;
	bool force_sleep = (changed & TC_BODY_ASLEEP) && edit->body.asleep;
	bool moved = !tc_is_still(b);

	if (b->has_target && (changed & (TC_BODY_TYPE | TC_BODY_POSE | TC_BODY_LINEAR | TC_BODY_ANGULAR))) {
		b->has_target = false;
		b->native.v = cpvzero, b->native.w = 0;
	}
	copy_fields(b, changed, &edit->body);
	require_mass(w, b);
	sync_native(b);
	// It may be put to sleep before the next step, which would then have nothing to say of it.
	if (moved && tc_is_still(b)) tc_mark_stopped(w, b);

	if (b->def.type == TC_STATIC) tc_remove_awake(w, b);
	if (!force_sleep || changed != TC_BODY_ASLEEP) tc_wake_around(w, b);
	if (force_sleep) tc_force_sleep(w, b);
	if (force_sleep || (changed & (TC_BODY_TYPE | TC_BODY_POSE))) {
		EACH(shape, s, b->shapes) tc_shape_edited(w, s);
	}
}

void tc_destroy_body(tc_world *w, uint32_t id) {
	body *b = GET(body, w, w->bodies, id);
	if (b->shapes || b->joints) tc_fail(w, "body %u is destroyed before its shapes and joints", id);
	tc_remove_awake(w, b);
	tc_destroy(w, &w->bodies, id);
}

void tc_set_target(tc_world *w, const tc_target *target) {
	body *b = GET(body, w, w->bodies, target->body);
	if (b->def.type != TC_KINEMATIC) return;
	b->has_target = true;
	b->target = *target;
	tc_wake(w, b);
}

void tc_load_body(tc_world *w, const tc_load *load, bool impulse) {
	body *b = GET(body, w, w->bodies, load->body);
	if (!is_dynamic(b)) return;
	cpBody *native = &b->native;
	double angular = load->angular;
	if (load->at_point) angular += cpvcross(cpvsub(load->point, native->p), load->linear);
	if (impulse) {
		native->v = cpvadd(native->v, cpvmult(load->linear, native->m_inv));
		native->w += angular * native->i_inv;
	} else {
		native->f = cpvadd(native->f, load->linear);
		native->t += angular;
	}
	tc_wake(w, b);
}
