//go:build chipmunk && cgo

// Going back: each saved state has an undo journal of what has happened since.
//
// Memory is copied to the newest journal before it is overwritten, and a block that is released
// is not freed until no state has it. So undoing puts the same bytes at the same addresses, and
// the lists, the tree and Chipmunk's own pointers come back with them.
//
// The time between two saves is an epoch. A record begins with the last epoch in which it was
// kept, so it is copied once in an epoch, and copied back once however many are undone.

#include "world.h"

#include <stdlib.h>
#include <string.h>

// A journal keeps its room for the next state, until some hundreds in a row have needed far less.
#define PEAK_DECAY (255.0 / 256)
#define SMALL_JOURNAL 65536

// An entry says where some of a journal's bytes came from.
typedef struct {
	const tc_list *list; // if any, at is an offset into its items, which move as it grows
	uintptr_t at;
	size_t size;
	epoch kept_in; // when they were kept before; 0 is always safe
} entry;

struct journal {
	epoch epoch;
	tc_list entries, bytes;
	tc_list allocated, released; // of pointers
};

static void *address_of(const entry *e) { return (void *)(e->at + (e->list ? (uintptr_t)e->list->items : 0)); }

static void keep(tc_world *w, entry e) {
	journal *j = w->history.newest;
	if (!j || e.size == 0) return;
	tc_reserve(w, &j->bytes, e.size, 1);
	APPEND(entry, w, j->entries) = e;
	memcpy((char *)j->bytes.items + j->bytes.count, address_of(&e), e.size);
	j->bytes.count += e.size;
}

void tc_keep_record(tc_world *w, epoch *record, size_t size) {
	keep(w, (entry){.at = (uintptr_t)record, .size = size, .kept_in = *record});
	*record = w->history.epoch;
}

void tc_keep_field(tc_world *w, void *field, size_t size) { keep(w, (entry){.at = (uintptr_t)field, .size = size}); }

void tc_keep_items(tc_world *w, const tc_list *list, size_t first, size_t count, size_t size) {
	keep(w, (entry){.list = list, .at = first * size, .size = count * size});
}

// tc_keep_world begins each call that changes the world.
void tc_keep_world(tc_world *w) {
	if (w->kept_in >= w->history.epoch) return;
	tc_keep_record(w, &w->kept_in, offsetof(tc_world, bodies) - offsetof(tc_world, kept_in));
	KEEP_FIELD(w, w->out.settings);
	KEEP_FIELD(w, w->out.tree);
	tc_list *lists[] = {&w->bodies, &w->shapes, &w->joints, &w->awake, &w->stopped, &w->to_pair};
	for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) KEEP_FIELD(w, lists[i]->count);
}

// tc_allocate returns a zeroed record. No state has it yet, so it counts as kept.
void *tc_allocate(tc_world *w, size_t size) {
	journal *j = w->history.newest;
	if (j) tc_reserve(w, &j->allocated, 1, sizeof(void *));
	epoch *record = calloc(1, size);
	if (!record) tc_fail(w, "out of memory");
	if (j) APPEND(void *, w, j->allocated) = record;
	*record = w->history.epoch;
	return record;
}

void tc_release(tc_world *w, void *record) {
	if (w->history.newest) {
		APPEND(void *, w, w->history.newest->released) = record;
	} else {
		free(record);
	}
}

// empty ends a journal, and frees either what it released or what it allocated.
static void empty(journal *j, const tc_list *garbage) {
	for (size_t i = 0; i < garbage->count; i++) free(ITEM(void *, *garbage, i));
	j->entries.count = j->bytes.count = j->allocated.count = j->released.count = 0;
}

static void free_journal(journal *j) {
	empty(j, &j->released);
	free(j->entries.items), free(j->bytes.items), free(j->allocated.items), free(j->released.items);
	*j = (journal){0};
}

// undo copies back a journal, newest first, but for what an earlier one since the target has too.
static void undo(journal *j, epoch target, tc_copied *copied) {
	const char *bytes = (char *)j->bytes.items + j->bytes.count;
	for (size_t i = j->entries.count; i-- > 0;) {
		const entry *e = &ITEM(entry, j->entries, i);
		bytes -= e->size;
		if (e->kept_in >= target) continue;
		memcpy(address_of(e), bytes, e->size);
		copied->records++, copied->bytes += e->size;
	}
	empty(j, &j->allocated);
}

static journal *journal_at(const history *h, size_t back) { return &h->ring[(h->saves - 1 - back) % h->depth]; }

static void save(tc_world *w, const void *depth) {
	history *h = &w->history;
	if (!h->ring) h->ring = calloc(h->depth = *(const size_t *)depth, sizeof(journal));
	if (!h->ring) tc_fail(w, "out of memory");
	w->out.copied = h->newest ? (tc_copied){h->newest->entries.count, h->newest->bytes.count} : (tc_copied){0};
	h->saves++;
	if (w->out.saved < h->depth) w->out.saved++;
	h->newest = journal_at(h, 0);
	empty(h->newest, &h->newest->released);
	h->peak = cpfmax(h->peak * PEAK_DECAY, w->out.copied.bytes);
	if (h->newest->bytes.capacity > 4 * h->peak + SMALL_JOURNAL) free_journal(h->newest);
	h->epoch = h->newest->epoch = ++w->epochs;
}

bool tc_save(tc_world *w, size_t depth) { return tc_guard(w, save, &depth); }

void tc_restore(tc_world *w, size_t back) {
	history *h = &w->history;
	h->newest = journal_at(h, back);
	h->epoch = h->newest->epoch;
	w->out.copied = (tc_copied){0};
	for (size_t i = 0; i <= back; i++) undo(journal_at(h, i), h->epoch, &w->out.copied);
	h->saves -= back, w->out.saved -= back;
}

void tc_drop_history(tc_world *w) {
	history *h = &w->history;
	for (size_t i = 0; h->ring && i < h->depth; i++) free_journal(&h->ring[i]);
	free(h->ring);
	*h = (history){0};
	w->out.saved = 0;
}
