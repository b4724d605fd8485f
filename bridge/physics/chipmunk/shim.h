// What Go sees of the shim. Each record has the layout of its namesake in package
// driver, so slices cross as they are; layout.go holds the two to that.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <chipmunk/chipmunk.h>

enum { TC_STATIC, TC_KINEMATIC, TC_DYNAMIC };
enum { TC_BOX = 1, TC_CIRCLE, TC_CAPSULE, TC_POLYGON, TC_SEGMENT };
enum { TC_REVOLUTE = 1, TC_PRISMATIC, TC_DISTANCE, TC_ROPE, TC_WELD, TC_WHEEL, TC_MOTOR, TC_MOUSE };

enum {
	TC_BODY_TYPE = 1 << 0, TC_BODY_POSE = 1 << 1, TC_BODY_LINEAR = 1 << 2, TC_BODY_ANGULAR = 1 << 3,
	TC_BODY_MASS = 1 << 4, TC_BODY_DAMPING = 1 << 5, TC_BODY_GRAVITY = 1 << 6, TC_BODY_FIXED = 1 << 7,
	TC_BODY_BULLET = 1 << 8, TC_BODY_NEVER_SLEEP = 1 << 9, TC_BODY_FORCE = 1 << 10, TC_BODY_ASLEEP = 1 << 11,
};
enum {
	TC_SHAPE_GEOMETRY = 1 << 0, TC_SHAPE_SENSOR = 1 << 1, TC_SHAPE_FILTER = 1 << 2,
	TC_SHAPE_MATERIAL = 1 << 3, TC_SHAPE_ONE_WAY = 1 << 4,
};

typedef struct { cpVect position; double rotation; } tc_pose;
typedef struct { cpVect linear; double angular; } tc_velocity;
typedef struct { double mass; cpVect center; double inertia; } tc_mass;
typedef struct { cpVect gravity; bool never_sleep; } tc_settings;

typedef struct {
	uint32_t id;
	uint8_t type;
	bool fixed_rotation, bullet, never_sleep, asleep;
	tc_pose pose;
	tc_velocity velocity;
	tc_mass mass;
	double linear_damping, angular_damping, gravity_scale;
	cpVect force;
	double torque;
} tc_body;

typedef struct {
	uint8_t kind, count;
	bool has_before, has_after;
	cpVect before, after;
	double radius;
	cpVect points[8];
} tc_geometry;

typedef struct { uint32_t layers, mask; int32_t group; } tc_filter;
typedef struct { double friction, restitution, surface_speed; } tc_material;

typedef struct {
	uint32_t id, body;
	bool sensor;
	tc_filter filter;
	tc_material material;
	cpVect one_way;
	tc_geometry geometry;
} tc_shape;

typedef struct {
	uint32_t id, a, b;
	uint8_t kind;
	bool collide_connected;
	cpVect anchor_a, anchor_b, axis;
	double angle, length;
	struct { bool enabled; double lower, upper; } limit;
	struct { bool enabled; double speed, max; } motor;
	struct { double hertz, damping; } spring;
	cpVect target;
	double max_force, max_torque, correction, break_force, break_torque;
} tc_joint;

typedef struct { uint32_t changed; tc_body body; } tc_body_edit;
typedef struct { uint32_t changed; tc_shape shape; } tc_shape_edit;
typedef struct { uint32_t body, steps; tc_pose pose; } tc_target;
typedef struct { uint32_t body; bool at_point; cpVect point, linear; double angular; } tc_load;

typedef struct { uint32_t id; bool asleep; tc_pose pose; tc_velocity velocity; } tc_body_state;
typedef struct { uint32_t a, b; } tc_pair;
typedef struct { tc_pair pair; cpVect point, normal; double speed, impulse; } tc_contact;
typedef struct { uint32_t id; bool broken; cpVect force; double torque; } tc_joint_state;

// The kinds of shape: solid on a dynamic body, solid on any other, and not solid.
enum { TC_ON_DYNAMIC = 1 << 0, TC_ON_FIXED = 1 << 1, TC_SENSOR = 1 << 2 };

// A node of the tree. A leaf is part of its shape, and its box is the shape's fat box:
// its bounds, with room to move.
typedef struct tc_node {
	uint64_t kept_in; // for the history
	cpBB box;
	tc_filter filter; // with kinds, the sum of the leaves below, as driver.Probe.Wants describes
	uint8_t kinds;
	int16_t height; // 0 for a leaf
	struct tc_node *child[2], *parent;
	const cpBB *bounds; // of a leaf's shape
	uint32_t id;        // likewise
} tc_node;

// A growing array. The zero value is empty.
typedef struct { void *items; size_t count, capacity; } tc_list;

typedef struct { size_t records, bytes; } tc_copied;

// What the last call left for Go to read, which takes no further crossing.
typedef struct {
	tc_list states, began, ended, reactions;  // from tc_apply and tc_step
	tc_list bodies, shapes, joints, contacts; // from tc_inspect
	tc_copied copied;                         // from tc_save and tc_restore
	size_t saved;                             // how many states there are
	tc_settings settings;
	tc_node *tree;           // the root, or NULL
	uint64_t nodes_searched; // for pairs, since the world was made
	char failure[200];       // why a call returned false
} tc_output;

// The lists of a batch, in the order in which they are applied.
typedef enum {
	TC_SETTINGS, TC_DESTROY_JOINTS, TC_DESTROY_SHAPES, TC_DESTROY_BODIES, TC_CREATE_BODIES, TC_EDIT_BODIES,
	TC_CREATE_SHAPES, TC_EDIT_SHAPES, TC_CREATE_JOINTS, TC_EDIT_JOINTS, TC_REACTIONS,
	TC_TARGETS, TC_IMPULSES, TC_FORCES, TC_LISTS,
} tc_list_name;

// Where one list lies. The address is of Go memory that is pinned for the call.
typedef struct { const void *items; size_t count; } tc_span;

typedef struct tc_world tc_world;

// tc_new returns NULL if there is no memory.
tc_world *tc_new(int iterations);
void tc_free(tc_world *w);
tc_output *tc_output_of(tc_world *w);

// After false from any of these, only tc_drop_history and tc_free may be called.
bool tc_apply(tc_world *w, const tc_span lists[TC_LISTS]);
bool tc_step(tc_world *w, double dt);
bool tc_inspect(tc_world *w);
bool tc_save(tc_world *w, size_t depth); // the depth stays the same until tc_drop_history

void tc_restore(tc_world *w, size_t back); // the state must exist
void tc_drop_history(tc_world *w);
