//go:build chipmunk && cgo

// Turns a failure deep in a call into that call's error.

#include "world.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

// The guarded call that this thread is in, if any.
static _Thread_local struct {
	tc_world *world;
	jmp_buf escape;
} current;

bool tc_guard(tc_world *w, void (*work)(tc_world *, const void *), const void *argument) {
	current.world = w;
	if (_setjmp(current.escape)) {
		current.world = NULL;
		return false;
	}
	if (w->blown_up) tc_fail(w, "the solver blew up in an earlier step");
	work(w, argument);
	current.world = NULL;
	return true;
}

void tc_fail(tc_world *w, const char *format, ...) {
	va_list values;
	va_start(values, format);
	vsnprintf(w->out.failure, sizeof w->out.failure, format, values);
	va_end(values);
	_longjmp(current.escape, 1);
}

// Chipmunk calls this just before it aborts. Every assertion that input can decide is
// checked for beforehand, but one in its collision code rests on rounding. Where the
// dynamic linker prefers this definition to the library's, that too is only an error.
// It is weak, since a static link brings the library's along.
__attribute__((weak)) void cpMessage(const char *condition, const char *file, int line, int is_error, int is_hard, const char *message, ...) {
	(void)is_hard;
	char text[120];
	va_list values;
	va_start(values, message);
	vsnprintf(text, sizeof text, message, values);
	va_end(values);
	if (!current.world) {
		fprintf(stderr, "Chipmunk: %s (%s at %s:%d)\n", text, condition, file, line);
	} else if (is_error) {
		tc_fail(current.world, "the engine gave up: %s", text);
	}
}
