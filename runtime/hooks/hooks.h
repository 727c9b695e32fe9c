/* What the hooks, which are linked into the user's program, call in the runtime library. */
#pragma once
#include <pthread.h>
#include <signal.h>
#include <stddef.h>

#include "opcount/abi.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef int (*opcount_thread_creator)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);

int __opcount_create_thread(opcount_thread_creator create, pthread_t* handle,
                            const pthread_attr_t* attributes, void* (*routine)(void*), void* argument);

/* A request may be served by another that is hooked too. Only the outermost counts. */
void __opcount_begin_request(void);
void* __opcount_end_request(void* block, size_t size);
void __opcount_release(void* block);

/* For the ways to end a process that run no destructors. */
void __opcount_save(void);

/* Keeps the runtime's handlers in place, and out of the program's sight. */
int __opcount_sigaction(int number, const struct sigaction* action, struct sigaction* previous);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* The linker's --wrap sends the program's calls here. Weak, so that a program's own wrapper wins. */
#define OPCOUNT_HOOK __attribute__((weak, visibility("hidden")))
