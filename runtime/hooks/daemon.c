/* As signal.c, for `daemon`, whose parent process ends without its destructors. */
#define _GNU_SOURCE
#include <dlfcn.h>

#include "hooks/hooks.h"

OPCOUNT_HOOK int __wrap_daemon(int keep_folder, int keep_files) {
  __opcount_save();
  return ((int (*)(int, int))dlsym(RTLD_NEXT, "daemon"))(keep_folder, keep_files);
}

OPCOUNT_HOOK int opcount_daemon(int keep_folder, int keep_files) __asm__("daemon")
    __attribute__((alias("__wrap_daemon")));
