//go:build chipmunk && cgo

// Builds each kind of joint from Chipmunk's constraints. They are aimed afresh in every
// step, which lets a rod stand for any one direction: a rail, a motor or an end stop.
//
// Each is made to correct its whole error at once, and its bias is then scaled or replaced.

#include "world.h"

// What a limit pushes back with is real speed that the body keeps, so it is capped.
#define MOST_RECOIL 2.0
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
} site;

// next_part keeps the last step's part, and with it the impulse, if it is of this kind.
static part *next_part(const site *s, unsigned kind) {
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

static void ready(const site *s, part *p, double most) {
	p->any.maxForce = most;
	p->any.klass->preStep(&p->any, s->world->dt);
}

static double recoil(double bias) { return cpfclamp(MEND * bias, -MOST_RECOIL, MOST_RECOIL); }

static double spring_rate(const site *s) { return 2 * CP_PI * s->def->spring.hertz; }

// spring_drag is what an implicit step divides the spring's speed by. Chipmunk's springs
// are explicit; with this as their damping they are stable at any frequency.
static double spring_drag(const site *s) {
	double phase = spring_rate(s) * s->world->dt;
	return 1 + phase * (2 * s->def->spring.damping + phase);
}

static double spring_damping(const site *s, double mass) { return mass * log(spring_drag(s)) / s->world->dt; }

static cpVect lever_of(const cpBody *b, cpVect anchor) { return cpTransformVect(b->transform, cpvsub(anchor, b->cog)); }

// behind is the point of A that is 1 m short of B's anchor in a direction.
static cpVect behind(const site *s, cpVect direction) { return cpBodyWorldToLocal(s->a, cpvsub(s->at_b, direction)); }

// drive makes B's anchor move along a direction at a speed.
static void drive(const site *s, cpVect direction, double speed, double most) {
	part *p = next_part(s, PIN);
	p->pin.anchorA = behind(s, direction), p->pin.anchorB = s->anchor_b;
	ready(s, p, most);
	p->pin.bias = speed;
}

static void hold(const site *s, cpVect direction, double error) {
	drive(s, direction, -MEND * error / s->world->dt, INFINITY);
}

// pivot moves a point of B, against one of A, at a velocity.
static void pivot(const site *s, cpVect anchor_a, cpVect anchor_b, cpVect velocity, double most) {
	double turning = s->a->i_inv * cpvlengthsq(lever_of(s->a, anchor_a)) + s->b->i_inv * cpvlengthsq(lever_of(s->b, anchor_b));
	if (!(turning < MOST_LEVERAGE * (s->a->m_inv + s->b->m_inv))) {
		site there = *s;
		there.anchor_b = anchor_b, there.at_b = cpBodyLocalToWorld(s->b, anchor_b);
		drive(&there, cpv(1, 0), velocity.x, most);
		drive(&there, cpv(0, 1), velocity.y, most);
		return;
	}
	part *p = next_part(s, PIVOT);
	p->pivot.anchorA = anchor_a, p->pivot.anchorB = anchor_b;
	ready(s, p, most);
	p->pivot.bias = velocity;
}

// join brings two points together, by a share of the way in each step.
static void join(const site *s, cpVect anchor_a, cpVect anchor_b, double share, double most) {
	cpVect way = cpvsub(cpBodyLocalToWorld(s->a, anchor_a), cpBodyLocalToWorld(s->b, anchor_b));
	pivot(s, anchor_a, anchor_b, cpvmult(way, share / s->world->dt), most);
}

// confine keeps B's anchor, now so far along a direction, between two distances.
static void confine(const site *s, cpVect direction, double now, double lower, double upper) {
	part *p = next_part(s, SLIDE);
	p->slide.anchorA = behind(s, direction), p->slide.anchorB = s->anchor_b;
	p->slide.min = 1 + lower - now, p->slide.max = 1 + upper - now;
	ready(s, p, INFINITY);
	p->slide.bias = recoil(p->slide.bias);
}

static void spring(const site *s, cpVect direction, double stretch) {
	double mass = 1 / k_scalar(s->a, s->b, cpvsub(s->at_b, s->a->p), s->joint->lever, direction);
	part *p = next_part(s, SPRING);
	p->spring.anchorA = behind(s, direction), p->spring.anchorB = s->anchor_b;
	p->spring.restLength = 1 - stretch;
	p->spring.stiffness = mass * spring_rate(s) * spring_rate(s);
	p->spring.damping = spring_damping(s, mass);
	ready(s, p, INFINITY);
}

// The turning parts divide by this, so they are left out when neither body can turn.
static double turnability(const site *s) { return s->a->i_inv + s->b->i_inv; }

static void hold_angle(const site *s, double angle, double share, double most) {
	if (turnability(s) == 0) return;
	part *p = next_part(s, GEAR);
	p->gear.phase = s->def->angle + angle;
	ready(s, p, most);
	p->gear.bias *= share;
}

static void confine_angle(const site *s) {
	if (!s->def->limit.enabled || turnability(s) == 0) return;
	if (s->def->limit.lower == s->def->limit.upper) {
		hold_angle(s, s->def->limit.lower, MEND, INFINITY);
		return;
	}
	part *p = next_part(s, STOP);
	p->stop.min = s->def->angle + s->def->limit.lower, p->stop.max = s->def->angle + s->def->limit.upper;
	ready(s, p, INFINITY);
	p->stop.bias = recoil(p->stop.bias);
}

static void spin(const site *s) {
	if (!s->def->motor.enabled || turnability(s) == 0) return;
	part *p = next_part(s, SPIN);
	p->spin.rate = -s->def->motor.speed;
	ready(s, p, s->def->motor.max);
}

static void twist(const site *s) {
	if (turnability(s) == 0) return;
	part *p = next_part(s, TWIST);
	p->twist.restAngle = -s->def->angle;
	p->twist.stiffness = spring_rate(s) * spring_rate(s) / turnability(s);
	p->twist.damping = spring_damping(s, 1 / turnability(s));
	ready(s, p, INFINITY);
	p->wound = p->twist.jAcc;
}

// rigid_weld may put its pivot anywhere. At this point the pivot and the gear do not
// disturb each other, so a long arm is as stiff as a short one.
static void rigid_weld(const site *s) {
	const tc_joint *def = s->def;
	cpVect shift = cpvzero;
	if (turnability(s) > 0) {
		cpVect turn = cpvforangle(def->angle);
		cpVect centre_of_a = cpvunrotate(cpvsub(s->a->cog, def->anchor_a), turn);
		shift = cpvlerp(centre_of_a, cpvsub(s->b->cog, def->anchor_b), s->b->i_inv / turnability(s));
	}
	hold_angle(s, 0, MEND, INFINITY);
	join(s, cpvadd(def->anchor_a, cpvrotate(shift, cpvforangle(def->angle))), cpvadd(def->anchor_b, shift), MEND, INFINITY);
}

// pull asks a pivot, which heeds MaxForce, for the velocity that the spring would give.
static void pull(const site *s) {
	cpVect velocity = cpvmult(cpvsub(s->def->target, s->at_b), 1 / s->world->dt);
	if (s->def->spring.hertz > 0) {
		double phase = spring_rate(s) * s->world->dt;
		cpVect now = cpBodyGetVelocityAtLocalPoint(s->b, s->anchor_b);
		velocity = cpvmult(cpvadd(now, cpvmult(velocity, phase * phase)), 1 / spring_drag(s));
	}
	pivot(s, s->def->target, s->anchor_b, velocity, s->def->max_force);
}

static void slide_along_axis(const site *s) {
	const tc_joint *def = s->def;
	cpVect axis = cpTransformVect(s->a->transform, def->axis), apart = cpvsub(s->at_b, s->at_a);
	double along = cpvdot(apart, axis);
	if (def->kind == TC_WHEEL) {
		if (def->spring.hertz > 0) spring(s, axis, along);
		spin(s);
	} else {
		if (def->motor.enabled) drive(s, axis, def->motor.speed, def->motor.max);
		if (def->limit.enabled && def->limit.lower == def->limit.upper) hold(s, axis, along - def->limit.lower);
		if (def->limit.enabled && def->limit.lower < def->limit.upper) confine(s, axis, along, def->limit.lower, def->limit.upper);
		hold_angle(s, 0, MEND, INFINITY);
	}
	hold(s, cpvperp(axis), cpvcross(axis, apart));
}

static void keep_distance(const site *s) {
	cpVect apart = cpvsub(s->at_b, s->at_a);
	double length = cpvlength(apart);
	cpVect direction = length > 1e-9 ? cpvmult(apart, 1 / length) : cpv(0, -1);
	if (s->def->kind == TC_ROPE) {
		confine(s, direction, length, -INFINITY, s->def->length);
	} else if (s->def->spring.hertz > 0) {
		spring(s, direction, length - s->def->length);
	} else {
		hold(s, direction, length - s->def->length);
	}
}

// Parts are solved in the order they are made, so motors come first and yield to the rest.
void tc_prepare_joint(tc_world *w, joint *j) {
	const tc_joint *def = &j->def;
	cpBody *a = def->kind == TC_MOUSE ? &w->ground.native : &j->a->native, *b = &j->b->native;
	site s = {w, j, def, a, b, def->anchor_b, cpBodyLocalToWorld(a, def->anchor_a), cpBodyLocalToWorld(b, def->anchor_b)};
	j->lever = lever_of(b, def->anchor_b);
	j->part_count = 0;
	switch (def->kind) {
	case TC_REVOLUTE:
		spin(&s);
		confine_angle(&s);
		join(&s, def->anchor_a, def->anchor_b, MEND, INFINITY);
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
			twist(&s);
			join(&s, def->anchor_a, def->anchor_b, MEND, INFINITY);
		} else {
			rigid_weld(&s);
		}
		break;
	case TC_MOTOR:
		hold_angle(&s, 0, def->correction, def->max_torque);
		join(&s, def->target, cpvzero, def->correction, def->max_force);
		break;
	default:
		pull(&s);
	}
	for (size_t i = j->part_count; i < sizeof j->parts / sizeof *j->parts; i++) j->parts[i].kind = UNUSED;
}
