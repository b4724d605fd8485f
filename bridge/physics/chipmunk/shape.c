//go:build chipmunk && cgo

// Shapes: their creation, edits and native geometry.

#include "world.h"

#include <string.h>

// build_polygon leaves no plane on the heap, so that the shape is one block for the history.
static void build_polygon(shape *s) {
	cpPolyShape built = {0};
	cpPolyShapeInitRaw(&built, &s->body->native, s->def.geometry.count, s->def.geometry.points, SKIN);
	s->native.polygon = built;
	s->native.polygon.planes = memcpy(s->native.roomy.planes, built.planes, 2 * built.count * sizeof *built.planes);
	cpShapeDestroy(&built.shape);
}

static void build(shape *s) {
	const tc_geometry *g = &s->def.geometry;
	cpBody *owner = &s->body->native;
	cpVect a = g->points[0], b = g->points[1];
	switch (g->kind) {
	case TC_CIRCLE:
		cpCircleShapeInit(&s->native.circle, owner, g->radius, a);
		break;
	case TC_CAPSULE:
		cpSegmentShapeInit(&s->native.segment, owner, a, b, g->radius);
		break;
	case TC_SEGMENT:
		cpSegmentShapeInit(&s->native.segment, owner, a, b, SKIN);
		break;
	default:
		build_polygon(s);
	}
	// Chipmunk names contact points by this, to know them again in the next step.
	s->native.any.hashid = s->def.id;
}

void tc_create_shape(tc_world *w, const tc_shape *def) {
	body *owner = GET(body, w, w->bodies, def->body);
	shape *s = tc_create(w, &w->shapes, "shape", def->id, sizeof *s);
	s->def = *def;
	s->body = owner;
	tc_link(w, &owner->shapes, &s->in_body, s);
	build(s);
	tc_shape_edited(w, s);
	if (!def->sensor) tc_wake_unless_forced_asleep(w, owner);
}

static bool same_segment(const tc_geometry *a, const tc_geometry *b) {
	return a->kind == TC_SEGMENT && b->kind == TC_SEGMENT && cpveql(a->points[0], b->points[0]) && cpveql(a->points[1], b->points[1]);
}

void tc_edit_shape(tc_world *w, const tc_shape_edit *edit) {
	const tc_shape *from = &edit->shape;
	shape *s = GET(shape, w, w->shapes, from->id);
	if (edit->changed == TC_SHAPE_GEOMETRY && same_segment(&s->def.geometry, &from->geometry)) { // only its neighbours differ
		s->def.geometry = from->geometry;
		return;
	}
	if (!s->def.sensor || ((edit->changed & TC_SHAPE_SENSOR) && !from->sensor)) {
		tc_wake_unless_forced_asleep(w, s->body);
		tc_wake_touching(w, s);
	}
	if (edit->changed & TC_SHAPE_SENSOR) s->def.sensor = from->sensor;
	if (edit->changed & TC_SHAPE_FILTER) s->def.filter = from->filter;
	if (edit->changed & TC_SHAPE_MATERIAL) s->def.material = from->material;
	if (edit->changed & TC_SHAPE_ONE_WAY) {
		s->def.one_way = from->one_way;
		EACH(pair, p, s->pairs) {
			tc_keep_contact(w, p);
			p->one_way_solid = false;
		}
	}
	if (edit->changed & TC_SHAPE_GEOMETRY) {
		s->def.geometry = from->geometry;
		build(s);
	}
	tc_shape_edited(w, s);
}

void tc_destroy_shape(tc_world *w, uint32_t id) {
	shape *s = GET(shape, w, w->shapes, id);
	if (!s->def.sensor) tc_wake(w, s->body);
	tc_wake_touching(w, s);
	EACH(pair, p, s->pairs) tc_drop_pair(w, p);
	if (s->in_tree) tc_remove_leaf(w, &s->leaf);
	tc_unlink(w, &s->in_body);
	tc_destroy(w, &w->shapes, id);
}
