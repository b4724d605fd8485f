//go:build chipmunk && cgo

// Shapes: their creation, edits and native geometry.

#include "world.h"

static void build(shape *s) {
	const tc_geometry *g = &s->def.geometry;
	cpBody *owner = &s->body->native;
	cpVect a = g->points[0], b = g->points[1];
	cpShapeDestroy(&s->native.any);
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
		cpPolyShapeInitRaw(&s->native.polygon, owner, g->count, g->points, SKIN);
	}
	// Chipmunk names contact points by this, to know them again in the next step.
	s->native.any.hashid = s->def.id;
}

void tc_create_shape(tc_world *w, const tc_shape *def) {
	body *owner = tc_get(w, &w->bodies, "body", def->body);
	shape *s = tc_create(w, &w->shapes, "shape", def->id, sizeof *s);
	s->def = *def;
	s->body = owner;
	tc_link(&owner->shapes, &s->in_body, s);
	build(s);
	tc_shape_edited(w, s);
	if (!def->sensor) tc_wake_unless_forced_asleep(w, owner);
}

static bool same_segment(const tc_geometry *a, const tc_geometry *b) {
	return a->kind == TC_SEGMENT && b->kind == TC_SEGMENT && cpveql(a->points[0], b->points[0]) && cpveql(a->points[1], b->points[1]);
}

void tc_edit_shape(tc_world *w, const tc_shape_edit *edit) {
	const tc_shape *from = &edit->shape;
	shape *s = tc_get(w, &w->shapes, "shape", from->id);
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
		EACH(pair, p, s->pairs) p->one_way_solid = false;
	}
	if (edit->changed & TC_SHAPE_GEOMETRY) {
		s->def.geometry = from->geometry;
		build(s);
	}
	tc_shape_edited(w, s);
}

void tc_destroy_shape(tc_world *w, uint32_t id) {
	shape *s = tc_get(w, &w->shapes, "shape", id);
	if (!s->def.sensor) tc_wake(w, s->body);
	tc_wake_touching(w, s);
	EACH(pair, p, s->pairs) tc_drop_pair(w, p);
	if (s->in_tree) tc_remove_leaf(w, &s->leaf);
	tc_unlink(&s->in_body);
	cpShapeDestroy(&s->native.any);
	tc_destroy(&w->shapes, id);
}
