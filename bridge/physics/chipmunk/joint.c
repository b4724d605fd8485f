//go:build chipmunk && cgo

// Joints: their creation, edits, reactions and breaking.

#include "world.h"

#define STALLED_SPEED 1e-6 // what the solver's error can leave of a blocked motor's speed

static void wake_ends(tc_world *w, joint *j) {
	tc_wake_unless_forced_asleep(w, j->a);
	tc_wake_unless_forced_asleep(w, j->b);
}

void tc_create_joint(tc_world *w, const tc_joint *def) {
	body *a = def->a ? GET(body, w, w->bodies, def->a) : &w->ground;
	body *b = GET(body, w, w->bodies, def->b);
	joint *j = tc_create(w, &w->joints, "joint", def->id, sizeof *j);
	j->def = *def;
	j->a = a, j->b = b;
	tc_link(w, &a->joints, &j->in_a, j);
	tc_link(w, &b->joints, &j->in_b, j);
	a->joint_count++, b->joint_count++;
	wake_ends(w, j);
}

void tc_edit_joint(tc_world *w, const tc_joint *def) {
	joint *j = GET(joint, w, w->joints, def->id);
	if (def->kind != j->def.kind || def->a != j->def.a || def->b != j->def.b) {
		tc_fail(w, "an edit changes the kind or the bodies of joint %u", def->id);
	}
	j->def = *def;
	wake_ends(w, j);
}

void tc_destroy_joint(tc_world *w, uint32_t id) {
	joint *j = GET(joint, w, w->joints, id);
	wake_ends(w, j);
	tc_unlink(w, &j->in_a);
	tc_unlink(w, &j->in_b);
	KEEP(w, j->a), KEEP(w, j->b);
	j->a->joint_count--, j->b->joint_count--;
	tc_destroy(w, &w->joints, id);
}

bool tc_joint_disables_collision(const body *a, const body *b) {
	if (a->joint_count > b->joint_count) return tc_joint_disables_collision(b, a);
	EACH(joint, j, a->joints) {
		if (!j->def.collide_connected && other_body(j, a) == b) return true;
	}
	return false;
}

// tc_motor_is_running says whether a motor moves its joint the way it is set to, however slowly.
bool tc_motor_is_running(const joint *j) {
	const tc_joint *def = &j->def;
	if (!def->motor.enabled || def->motor.speed == 0) return false;
	cpBody *a = &j->a->native, *b = &j->b->native;
	double speed;
	switch (def->kind) {
	case TC_REVOLUTE:
	case TC_WHEEL:
		speed = b->w - a->w;
		break;
	case TC_PRISMATIC: {
		cpVect at = cpBodyLocalToWorld(b, def->anchor_b);
		speed = normal_relative_velocity(a, b, cpvsub(at, a->p), cpvsub(at, b->p), cpTransformVect(a->transform, def->axis));
		break;
	}
	default:
		return false;
	}
	return (def->motor.speed > 0 ? speed : -speed) > cpfmin(STALLED_SPEED, cpfabs(def->motor.speed) / 2);
}

// What a part did to B: an impulse at a lever from its centre of mass, or a turning one.
typedef struct { cpVect linear, lever; double angular; } impulse;

static impulse impulse_of(const part *p) {
	switch (p->kind) {
	case PIVOT: return (impulse){p->pivot.jAcc, p->pivot.r2, 0};
	case PIN: return (impulse){cpvmult(p->pin.n, p->pin.jnAcc), p->pin.r2, 0};
	case SLIDE: return (impulse){cpvmult(p->slide.n, p->slide.jnAcc), p->slide.r2, 0};
	case SPRING: return (impulse){cpvmult(p->spring.n, p->spring.jAcc), p->spring.r2, 0};
	case GEAR: return (impulse){.angular = p->gear.jAcc};
	case STOP: return (impulse){.angular = p->stop.jAcc};
	case SPIN: return (impulse){.angular = p->spin.jAcc};
	// Chipmunk sums the spring's impulse on B with the damper's on A.
	default: return (impulse){.angular = 2 * p->spring_impulse - p->twist.jAcc};
	}
}

// tc_start_joint shares out the reaction to start from. Each part takes what it can of what is left.
void tc_start_joint(const tc_world *w, joint *j) {
	cpVect linear = cpvmult(j->start.force, w->dt);
	double angular = j->start.torque * w->dt;
	// A weld's pivot is not at its anchor. It is the last part, and takes all of the force.
	if (j->def.kind == TC_WELD) angular -= cpvcross(cpvsub(impulse_of(&j->parts[j->part_count - 1]).lever, j->lever), linear);
	for (part *p = j->parts; p < j->parts + j->part_count; p++) {
		double most = p->any.maxForce * w->dt, turn = cpfclamp(angular, -most, most);
		switch (p->kind) {
		case PIVOT: p->pivot.jAcc = cpvclamp(linear, most); break;
		case PIN: p->pin.jnAcc = cpfclamp(cpvdot(linear, p->pin.n), -most, most); break;
		case SLIDE: p->slide.jnAcc = cpfmin(cpvdot(linear, p->slide.n), 0); break;
		case GEAR: p->gear.jAcc = turn; break;
		case STOP: p->stop.jAcc = p->stop.bias ? turn : 0; break;
		case SPIN: p->spin.jAcc = turn; break;
		default: break; // a spring's impulse follows from its stretch
		}
		impulse took = impulse_of(p);
		linear = cpvsub(linear, took.linear), angular -= took.angular;
	}
}

void tc_report_joint(tc_world *w, joint *j) {
	tc_joint_state state = {.id = j->def.id};
	for (int i = 0; i < j->part_count; i++) {
		impulse did = impulse_of(&j->parts[i]);
		state.force = cpvadd(state.force, cpvmult(did.linear, 1 / w->dt));
		state.torque += did.angular / w->dt;
		if (j->def.kind == TC_WELD) state.torque += cpvcross(cpvsub(did.lever, j->lever), did.linear) / w->dt;
	}
	state.broken = (j->def.break_force > 0 && cpvlength(state.force) > j->def.break_force) ||
	               (j->def.break_torque > 0 && cpfabs(state.torque) > j->def.break_torque);
	APPEND(tc_joint_state, w, w->out.reactions) = state;
	if (state.broken) tc_destroy_joint(w, state.id);
}
