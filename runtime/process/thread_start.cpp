// Meets each new thread before it counts, and gives it the frames of the thread that started it.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "hooks/hooks.h"
#include "process/process.h"

using namespace opcount::runtime;

namespace {

struct Start {
  Thread* thread;
  void* (*routine)(void*);
  void* argument;
  Address stack_begin = 0;
  std::mutex held_by_parent{};
};

enum class PoolKind { None, Gnu, Other };

PoolKind openmp_pool_of(void* (*routine)(void*)) {
  Dl_info library;
  if (!dladdr(reinterpret_cast<void*>(routine), &library) || !library.dli_fname) return PoolKind::None;
  const std::string name = std::filesystem::path(library.dli_fname).filename();
  const auto is_named = [&](const char* prefix) { return name.starts_with(prefix); };
  if (std::ranges::any_of(std::array{"libomp.", "libomp-", "libiomp", "libnvomp"}, is_named))
    return PoolKind::Other;
  // A static libgomp has no name, but it starts its workers from inside their region.
  Dl_info openmp;
  const bool is_static = Process::team_level() != 0 &&
                         dladdr(reinterpret_cast<void*>(Process::omp_level.load()), &openmp) &&
                         openmp.dli_fbase == library.dli_fbase;
  // LLVM's library may be installed under GCC's name.
  return !is_static && !is_named("libgomp") ? PoolKind::None
         : Process::is_openmp_tool          ? PoolKind::Other
                                            : PoolKind::Gnu;
}

void add_to_pool(Thread& worker, Thread& parent, PoolKind pool) {
  worker.is_worker = true;
  worker.master = parent.is_worker ? parent.master.load() : &parent;
  parent.has_workers = true;
  if (pool == PoolKind::Other && !Process::is_openmp_tool) Process::knows_leaders = false;
  // libgomp starts the workers of a nested team from inside it, and for it alone.
  if (pool == PoolKind::Gnu && Process::team_level() > 1)
    worker.nested_team = {parent.number, Process::team_level()};
}

void* run_thread(void* pointer) {
  // A signal waits until the thread is known.
  ++runtime_depth;
  auto* const start = static_cast<Start*>(pointer);
  const auto routine = start->routine;
  void* const argument = start->argument;
  start->held_by_parent.lock();
  start->held_by_parent.unlock();
  {
    const Entry entry;
    --runtime_depth;
    // Above this frame lie the thread's own static variables, which do have a footprint.
    start->thread->stack->range = {start->stack_begin, reinterpret_cast<Address>(__builtin_frame_address(0))};
    adopt(*start->thread);
    delete start;
  }
  return routine(argument);
}

}  // namespace

int __opcount_create_thread(opcount_thread_creator create, pthread_t* handle,
                            const pthread_attr_t* attributes, void* (*routine)(void*), void* argument) {
  // Each instrumented library has the hook, and one may call the next.
  static constinit thread_local bool inside = false;
  if (inside) return create(handle, attributes, routine, argument);

  const PoolKind pool = openmp_pool_of(routine);
  auto* const start = new Start{nullptr, routine, argument};
  {
    Entry entry;
    Thread& parent = entry.thread();
    start->thread = &process().add_thread();
    if (pool != PoolKind::None) add_to_pool(*start->thread, parent, pool);
    start->thread->follow(parent.frames());
    start->thread->work_for(parent.calls.node());
  }
  start->held_by_parent.lock();
  inside = true;
  const int failure = create(handle, attributes, run_thread, start);
  inside = false;
  // The query calls malloc, for which the new thread would reserve an arena that it may never need.
  const Range stack = failure == 0 ? stack_of(*handle) : Range{};
  start->stack_begin = stack.begin;
  start->held_by_parent.unlock();
  Entry entry;
  if (failure == 0) {
    entry.thread().move_bytes_from(stack);
  } else {
    process().remove_thread(*start->thread);
    delete start;
  }
  return failure;
}

extern "C" [[gnu::weak, gnu::visibility("default")]] decltype(pthread_create) __interceptor_pthread_create;

/// For a program whose linker has hidden the hook's. A sanitizer starts its own threads through it.
[[gnu::visibility("default"), gnu::no_sanitize_thread]] int pthread_create(pthread_t* handle,
                                                                           const pthread_attr_t* attributes,
                                                                           void* (*routine)(void*),
                                                                           void* argument) noexcept {
  const auto next = reinterpret_cast<opcount_thread_creator>(dlsym(RTLD_NEXT, "pthread_create"));
  return __interceptor_pthread_create ? next(handle, attributes, routine, argument)
                                      : __opcount_create_thread(next, handle, attributes, routine, argument);
}

__opcount_u64 __opcount_greet() {
  if (runtime_depth == 0) met_thread();
  return 1;
}
