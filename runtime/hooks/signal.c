/* A program may have a `signal` of its own, which --wrap would take from it. The linker takes this file only
   for a program that has none. */
#define _GNU_SOURCE
#include "hooks/hooks.h"

OPCOUNT_HOOK sighandler_t __wrap_signal(int number, sighandler_t handler) {
  return opcount_set_handler(number, handler, SA_RESTART);
}

OPCOUNT_HOOK sighandler_t opcount_signal(int number, sighandler_t handler) __asm__("signal")
    __attribute__((alias("__wrap_signal")));
