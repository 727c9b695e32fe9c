/* The ways in which a process ends without its destructors: _exit, exec and signals. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <unistd.h>

#include "hooks/hooks.h"

__attribute__((visibility("hidden"))) const char __opcount_ending_hooks = 0;

#define SAVE_BEFORE(result, name, parameters, arguments) \
  result __real_##name parameters;                       \
  OPCOUNT_HOOK result __wrap_##name parameters {         \
    __opcount_save();                                    \
    return __real_##name arguments;                      \
  }

SAVE_BEFORE(int, _exit, (int status), (status))
SAVE_BEFORE(int, _Exit, (int status), (status))
SAVE_BEFORE(int, execv, (const char* path, char* const* arguments), (path, arguments))
SAVE_BEFORE(int, execvp, (const char* path, char* const* arguments), (path, arguments))
SAVE_BEFORE(int, execve, (const char* path, char* const* arguments, char* const* environment),
            (path, arguments, environment))
SAVE_BEFORE(int, execvpe, (const char* path, char* const* arguments, char* const* environment),
            (path, arguments, environment))
SAVE_BEFORE(int, fexecve, (int file, char* const* arguments, char* const* environment),
            (file, arguments, environment))

/* Declares `arguments`: those from `first` up to the null pointer. `rest` is left after that. */
#define COLLECT_ARGUMENTS(first, rest)          \
  va_list rest;                                 \
  size_t count = 1;                             \
  va_start(rest, first);                        \
  while (first && va_arg(rest, char*)) ++count; \
  va_end(rest);                                 \
  char* arguments[count + 1];                   \
  arguments[0] = first;                         \
  va_start(rest, first);                        \
  for (size_t at = 1; first && at <= count; ++at) arguments[at] = va_arg(rest, char*)

#define EXEC_LIST(name, call)                                          \
  OPCOUNT_HOOK int __wrap_##name(const char* path, char* first, ...) { \
    COLLECT_ARGUMENTS(first, rest);                                    \
    const int failure = call;                                          \
    va_end(rest);                                                      \
    return failure;                                                    \
  }

EXEC_LIST(execl, __wrap_execv(path, arguments))
EXEC_LIST(execlp, __wrap_execvp(path, arguments))
EXEC_LIST(execle, __wrap_execve(path, arguments, va_arg(rest, char* const*)))

OPCOUNT_HOOK int __wrap_sigaction(int number, const struct sigaction* action, struct sigaction* previous) {
  return __opcount_sigaction(number, action, previous);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
  const struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  struct sigaction previous;
  return __opcount_sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

OPCOUNT_HOOK sighandler_t __wrap_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, SA_RESTART);
}

/* What `signal` is under -std=c11. */
OPCOUNT_HOOK sighandler_t __wrap___sysv_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

OPCOUNT_HOOK int __wrap_daemon(int keep_folder, int keep_files) {
  __opcount_save();
  return ((int (*)(int, int))dlsym(RTLD_NEXT, "daemon"))(keep_folder, keep_files);
}

/* A program may use these two names for things of its own, which --wrap would take from it. */
OPCOUNT_HOOK __typeof__(__wrap_signal) opcount_signal __asm__("signal")
    __attribute__((alias("__wrap_signal")));
OPCOUNT_HOOK __typeof__(__wrap_daemon) opcount_daemon __asm__("daemon")
    __attribute__((alias("__wrap_daemon")));
