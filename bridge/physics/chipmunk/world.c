//go:build chipmunk && cgo

// A world's life: making it, applying batches, looking inside, and freeing it.

#include "world.h"

#include <stdlib.h>

tc_world *tc_new(int iterations) {
	tc_world *w = calloc(1, sizeof *w);
	if (!w) return NULL;
	w->iterations = iterations;
	tc_init_body(&w->ground, &(tc_body){.type = TC_STATIC});
	return w;
}

tc_output *tc_output_of(tc_world *w) { return &w->out; }

// tc_free allocates nothing and asks Chipmunk no questions, so it is safe after a failure.
void tc_free(tc_world *w) {
	if (w->out.saved > 0) tc_restore(w, 0); // a failure may have left a change half made
	tc_drop_history(w);
	tc_free_tree(w->out.tree);
	for (size_t id = 0; id < w->shapes.count; id++) {
		shape *s = ITEM(shape *, w->shapes, id);
		if (!s) continue;
		EACH(pair, p, s->pairs) {
			p->touching = false;
			tc_drop_pair(w, p);
		}
	}
	tc_list *tables[] = {&w->bodies, &w->shapes, &w->joints};
	for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
		for (size_t id = 0; id < tables[i]->count; id++) tc_destroy(w, tables[i], id);
		free(tables[i]->items);
	}
	tc_list lists[] = {
		w->awake, w->stopped, w->to_insert, w->to_pair, w->partners, w->solving_pairs, w->solving_joints, w->begun_pairs,
		w->out.states, w->out.began, w->out.ended, w->out.reactions,
		w->out.bodies, w->out.shapes, w->out.joints, w->out.contacts,
	};
	for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) free(lists[i].items);
	free(w);
}

static void configure(tc_world *w, const tc_settings *settings) {
	bool wakes_all = settings->never_sleep || !cpveql(settings->gravity, w->out.settings.gravity);
	w->out.settings = *settings;
	for (size_t id = 0; wakes_all && id < w->bodies.count; id++) {
		body *b = ITEM(body *, w->bodies, id);
		if (b) tc_wake(w, b);
	}
}

static void apply(tc_world *w, const void *argument) {
	const tc_span *lists = argument;
	tc_keep_world(w);
	w->batch++;
	w->out.ended.count = 0;
#define FOR(type, name) \
	for (const type *it = lists[name].items; it && it < (const type *)lists[name].items + lists[name].count; it++)
	FOR(tc_settings, TC_SETTINGS) configure(w, it);
	FOR(uint32_t, TC_DESTROY_JOINTS) tc_destroy_joint(w, *it);
	FOR(uint32_t, TC_DESTROY_SHAPES) tc_destroy_shape(w, *it);
	FOR(uint32_t, TC_DESTROY_BODIES) tc_destroy_body(w, *it);
	FOR(tc_body, TC_CREATE_BODIES) tc_create_body(w, it);
	FOR(tc_body_edit, TC_EDIT_BODIES) tc_edit_body(w, it);
	FOR(tc_shape, TC_CREATE_SHAPES) tc_create_shape(w, it);
	FOR(tc_shape_edit, TC_EDIT_SHAPES) tc_edit_shape(w, it);
	FOR(tc_joint, TC_CREATE_JOINTS) tc_create_joint(w, it);
	FOR(tc_joint, TC_EDIT_JOINTS) tc_edit_joint(w, it);
	FOR(tc_joint_state, TC_REACTIONS) GET(joint, w, w->joints, it->id)->start = *it;
	FOR(tc_target, TC_TARGETS) tc_set_target(w, it);
	FOR(tc_load, TC_IMPULSES) tc_load_body(w, it, true);
	FOR(tc_load, TC_FORCES) tc_load_body(w, it, false);
	tc_insert_shapes(w);
	FOR(tc_body, TC_CREATE_BODIES) tc_pair_sleeper(w, it->id);
	FOR(tc_body_edit, TC_EDIT_BODIES) tc_pair_sleeper(w, it->body.id);
#undef FOR
}

bool tc_apply(tc_world *w, const tc_span lists[TC_LISTS]) { return tc_guard(w, apply, lists); }

static void inspect(tc_world *w, const void *unused) {
	(void)unused;
	tc_output *out = &w->out;
	out->bodies.count = out->shapes.count = out->joints.count = out->contacts.count = 0;
	for (size_t id = 0; id < w->bodies.count; id++) {
		const body *b = ITEM(body *, w->bodies, id);
		if (!b) continue;
		tc_body now = b->def;
		now.asleep = now.type != TC_STATIC && !b->awake;
		now.velocity = (tc_velocity){b->native.v, b->native.w};
		APPEND(tc_body, w, out->bodies) = now;
	}
	for (size_t id = 0; id < w->shapes.count; id++) {
		const shape *s = ITEM(shape *, w->shapes, id);
		if (!s) continue;
		APPEND(tc_shape, w, out->shapes) = s->def;
		EACH(pair, p, s->pairs) {
			if (p->touching && p->a == s) APPEND(tc_contact, w, out->contacts) = tc_contact_of(p);
		}
	}
	for (size_t id = 0; id < w->joints.count; id++) {
		const joint *j = ITEM(joint *, w->joints, id);
		if (j) APPEND(tc_joint, w, out->joints) = j->def;
	}
}

bool tc_inspect(tc_world *w) { return tc_guard(w, inspect, NULL); }
