// The shim's own state, shared by its files.
#pragma once

#include "shim.h"

#include <chipmunk/chipmunk_private.h>

#define SKIN 0.01     // driver.Skin
#define SLOP 0.005    // the overlap that is left alone, so that resting contacts last
#define BAUMGARTE 0.2 // the share of an overlap, or of a joint's error, that one step removes

typedef struct body body;
typedef struct shape shape;
typedef struct pair pair;
typedef struct joint joint;
typedef struct journal journal;
typedef tc_node node;
typedef uint64_t epoch;

// A link of a doubly linked list, so that leaving it takes constant time.
typedef struct edge {
	struct edge *next, **back;
	void *owner;
} edge;

#define EACH(type, name, head) \
	for (edge *at_ = (head), *next_; at_ && (next_ = at_->next, true); at_ = next_) \
		for (type *name = at_->owner; name; name = NULL)

#define ITEM(type, list, i) (((type *)(list).items)[i])
#define APPEND(type, w, list) (*(type *)tc_append(w, &(list), sizeof(type)))
#define GET(type, w, table, id) ((type *)tc_get(w, &(table), #type, id, sizeof(type)))

// Whatever changes lasting state keeps it first, for the history: a whole record, one field, or
// items of a list that are overwritten or dropped. Scratch is written freely.
#define KEEP(w, record) tc_keep(w, &(record)->kept_in, (record) + 1)
#define KEEP_FIELD(w, field) tc_keep_field(w, &(field), sizeof(field))
#define KEEP_ITEM(type, w, list, i) tc_keep_items(w, &(list), i, 1, sizeof(type))
#define CLEAR(type, w, list) (tc_keep_items(w, &(list), 0, (list).count, sizeof(type)), (list).count = 0)

struct body {
	epoch kept_in;
	cpBody native;
	tc_body def; // its velocity is stale; the native one is current
	edge *shapes, *joints;
	size_t joint_count;

	bool awake, unreported;
	size_t slot;               // in the world's awake list
	uint64_t forced_asleep_in; // the batch that last put it to sleep
	double sleep_time;         // how long it has been at rest
	body *island;              // its parent in the union-find of islands
	double island_sleep_time;

	// A kinematic body keeps its target, with no steps left, until the step after it arrives.
	bool has_target;
	tc_target target;
};

struct shape {
	epoch kept_in;
	epoch moved_in; // as kept_in, for the part of native that follows the body
	union {
		cpShape any;
		cpCircleShape circle;
		cpSegmentShape segment;
		cpPolyShape polygon;
		// A polygon with room for 8 points. Its planes are those in the world, and then the body's own.
		struct { char head[offsetof(cpPolyShape, _planes)]; struct cpSplittingPlane planes[2 * 8]; } roomy;
	} native;
	tc_shape def;
	body *body;
	edge in_body, *pairs;

	node leaf;
	bool in_tree, to_insert, to_pair;
	uint64_t edited_in; // the batch that last changed it, until a step has seen that
	uint64_t mark;      // scratch
};

// Two shapes that may collide, and whose fat boxes overlap. The lesser id is first.
struct pair {
	epoch kept_in;
	cpCollisionID hint;
	bool touching;      // it has had a begin and no end
	bool one_way_solid; // the one-way rule is satisfied until it comes apart
	struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
	cpArbiter arbiter;

	shape *a, *b;
	edge in_a, in_b;
	uint64_t updated_in, solved_in; // scratch
};

// One of the Chipmunk constraints that make up a joint.
typedef struct {
	enum { UNUSED, PIVOT, PIN, SLIDE, SPRING, GEAR, STOP, SPIN, TWIST } kind;
	union {
		cpConstraint any;
		cpPivotJoint pivot;
		cpPinJoint pin;
		cpSlideJoint slide;
		cpDampedSpring spring;
		cpGearJoint gear;
		cpRotaryLimitJoint stop;
		cpSimpleMotor spin;
		cpDampedRotarySpring twist;
	};
	double spring_impulse; // a TWIST's impulse before damping
} part;

struct joint {
	epoch kept_in;
	tc_joint def;
	body *a, *b;
	edge in_a, in_b;
	uint64_t solved_in; // scratch
	cpVect lever; // from B's centre of mass to its anchor, as the step began
	tc_joint_state start; // the reaction that its first solve starts from; it has no id if there is none
	int part_count;
	part parts[4];
};

// The saved states. With none, it is all zero.
typedef struct {
	journal *ring, *newest;
	size_t depth, saves;
	epoch epoch; // the present one
	double peak; // the most bytes that a recent state took
} history;

struct tc_world {
	tc_output out;
	int iterations;
	history history;
	uint64_t step, mark, epochs; // these only tell one time from another, and never go back

	epoch kept_in; // of the fields from here to the lists
	uint64_t batch;
	uint64_t stepped_in; // the last step's number as a batch
	double dt, last_dt;
	bool blown_up;
	body ground; // stands for the world in joints

	tc_list bodies, shapes, joints; // of pointers, by id
	tc_list awake;                  // of body pointers
	tc_list stopped;                // ids of bodies whose stop is not yet reported
	tc_list to_insert, to_pair;     // ids of shapes

	tc_list partners;                                   // ids of shapes, for one search
	tc_list solving_pairs, solving_joints, begun_pairs; // of pointers, for one step
};

static inline bool is_dynamic(const body *b) { return b->def.type == TC_DYNAMIC; }
static inline shape *other_shape(const pair *p, const shape *s) { return p->a == s ? p->b : p->a; }
static inline body *other_body(const joint *j, const body *b) { return j->a == b ? j->b : j->a; }

static inline bool same_filter(const node *a, const node *b) {
	tc_filter f = a->filter, g = b->filter;
	return f.layers == g.layers && f.mask == g.mask && f.group == g.group && a->kinds == b->kinds;
}

// guard.c
bool tc_guard(tc_world *w, void (*work)(tc_world *, const void *), const void *argument);
_Noreturn void tc_fail(tc_world *w, const char *format, ...) __attribute__((format(printf, 2, 3)));

// history.c
void tc_keep_record(tc_world *w, epoch *record, size_t size);
void tc_keep_field(tc_world *w, void *field, size_t size);
void tc_keep_items(tc_world *w, const tc_list *list, size_t first, size_t count, size_t size);
void tc_keep_world(tc_world *w);
void *tc_allocate(tc_world *w, size_t size);
void tc_release(tc_world *w, void *record);

// tc_keep keeps a record as far as an address, unless this epoch has already.
static inline void tc_keep(tc_world *w, epoch *record, const void *end) {
	if (w->history.newest && *record < w->history.epoch) tc_keep_record(w, record, (const char *)end - (char *)record);
}

// tc_keep_contact keeps a pair as far as a step may change it.
static inline void tc_keep_contact(tc_world *w, pair *p) { tc_keep(w, &p->kept_in, &p->arbiter.handler); }

// store.c
void tc_reserve(tc_world *w, tc_list *list, size_t more, size_t size);
void *tc_append(tc_world *w, tc_list *list, size_t size);
void *tc_find(const tc_list *table, uint32_t id);
void *tc_get(tc_world *w, const tc_list *table, const char *noun, uint32_t id, size_t size);
void *tc_create(tc_world *w, tc_list *table, const char *noun, uint32_t id, size_t size);
void tc_destroy(tc_world *w, tc_list *table, uint32_t id);
void tc_link(tc_world *w, edge **head, edge *e, void *owner);
void tc_unlink(tc_world *w, edge *e);

// body.c
void tc_init_body(body *b, const tc_body *def);
void tc_create_body(tc_world *w, const tc_body *def);
void tc_edit_body(tc_world *w, const tc_body_edit *edit);
void tc_destroy_body(tc_world *w, uint32_t id);
void tc_set_pose(body *b, tc_pose pose);
void tc_set_target(tc_world *w, const tc_target *target);
void tc_load_body(tc_world *w, const tc_load *load, bool impulse);

// sleep.c
void tc_wake(tc_world *w, body *b);
void tc_wake_unless_forced_asleep(tc_world *w, body *b);
void tc_wake_touching(tc_world *w, const shape *s);
void tc_pair_sleeper(tc_world *w, uint32_t id);
void tc_wake_around(tc_world *w, body *b);
void tc_remove_awake(tc_world *w, body *b);
void tc_force_sleep(tc_world *w, body *b);
void tc_mark_stopped(tc_world *w, body *b);
bool tc_is_still(const body *b);
void tc_update_sleep_time(tc_world *w, body *b);
void tc_sleep_islands(tc_world *w);

// shape.c
void tc_create_shape(tc_world *w, const tc_shape *def);
void tc_edit_shape(tc_world *w, const tc_shape_edit *edit);
void tc_destroy_shape(tc_world *w, uint32_t id);

// tree.c
void tc_insert_leaf(tc_world *w, node *leaf);
void tc_remove_leaf(tc_world *w, node *leaf);
void tc_free_tree(node *root);

// broadphase.c
void tc_shape_edited(tc_world *w, shape *s);
void tc_shape_moved(tc_world *w, shape *s);
void tc_insert_shapes(tc_world *w);
void tc_find_pairs(tc_world *w, shape *s);

// contact.c
bool tc_may_collide(const shape *a, const shape *b);
void tc_drop_pair(tc_world *w, pair *p);
bool tc_update_pair(tc_world *w, pair *p);
tc_contact tc_contact_of(const pair *p);

// joint.c
void tc_create_joint(tc_world *w, const tc_joint *def);
void tc_edit_joint(tc_world *w, const tc_joint *def);
void tc_destroy_joint(tc_world *w, uint32_t id);
bool tc_joint_disables_collision(const body *a, const body *b);
bool tc_motor_is_running(const joint *j);
void tc_start_joint(const tc_world *w, joint *j);
void tc_report_joint(tc_world *w, joint *j);

// joint_parts.c
void tc_prepare_joint(tc_world *w, joint *j);
