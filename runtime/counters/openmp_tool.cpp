// LLVM's OpenMP lends a worker of its one pool to any team, so only its tool interface (OMPT) tells whom
// a worker works for. GCC's keeps a pool for each thread, and starts new threads for a nested team.
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "counters/process.h"

namespace opcount::runtime {
namespace {

/// What a region's 64 bits of tool data hold.
struct Region {
  std::uint32_t leader;
  std::uint16_t level;
  std::uint16_t frames;  ///< How many the leader had when the region began.

  Team team() const { return {leader, level}; }
};
static_assert(sizeof(Region) == sizeof(std::uint64_t));

// From the OpenMP standard, whose header only some compilers have.
enum Event { ParallelBegin = 3, ParallelEnd = 4, ImplicitTask = 7 };
constexpr int scope_begins = 1, initial_task = 1;
using Callback = void (*)();
using Lookup = Callback (*)(const char*);
struct Tool {
  int (*initialize)(Lookup, int, std::uint64_t*);
  void (*finalize)(std::uint64_t*);
  std::uint64_t data;
};

std::atomic<unsigned> nested_workers = 0;

void on_parallel_begin(void*, const void*, Region* region, unsigned, int, const void*) {
  if (!this_thread) Entry().thread();
  const int outer_level = process().omp_level ? process().omp_level() : 0;
  *region = {this_thread->number, static_cast<std::uint16_t>(outer_level + 1),
             static_cast<std::uint16_t>(this_thread->frames().size())};
}

void on_implicit_task(int endpoint, const Region* region, void*, unsigned, unsigned index, int flags) {
  if (endpoint != scope_begins || index == 0 || (flags & initial_task) != 0) return;
  // A master keeps the workers of its outermost team at its own frames.
  static constinit thread_local Team latest;
  if (std::exchange(latest, region->team()) == region->team() && region->level == 1) return;

  Entry entry;
  Thread& worker = entry.thread();
  const auto leader = std::ranges::find(process().threads, region->leader, &Thread::number);
  if (leader == process().threads.end()) return;
  worker.is_worker = true;
  worker.master = leader->is_worker ? leader->master : &*leader;
  nested_workers -= worker.nested_team.level != 0;
  worker.nested_team = region->level > 1 ? region->team() : Team{};
  nested_workers += worker.nested_team.level != 0;
  const std::vector<Frame>& frames = leader->frames();
  worker.follow({frames.begin(), frames.begin() + std::min<std::size_t>(region->frames, frames.size())});
}

/// A worker hears that its task has ended only when it is given the next, so its leader lets it go.
void on_parallel_end(const Region* region, void*, int, const void*) {
  if (region->level < 2 || nested_workers == 0) return;
  const Entry entry;
  for (Thread& worker : process().threads) {
    if (worker.nested_team != region->team()) continue;
    worker.nested_team = {};
    --nested_workers;
    worker.follow({});
  }
}

int initialize(Lookup lookup, int, std::uint64_t*) {
  const auto set_callback = reinterpret_cast<int (*)(Event, Callback)>(lookup("ompt_set_callback"));
  if (!set_callback) return 0;
  set_callback(ParallelBegin, reinterpret_cast<Callback>(&on_parallel_begin));
  set_callback(ImplicitTask, reinterpret_cast<Callback>(&on_implicit_task));
  set_callback(ParallelEnd, reinterpret_cast<Callback>(&on_parallel_end));
  Process::is_openmp_tool = true;
  return 1;
}

}  // namespace
}  // namespace opcount::runtime

/// A process can have one tool, so this gives way to any other. ThreadSanitizer needs its own.
extern "C" [[gnu::visibility("default")]] void* ompt_start_tool(unsigned version, const char* runtime) {
  using namespace opcount::runtime;
  const auto next = reinterpret_cast<decltype(&ompt_start_tool)>(dlsym(RTLD_NEXT, "ompt_start_tool"));
  if (void* other = next ? next(version, runtime) : nullptr) return other;
  if (std::getenv("OMP_TOOL_LIBRARIES") || dlsym(RTLD_DEFAULT, "__tsan_init")) return nullptr;
  static Tool tool = {initialize, [](std::uint64_t*) {}, 0};
  return &tool;
}
