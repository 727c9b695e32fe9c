#include "cuda_host/crew.h"

#include <link.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <semaphore>
#include <thread>

#include "gpu/launch.h"
#include "opcount/trace_abi.h"
#include "process/process.h"
#include "trace/hooks.h"

extern "C" {
#pragma GCC visibility push(default)
[[gnu::tls_model("initial-exec")]] __thread opcount::runtime::Index3 __opcount_cuda_block_index,
    __opcount_cuda_block_size, __opcount_cuda_grid_size;
#pragma GCC visibility pop
}

namespace opcount::runtime {
namespace {

using Clock = std::chrono::steady_clock;

// Helpers pay for their start only if this much work is left.
constexpr std::chrono::milliseconds shortest_sample(1), shortest_shared_work(8);

/// What a thread needs to run blocks. It is kept from one launch to the next.
struct Multiprocessor {
  static constexpr Address alignment = 1024;

  Address dynamic_shared() const {
    return (reinterpret_cast<Address>(room.get()) + alignment - 1) & -alignment;
  }

  ThreadBlock block;
  std::unique_ptr<char[]> room =
      std::make_unique_for_overwrite<char[]>(__opcount_cuda_shared_limit + alignment);
};

/// The first is for whichever thread launches.
Multiprocessor& multiprocessor(std::size_t index) {
  static auto& all = *new std::deque<Multiprocessor>(1);
  while (all.size() <= index) all.emplace_back();
  return all[index];
}

/// `__shared__` variables are thread-local here.
std::vector<Range> shared_memory(const Multiprocessor& own) {
  std::vector<Range> ranges = {{own.dynamic_shared(), own.dynamic_shared() + __opcount_cuda_shared_limit}};
  const auto add_locals = [](dl_phdr_info* library, std::size_t, void* list) {
    const auto begin = reinterpret_cast<Address>(library->dlpi_tls_data);
    for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum))
      if (segment.p_type == PT_TLS && begin != 0)
        static_cast<std::vector<Range>*>(list)->push_back({begin, begin + segment.p_memsz});
    return 0;
  };
  dl_iterate_phdr(add_locals, &ranges);
  return ranges;
}

bool contains(Range range, const void* pointer) {
  return reinterpret_cast<Address>(pointer) - range.begin < range.end - range.begin;
}

class Crew;
class Worker;
[[gnu::tls_model("initial-exec")]] constinit thread_local Worker* this_worker = nullptr;

/// While it lives, the calling thread runs blocks, and their local and shared memory is in no footprint.
class Worker {
 public:
  Worker(Crew& crew, const Grid& grid, Multiprocessor& own) : crew(crew), grid(grid), own(own) {
    trace_as(__opcount_shared_memory);
    const auto& [blocks, threads, shared_bytes] = grid.shape;
    __opcount_cuda_block_size = {threads[0], threads[1], threads[2]};
    __opcount_cuda_grid_size = {blocks[0], blocks[1], blocks[2]};
    this_worker = this;
    Entry entry;
    if (own.block.owns_stacks()) hidden_.push_back(std::make_shared<Stack>(own.block.stacks()));
    for (const Range range : shared)
      if (!contains(entry.thread().stack->range, reinterpret_cast<void*>(range.begin)))
        hidden_.push_back(std::make_shared<Stack>(range));
    for (const auto& each : hidden_) stacks().add(each);
  }
  ~Worker() {
    this_worker = nullptr;
    trace_as(__opcount_global_memory);
    const Lock lock;
    for (const auto& each : hidden_) stacks().remove(*each);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// False if the block waits for the grid.
  bool run(std::uint64_t block) {
    const auto [x, y, z] = grid.shape.grid;
    __opcount_cuda_block_index = {static_cast<unsigned>(block % x), static_cast<unsigned>(block / x % y),
                                  static_cast<unsigned>(block / x / y)};
    number = block;
    has_turn = false;
    return own.block.run(block);
  }

  Crew& crew;
  const Grid& grid;
  Multiprocessor& own;
  const std::vector<Range> shared = (met_thread(), shared_memory(own));
  std::uint64_t number = 0;
  bool has_turn = false;

 private:
  void trace_as(unsigned kind) const {
    for (const Range range : shared) __opcount_trace_gpu_memory(kind, range.begin, range.end - range.begin);
  }

  Stacks::List hidden_;
};

class Crew {
 public:
  explicit Crew(const Grid& grid)
      : grid_(grid), blocks_(std::uint64_t{grid.shape.grid[0]} * grid.shape.grid[1] * grid.shape.grid[2]) {}

  void run(Worker& launcher) {
    const Clock::time_point start = Clock::now();
    bool is_independent = !grid_.is_cooperative && !trace::is_on();
    while (next_ < blocks_) {
      if (!launcher.run(next_++)) return run_in_turns(launcher);
      is_independent &= !launcher.has_turn;
      if (!is_independent || !std::has_single_bit(next_.load()) || next_ + 1 >= blocks_) continue;
      if (const std::size_t threads = threads_after(Clock::now() - start); threads > 1)
        return run_at_once(launcher, threads);
    }
  }

  void wait_for_blocks_before(std::uint64_t number) const {
    for (const std::atomic<std::uint64_t>& running : running_)
      while (running < number) std::this_thread::yield();
  }

 private:
  std::size_t threads_after(std::chrono::duration<double> elapsed) const {
    static const char* const given = std::getenv("OPCOUNT_CUDA_THREADS");
    const std::uint64_t left = blocks_ - next_;
    if (given) return std::min<std::uint64_t>(std::strtoul(given, nullptr, 10), left);
    cpu_set_t cores;
    if (elapsed < shortest_sample || elapsed * left / next_.load() < shortest_shared_work ||
        sched_getaffinity(0, sizeof cores, &cores) != 0)
      return 1;
    return std::min<std::uint64_t>(CPU_COUNT(&cores), left);
  }

  /// False if there is no thread to be had. The helper counts as the launching thread.
  template <class Job>
  bool add_helper(Multiprocessor& own, Job task) try {
    const unsigned launcher = met_thread().number;
    helpers_.emplace_back([this, &own, task, launcher, frames = Entry().thread().frames()] {
      Worker worker(*this, grid_, own);
      Entry().thread().number = launcher;
      Entry().thread().follow(frames);
      __opcount_cuda_in_kernel = __opcount_cuda_named;
      task(worker);
      __opcount_cuda_in_kernel = 0;
      Entry().thread().follow({});
    });
    return true;
  } catch (const std::system_error&) {
    return false;
  }

  void run_at_once(Worker& launcher, std::size_t threads) {
    running_ = std::vector<std::atomic<std::uint64_t>>(threads);
    // Neighbouring blocks touch the same pages.
    const std::uint64_t batch = std::clamp<std::uint64_t>((blocks_ - next_) / threads / 16, 1, 256);
    const auto serve = [this, batch](Worker& worker, std::size_t index) {
      for (std::uint64_t first = 0; (first = next_.fetch_add(batch)) < blocks_;)
        for (std::uint64_t block = first; block < std::min(first + batch, blocks_); ++block)
          worker.run(running_[index] = block);
      running_[index] = blocks_;
    };
    for (std::size_t index = 1; index < threads; ++index) {
      Multiprocessor& own = multiprocessor(index);
      if (!own.block.prepare(launcher.own.block, /*borrows_stacks=*/false) ||
          !add_helper(own, [=](Worker& helper) { serve(helper, index); }))
        running_[index] = blocks_;
    }
    serve(launcher, 0);
    helpers_.clear();
  }

  /// When a block's turn comes again, all others have reached the barrier or ended.
  void run_in_turns(Worker& launcher) {
    struct Seat {
      std::binary_semaphore turn{0};
      bool has_ended = false;
    };
    std::vector<Seat> seats(1 + blocks_ - next_);
    const auto serve = [&seats](ThreadBlock& block, std::size_t index, bool has_ended) {
      for (;; has_ended = block.resume()) {
        seats[index].has_ended = has_ended;
        if (!has_ended) block.put_stacks_aside();
        std::size_t next = (index + 1) % seats.size();
        while (next != index && seats[next].has_ended) next = (next + 1) % seats.size();
        seats[next].turn.release();
        if (has_ended) return;
        seats[index].turn.acquire();
      }
    };
    std::vector<Multiprocessor> others(seats.size() - 1);
    for (std::size_t index = 1; index < seats.size(); ++index) {
      const auto task = [&, index, block = next_++](Worker& helper) {
        seats[index].turn.acquire();
        serve(helper.own.block, index, helper.run(block));
      };
      others[index - 1].block.prepare(launcher.own.block, /*borrows_stacks=*/true);
      if (!add_helper(others[index - 1], task))
        fail_at(launcher.own.block.place(),
                "there are too few threads to be had for this cooperative launch");
    }
    serve(launcher.own.block, 0, false);
    helpers_.clear();
  }

  const Grid& grid_;
  const std::uint64_t blocks_;
  std::atomic<std::uint64_t> next_ = 0;
  std::vector<std::atomic<std::uint64_t>> running_;  ///< By thread: it has ended all its blocks before this.
  std::vector<std::jthread> helpers_;
};

std::mutex device;
GpuLaunch* open_launch = nullptr;

/// The variables of a thread lie close together, so they have short addresses relative to one of them.
constexpr Address middle_of_static_shared = 1 << 30;
Address static_shared_base() { return reinterpret_cast<Address>(&this_worker) - middle_of_static_shared; }

}  // namespace

bool run_grid(const Grid& grid) {
  const std::scoped_lock only(device);
  Multiprocessor& own = multiprocessor(0);
  const auto [x, y, z] = grid.shape.block;
  if (!own.block.prepare({x, y, z}, grid.body, grid.closure, grid.kernel)) return false;
  Crew crew(grid);
  Worker launcher(crew, grid, own);
  ScopeTree::has_passing_stacks = true;
  {
    GpuLaunch launch;
    open_launch = &launch;
    __opcount_cuda_in_kernel = __opcount_cuda_unnamed;
    crew.run(launcher);
    __opcount_cuda_in_kernel = 0;
    open_launch = nullptr;
    launch.add_threads(grid.shape.threads());
  }
  ScopeTree::has_passing_stacks = false;
  return true;
}

ThreadBlock& running_block(Place place) {
  if (!this_worker) [[unlikely]]
    fail_at(place, "host code calls a function that only a kernel may call");
  return this_worker->own.block;
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

void __opcount_cuda_name(__opcount_unit* code, unsigned kernel) {
  open_launch->name(code, kernel, this_worker->grid.shape);
  __opcount_cuda_in_kernel = __opcount_cuda_named;
  __opcount_trace_gpu_thread(0, this_worker->own.block.running(), /*resumes=*/0);
}

void __opcount_cuda_take_turn() {
  if (this_worker && !std::exchange(this_worker->has_turn, true))
    this_worker->crew.wait_for_blocks_before(this_worker->number);
}

void __opcount_cuda_yield(int has_written, Place place) {
  if (!this_worker) return;
  __opcount_cuda_take_turn();
  this_worker->own.block.at(place).yield(has_written != 0);
}

__opcount_u64 __opcount_cuda_barrier(int predicate, Place place) {
  return running_block(place).at(place).barrier(predicate != 0);
}

int __opcount_cuda_is_cooperative() { return this_worker && this_worker->grid.is_cooperative; }

void __opcount_cuda_grid_barrier(Place place) {
  if (!__opcount_cuda_is_cooperative()) fail_at(place, "only a cooperative launch can synchronise its grid");
  running_block(place).at(place).grid_barrier();
}

__opcount_u64 __opcount_cuda_warp(__opcount_cuda_collective kind, unsigned mask, __opcount_u64 value,
                                  unsigned source, Place place) {
  return running_block(place).at(place).collective(kind, mask, value, source);
}

void __opcount_cuda_as_warp(void (*work)(void* const*), void* own, Place place) {
  running_block(place).at(place).as_warp(work, own);
}

void* __opcount_cuda_shared_start() {
  return reinterpret_cast<void*>((this_worker ? this_worker->own : multiprocessor(0)).dynamic_shared());
}

int __opcount_cuda_is_shared(const void* pointer) {
  return this_worker &&
         std::ranges::any_of(this_worker->shared, [&](Range range) { return contains(range, pointer); });
}

int __opcount_cuda_is_local(const void* pointer) {
  return this_worker && contains(this_worker->own.block.stacks(), pointer);
}

unsigned __opcount_cuda_to_shared(const void* pointer) {
  const auto address = reinterpret_cast<Address>(pointer);
  const Address offset = address - reinterpret_cast<Address>(__opcount_cuda_shared_start());
  if (offset <= __opcount_cuda_shared_limit) return offset;
  if (address - static_shared_base() >= 2 * middle_of_static_shared && __opcount_cuda_is_shared(pointer))
    fail_at(this_worker->own.block.place(),
            "--cuda=host has no 32-bit address for a __shared__ variable of a library that dlopen loaded");
  return address - static_shared_base();
}

void* __opcount_cuda_from_shared(unsigned offset) {
  if (offset <= __opcount_cuda_shared_limit)
    return static_cast<char*>(__opcount_cuda_shared_start()) + offset;
  return reinterpret_cast<void*>(static_shared_base() + offset);
}
