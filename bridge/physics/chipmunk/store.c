//go:build chipmunk && cgo

// Memory: growing lists, tables by id, and linked lists.

#include "world.h"

#include <stdlib.h>

// Ids index tables, so a wild one must not ask for gigabytes.
#define MAX_ID (1u << 24)

void *tc_allocate(tc_world *w, size_t size) {
	void *memory = calloc(1, size);
	if (!memory) tc_fail(w, "out of memory");
	return memory;
}

void *tc_append(tc_world *w, tc_list *list, size_t size) {
	if (list->count == list->capacity) {
		size_t capacity = 2 * list->capacity + 16;
		void *items = realloc(list->items, capacity * size);
		if (!items) tc_fail(w, "out of memory");
		list->items = items;
		list->capacity = capacity;
	}
	return (char *)list->items + size * list->count++;
}

void *tc_find(const tc_list *table, uint32_t id) {
	return id < table->count ? ITEM(void *, *table, id) : NULL;
}

void *tc_get(tc_world *w, const tc_list *table, const char *noun, uint32_t id) {
	void *found = tc_find(table, id);
	if (!found) tc_fail(w, "%s %u does not exist", noun, id);
	return found;
}

void *tc_create(tc_world *w, tc_list *table, const char *noun, uint32_t id, size_t size) {
	if (id == 0 || id > MAX_ID) tc_fail(w, "a %s has the id %u; it must be 1 to %u", noun, id, MAX_ID);
	if (tc_find(table, id)) tc_fail(w, "%s %u exists already", noun, id);
	while (table->count <= id) APPEND(void *, w, *table) = NULL;
	return ITEM(void *, *table, id) = tc_allocate(w, size);
}

void tc_destroy(tc_list *table, uint32_t id) {
	free(ITEM(void *, *table, id));
	ITEM(void *, *table, id) = NULL;
}

void tc_link(edge **head, edge *e, void *owner) {
	*e = (edge){.next = *head, .back = head, .owner = owner};
	if (e->next) e->next->back = &e->next;
	*head = e;
}

void tc_unlink(edge *e) {
	*e->back = e->next;
	if (e->next) e->next->back = e->back;
}
