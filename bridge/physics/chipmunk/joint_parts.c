//go:build chipmunk && cgo

// Builds each kind of joint from Chipmunk's constraints. They are set up again in every
// step, which lets a rod stand for any one direction: a rail, a motor or an end stop.
//
// Each is made to correct its whole error at once, and its bias is then scaled or replaced.

#include "world.h"

// What a limit pushes back with is real speed that the body keeps, so it is capped.
#define MOST_LIMIT_BIAS 2.0
// Beyond this ratio of turning to moving, a pivot's equations have no digits left,
// and Chipmunk would abort. Two rods do the same job more slowly.
#define MOST_LEVERAGE 1e14

// A joint while it is being built.
typedef struct {
	tc_world *world;
	joint *joint;
	const tc_joint *def;
	cpBody *a, *b;
	cpVect anchor_b;
	cpVect at_a, at_b; // the anchors, in world space
} joint_builder;

// next_part keeps the last step's part, and with it the impulse, if it is of this kind.
static part *next_part(const joint_builder *s, unsigned kind) {
	part *p = &s->joint->parts[s->joint->part_count++];
	if (p->kind == kind) return p;
	*p = (part){.kind = kind};
	switch (p->kind) {
	case PIVOT: cpPivotJointInit(&p->pivot, s->a, s->b, cpvzero, cpvzero); break;
	// Without bodies it measures no length, and so cannot warn that it is zero.
	case PIN: cpPinJointInit(&p->pin, NULL, NULL, cpvzero, cpv(1, 0)); break;
	case SLIDE: cpSlideJointInit(&p->slide, s->a, s->b, cpvzero, cpvzero, 0, 0); break;
	case SPRING: cpDampedSpringInit(&p->spring, s->a, s->b, cpvzero, cpvzero, 0, 0, 0); break;
	case GEAR: cpGearJointInit(&p->gear, s->a, s->b, 0, 1); break;
	case STOP: cpRotaryLimitJointInit(&p->stop, s->a, s->b, 0, 0); break;
	case SPIN: cpSimpleMotorInit(&p->spin, s->a, s->b, 0); break;
	default: cpDampedRotarySpringInit(&p->twist, s->a, s->b, 0, 0, 0);
	}
	p->any.a = s->a, p->any.b = s->b;
	p->any.errorBias = 0;
	return p;
}

static void pre_step(const joint_builder *s, part *p, double most) {
	p->any.maxForce = most;
	p->any.klass->preStep(&p->any, s->world->dt);
}

static double limit_bias(double bias) { return cpfclamp(BAUMGARTE * bias, -MOST_LIMIT_BIAS, MOST_LIMIT_BIAS); }

static double spring_rate(const joint_builder *s) { return 2 * CP_PI * s->def->spring.hertz; }

// spring_drag is what an implicit step divides the spring's speed by. Chipmunk's springs
// are explicit; with this as their damping they are stable at any frequency.
static double spring_drag(const joint_builder *s) {
	double phase = spring_rate(s) * s->world->dt;
	return 1 + phase * (2 * s->def->spring.damping + phase);
}

static double spring_damping(const joint_builder *s, double mass) { return mass * log(spring_drag(s)) / s->world->dt; }

static cpVect lever_of(const cpBody *b, cpVect anchor) { return cpTransformVect(b->transform, cpvsub(anchor, b->cog)); }

// behind is the point of A that is 1 m short of B's anchor in a direction.
static cpVect behind(const joint_builder *s, cpVect direction) { return cpBodyWorldToLocal(s->a, cpvsub(s->at_b, direction)); }

// linear_motor makes B's anchor move along a direction at a speed.
static void linear_motor(const joint_builder *s, cpVect direction, double speed, double most) {
	part *p = next_part(s, PIN);
	p->pin.anchorA = behind(s, direction), p->pin.anchorB = s->anchor_b;
	pre_step(s, p, most);
	p->pin.bias = speed;
}

static void lock_axis(const joint_builder *s, cpVect direction, double error) {
	linear_motor(s, direction, -BAUMGARTE * error / s->world->dt, INFINITY);
}

// pivot moves a point of B, against one of A, at a velocity.
static void pivot(const joint_builder *s, cpVect anchor_a, cpVect anchor_b, cpVect velocity, double most) {
	double turning = s->a->i_inv * cpvlengthsq(lever_of(s->a, anchor_a)) + s->b->i_inv * cpvlengthsq(lever_of(s->b, anchor_b));
	if (!(turning < MOST_LEVERAGE * (s->a->m_inv + s->b->m_inv))) {
		joint_builder there = *s;
		there.anchor_b = anchor_b, there.at_b = cpBodyLocalToWorld(s->b, anchor_b);
		linear_motor(&there, cpv(1, 0), velocity.x, most);
		linear_motor(&there, cpv(0, 1), velocity.y, most);
		return;
	}
	part *p = next_part(s, PIVOT);
	p->pivot.anchorA = anchor_a, p->pivot.anchorB = anchor_b;
	pre_step(s, p, most);
	p->pivot.bias = velocity;
}

// point_to_point brings two points together, by a share of the way in each step.
static void point_to_point(const joint_builder *s, cpVect anchor_a, cpVect anchor_b, double share, double most) {
	cpVect way = cpvsub(cpBodyLocalToWorld(s->a, anchor_a), cpBodyLocalToWorld(s->b, anchor_b));
	pivot(s, anchor_a, anchor_b, cpvmult(way, share / s->world->dt), most);
}

// limit_distance keeps B's anchor, now so far along a direction, between two distances.
static void limit_distance(const joint_builder *s, cpVect direction, double now, double lower, double upper) {
	part *p = next_part(s, SLIDE);
	p->slide.anchorA = behind(s, direction), p->slide.anchorB = s->anchor_b;
	p->slide.min = 1 + lower - now, p->slide.max = 1 + upper - now;
	pre_step(s, p, INFINITY);
	p->slide.bias = limit_bias(p->slide.bias);
}

static void spring(const joint_builder *s, cpVect direction, double stretch) {
	double mass = 1 / k_scalar(s->a, s->b, cpvsub(s->at_b, s->a->p), s->joint->lever, direction);
	part *p = next_part(s, SPRING);
	p->spring.anchorA = behind(s, direction), p->spring.anchorB = s->anchor_b;
	p->spring.restLength = 1 - stretch;
	p->spring.stiffness = mass * spring_rate(s) * spring_rate(s);
	p->spring.damping = spring_damping(s, mass);
	pre_step(s, p, INFINITY);
}

// The turning parts divide by this, so they are left out when neither body can turn.
static double inverse_inertia(const joint_builder *s) { return s->a->i_inv + s->b->i_inv; }

static void lock_angle(const joint_builder *s, double angle, double share, double most) {
	if (inverse_inertia(s) == 0) return;
	part *p = next_part(s, GEAR);
	p->gear.phase = s->def->angle + angle;
	pre_step(s, p, most);
	p->gear.bias *= share;
}

static void limit_angle(const joint_builder *s) {
	if (!s->def->limit.enabled || inverse_inertia(s) == 0) return;
	if (s->def->limit.lower == s->def->limit.upper) {
		lock_angle(s, s->def->limit.lower, BAUMGARTE, INFINITY);
		return;
	}
	part *p = next_part(s, STOP);
	p->stop.min = s->def->angle + s->def->limit.lower, p->stop.max = s->def->angle + s->def->limit.upper;
	pre_step(s, p, INFINITY);
	p->stop.bias = limit_bias(p->stop.bias);
}

static void angular_motor(const joint_builder *s) {
	if (!s->def->motor.enabled || inverse_inertia(s) == 0) return;
	part *p = next_part(s, SPIN);
	p->spin.rate = -s->def->motor.speed;
	pre_step(s, p, s->def->motor.max);
}

static void angular_spring(const joint_builder *s) {
	if (inverse_inertia(s) == 0) return;
	part *p = next_part(s, TWIST);
	p->twist.restAngle = -s->def->angle;
	p->twist.stiffness = spring_rate(s) * spring_rate(s) / inverse_inertia(s);
	p->twist.damping = spring_damping(s, 1 / inverse_inertia(s));
	pre_step(s, p, INFINITY);
	p->spring_impulse = p->twist.jAcc;
}

// rigid_weld may put its pivot anywhere. At this point the pivot and the gear do not
// disturb each other, so a long arm is as stiff as a short one.
static void rigid_weld(const joint_builder *s) {
	const tc_joint *def = s->def;
	cpVect shift = cpvzero;
	if (inverse_inertia(s) > 0) {
		cpVect turn = cpvforangle(def->angle);
		cpVect centre_of_a = cpvunrotate(cpvsub(s->a->cog, def->anchor_a), turn);
		shift = cpvlerp(centre_of_a, cpvsub(s->b->cog, def->anchor_b), s->b->i_inv / inverse_inertia(s));
	}
	lock_angle(s, 0, BAUMGARTE, INFINITY);
	point_to_point(s, cpvadd(def->anchor_a, cpvrotate(shift, cpvforangle(def->angle))), cpvadd(def->anchor_b, shift), BAUMGARTE, INFINITY);
}

// pull_to_target asks a pivot, which heeds MaxForce, for the velocity that the spring would give.
static void pull_to_target(const joint_builder *s) {
	cpVect velocity = cpvmult(cpvsub(s->def->target, s->at_b), 1 / s->world->dt);
	if (s->def->spring.hertz > 0) {
		double phase = spring_rate(s) * s->world->dt;
		cpVect now = cpBodyGetVelocityAtLocalPoint(s->b, s->anchor_b);
		velocity = cpvmult(cpvadd(now, cpvmult(velocity, phase * phase)), 1 / spring_drag(s));
	}
	pivot(s, s->def->target, s->anchor_b, velocity, s->def->max_force);
}

static void slide_along_axis(const joint_builder *s) {
	const tc_joint *def = s->def;
	cpVect axis = cpTransformVect(s->a->transform, def->axis), apart = cpvsub(s->at_b, s->at_a);
	double along = cpvdot(apart, axis);
	if (def->kind == TC_WHEEL) {
		if (def->spring.hertz > 0) spring(s, axis, along);
		angular_motor(s);
	} else {
		if (def->motor.enabled) linear_motor(s, axis, def->motor.speed, def->motor.max);
		if (def->limit.enabled && def->limit.lower == def->limit.upper) lock_axis(s, axis, along - def->limit.lower);
		if (def->limit.enabled && def->limit.lower < def->limit.upper) limit_distance(s, axis, along, def->limit.lower, def->limit.upper);
		lock_angle(s, 0, BAUMGARTE, INFINITY);
	}
	lock_axis(s, cpvperp(axis), cpvcross(axis, apart));
}

// rope acts while it is slack too, and then lets the ends part by that slack, the last of it gently. Chipmunk's own
// would drop its impulse at a hair's slack, so a chain of them would never come to rest.
static void rope(const joint_builder *s, cpVect direction, double slack) {
	limit_distance(s, direction, 0, -INFINITY, -0.5);
	double dt = s->world->dt;
	s->joint->parts[0].slide.bias = limit_bias(cpfmin(slack, SLOP) / dt) + cpfmax(slack - SLOP, 0) / dt;
}

static void keep_distance(const joint_builder *s) {
	cpVect apart = cpvsub(s->at_b, s->at_a);
	double length = cpvlength(apart);
	cpVect direction = length > 1e-9 ? cpvmult(apart, 1 / length) : cpv(0, -1);
	if (s->def->kind == TC_ROPE) {
		rope(s, direction, s->def->length - length);
	} else if (s->def->spring.hertz > 0) {
		spring(s, direction, length - s->def->length);
	} else {
		lock_axis(s, direction, length - s->def->length);
	}
}

// Parts are solved in the order they are made, so motors come first and yield to the rest.
void tc_prepare_joint(tc_world *w, joint *j) {
	const tc_joint *def = &j->def;
	cpBody *a = def->kind == TC_MOUSE ? &w->ground.native : &j->a->native, *b = &j->b->native;
	joint_builder s = {w, j, def, a, b, def->anchor_b, cpBodyLocalToWorld(a, def->anchor_a), cpBodyLocalToWorld(b, def->anchor_b)};
	j->lever = lever_of(b, def->anchor_b);
	j->part_count = 0;
	switch (def->kind) {
	case TC_REVOLUTE:
		angular_motor(&s);
		limit_angle(&s);
		point_to_point(&s, def->anchor_a, def->anchor_b, BAUMGARTE, INFINITY);
		break;
	case TC_PRISMATIC:
	case TC_WHEEL:
		slide_along_axis(&s);
		break;
	case TC_DISTANCE:
	case TC_ROPE:
		keep_distance(&s);
		break;
	case TC_WELD:
		if (def->spring.hertz > 0) {
			angular_spring(&s);
			point_to_point(&s, def->anchor_a, def->anchor_b, BAUMGARTE, INFINITY);
		} else {
			rigid_weld(&s);
		}
		break;
	case TC_MOTOR:
		lock_angle(&s, 0, def->correction, def->max_torque);
		point_to_point(&s, def->target, cpvzero, def->correction, def->max_force);
		break;
	default:
		pull_to_target(&s);
	}
	for (size_t i = j->part_count; i < sizeof j->parts / sizeof *j->parts; i++) j->parts[i].kind = UNUSED;
}
