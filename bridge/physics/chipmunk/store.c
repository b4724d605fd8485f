//go:build chipmunk && cgo

// Memory: growing lists, tables by id, and linked lists.

#include "world.h"

#include <stdlib.h>

// Ids index tables, so a wild one must not ask for gigabytes.
#define MAX_ID (1u << 24)

void tc_reserve(tc_world *w, tc_list *list, size_t more, size_t size) {
	if (list->count + more <= list->capacity) return;
	size_t capacity = 2 * list->capacity + more + 15;
	void *items = realloc(list->items, capacity * size);
	if (!items) tc_fail(w, "out of memory");
	list->items = items;
	list->capacity = capacity;
}

void *tc_append(tc_world *w, tc_list *list, size_t size) {
	if (list->count == list->capacity) tc_reserve(w, list, 1, size);
	return (char *)list->items + size * list->count++;
}

void *tc_find(const tc_list *table, uint32_t id) {
	return id < table->count ? ITEM(void *, *table, id) : NULL;
}

// tc_get returns a record that the caller may change.
void *tc_get(tc_world *w, const tc_list *table, const char *noun, uint32_t id, size_t size) {
	void *found = tc_find(table, id);
	if (!found) tc_fail(w, "%s %u does not exist", noun, id);
	tc_keep(w, found, (char *)found + size);
	return found;
}

void *tc_create(tc_world *w, tc_list *table, const char *noun, uint32_t id, size_t size) {
	if (id == 0 || id > MAX_ID) tc_fail(w, "a %s has the id %u; it must be 1 to %u", noun, id, MAX_ID);
	if (tc_find(table, id)) tc_fail(w, "%s %u exists already", noun, id);
	while (table->count <= id) APPEND(void *, w, *table) = NULL;
	KEEP_ITEM(void *, w, *table, id);
	return ITEM(void *, *table, id) = tc_allocate(w, size);
}

void tc_destroy(tc_world *w, tc_list *table, uint32_t id) {
	KEEP_ITEM(void *, w, *table, id);
	tc_release(w, ITEM(void *, *table, id));
	ITEM(void *, *table, id) = NULL;
}

// tc_link links an edge of a new record.
void tc_link(tc_world *w, edge **head, edge *e, void *owner) {
	KEEP_FIELD(w, *head);
	if (*head) KEEP_FIELD(w, (*head)->back);
	*e = (edge){.next = *head, .back = head, .owner = owner};
	if (e->next) e->next->back = &e->next;
	*head = e;
}

void tc_unlink(tc_world *w, edge *e) {
	KEEP_FIELD(w, *e->back);
	if (e->next) KEEP_FIELD(w, e->next->back);
	*e->back = e->next;
	if (e->next) e->next->back = e->back;
}
