//go:build chipmunk && cgo

// A dynamic bounding-box tree, balanced by height. Each branch also sums up the filters
// of its leaves, so that a search can skip what it would only reject.
//
// Chipmunk's own tree knows no filters and never rebalances: equal boxes make it a list.

#include "world.h"

#include <stdlib.h>

#define MOST_LEAN 4 // how much taller than its sibling a node may be

static double half_perimeter(cpBB box) { return box.r - box.l + box.t - box.b; }

static double growth(const node *n, const node *with) { return half_perimeter(cpBBMerge(n->box, with->box)) - half_perimeter(n->box); }

// fit computes a branch from its children.
static void fit(node *n) {
	const node *a = n->child[0], *b = n->child[1];
	n->box = cpBBMerge(a->box, b->box);
	n->height = 1 + (a->height > b->height ? a->height : b->height);
	n->filter.layers = a->filter.layers | b->filter.layers;
	n->filter.mask = a->filter.mask | b->filter.mask;
	int32_t greatest = a->filter.group > b->filter.group ? a->filter.group : b->filter.group;
	n->filter.group = a->filter.group == b->filter.group || greatest > 0 ? greatest : 0;
	n->kinds = a->kinds | b->kinds;
}

// link_to returns the pointer that leads down to n.
static node **link_to(tc_world *w, const node *n) { return n->parent ? &n->parent->child[n->parent->child[1] == n] : &w->out.tree; }

// replace hangs a node where another was.
static void replace(tc_world *w, const node *old, node *n) {
	if (old->parent) KEEP(w, old->parent);
	KEEP(w, n);
	*link_to(w, old) = n;
	n->parent = old->parent;
}

static void exchange(tc_world *w, node *a, node *b) {
	KEEP(w, a), KEEP(w, b), KEEP(w, a->parent), KEEP(w, b->parent);
	node **to_a = link_to(w, a), **to_b = link_to(w, b), *above_a = a->parent;
	*to_a = b, *to_b = a;
	a->parent = b->parent, b->parent = above_a;
}

// rotate exchanges a child of n with one of the other's children, if n leans too far
// or if that makes the other smaller and n no taller.
static void rotate(tc_world *w, node *n) {
	bool right = n->child[1]->height > n->child[0]->height;
	node *tall = n->child[right], *low = n->child[!right];
	if (tall->height == low->height) return;
	node *a = tall->child[0], *b = tall->child[1];
	double with_a = half_perimeter(cpBBMerge(low->box, a->box)), with_b = half_perimeter(cpBBMerge(low->box, b->box));
	if (tall->height - low->height > MOST_LEAN) {
		exchange(w, low, (a->height != b->height ? a->height > b->height : with_b < with_a) ? a : b);
	} else if (cpfmin(with_a, with_b) < half_perimeter(tall->box)) {
		exchange(w, low, with_b < with_a ? a : b);
	} else {
		return;
	}
	fit(tall);
}

// refit goes up from n for as long as that changes anything.
static void refit(tc_world *w, node *n) {
	for (; n; n = n->parent) {
		KEEP(w, n);
		node was = *n;
		rotate(w, n);
		fit(n);
		if (n->height == was.height && same_filter(n, &was) && cpBBContainsBB(n->box, was.box) && cpBBContainsBB(was.box, n->box)) return;
	}
}

// nearest_leaf descends to where a new leaf enlarges the boxes least.
static node *nearest_leaf(node *n, const node *leaf) {
	while (n->height > 0) {
		node *a = n->child[0], *b = n->child[1];
		double cost_a = growth(a, leaf), cost_b = growth(b, leaf);
		n = (cost_a != cost_b ? cost_a < cost_b : half_perimeter(a->box) <= half_perimeter(b->box)) ? a : b;
	}
	return n;
}

// tc_insert_leaf takes a leaf whose shape has been kept.
void tc_insert_leaf(tc_world *w, node *leaf) {
	leaf->parent = NULL;
	if (!w->out.tree) {
		w->out.tree = leaf;
		return;
	}
	node *sibling = nearest_leaf(w->out.tree, leaf), *branch = tc_allocate(w, sizeof *branch);
	replace(w, sibling, branch);
	branch->child[0] = sibling, branch->child[1] = leaf;
	KEEP(w, sibling);
	sibling->parent = leaf->parent = branch;
	refit(w, branch);
}

void tc_remove_leaf(tc_world *w, node *leaf) {
	node *branch = leaf->parent;
	if (!branch) {
		w->out.tree = NULL;
		return;
	}
	node *sibling = branch->child[branch->child[0] == leaf];
	replace(w, branch, sibling);
	tc_release(w, branch);
	refit(w, sibling->parent);
}

// tc_free_tree frees the branches. The leaves are parts of their shapes.
void tc_free_tree(node *n) {
	if (!n || n->height == 0) return;
	tc_free_tree(n->child[0]);
	tc_free_tree(n->child[1]);
	free(n);
}
