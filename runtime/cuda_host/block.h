// Runs the threads of one block as fibers. Threads start in order, and each runs until it must wait.
// A thread that ends without waiting hands its fiber to the next, so most kernels need only one.
#pragma once
#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "base/address.h"
#include "cuda_host/fiber.h"
#include "opcount/cuda/abi.h"

namespace opcount::runtime {

using Place = __opcount_cuda_place;

struct Index3 {
  unsigned x, y, z;
};

/// Prints the reason, saves the counts as incomplete, and ends the program.
[[noreturn]] void fail_at(Place place, const std::string& reason);

class ThreadBlock {
 public:
  using Body = void (*)(const void*);

  /// Stacks are kept from one launch to the next. False if there is no memory for them.
  bool prepare(Index3 size, Body body, const void* closure, const char* kernel);
  /// For the launch that `other` is prepared for. Blocks that share their stacks must run one at a time.
  bool prepare(const ThreadBlock& other, bool borrows_stacks);
  Range stacks() const { return stacks_; }
  bool owns_stacks() const { return owns_stacks_; }

  /// True when all of its threads have ended, or false when they wait for the grid. `number` is its linear
  /// index in the grid.
  bool run(std::uint64_t number);
  /// While it waits for the grid, lets another block use the stacks.
  void put_stacks_aside();
  /// As `run`, after that.
  bool resume();

  // For the running thread; see cuda/abi.h. It first says where it is about to wait.
  ThreadBlock& at(Place place) { return threads_[running_].place = place, *this; }
  std::uint64_t barrier(bool predicate);
  std::uint64_t collective(__opcount_cuda_collective kind, unsigned mask, std::uint64_t value,
                           unsigned source);
  void grid_barrier();
  void as_warp(void (*work)(void* const*), void* own);
  void yield(bool has_written);
  /// The block is in no deadlock.
  void note_progress() { idle_polls_ = 0; }
  unsigned running() const { return running_; }
  /// Where the running thread last waited.
  Place place() const { return threads_[running_].place; }

 private:
  using Context = FiberContext;
  static constexpr unsigned lanes = __opcount_cuda_warp_size, most_threads = __opcount_cuda_block_limit;

  struct Member {
    Context context = nullptr;
    Index3 index{};
    unsigned mask = 0, source = 0;
    __opcount_cuda_collective kind{};
    std::uint64_t value = 0, result = 0;
    Place place{};  ///< Where it last waited.
  };
  struct Warp {
    unsigned live = 0;     ///< Lanes that have not ended.
    unsigned waiting = 0;  ///< For the lanes of their mask.
    unsigned asking = 0;   ///< In `__activemask`.
    void (*work)(void* const*) = nullptr;
  };

  [[noreturn]] static void fiber_main();
  [[noreturn]] void serve_threads();
  void end_thread();
  void become(unsigned thread, bool resumes);
  /// Saves the running context in `own` and runs something else, until that context is picked again. A thread
  /// then gets its `result`. As a tail call it goes straight back to the kernel, with no mispredicted return.
  std::uint64_t switch_away(Context& own);
  bool reserve_stacks();
  Address top_of_stack(unsigned fiber) const;
  template <class Visit>
  void for_each_waiting_stack(Visit visit) const;
  Context idle_fiber();
  std::uint64_t wait();
  void make_ready(unsigned thread) { ready_[ready_end_++ % most_threads] = thread; }
  void open_barrier();
  void check_patience();
  void complete(unsigned warp, unsigned lane);
  void answer_active_masks();
  [[noreturn]] void report_deadlock(const char* cause) const;

  Body body_ = nullptr;
  const void* closure_ = nullptr;
  const char* kernel_ = "";
  std::uint64_t number_ = 0;

  Range stacks_;
  bool owns_stacks_ = true, waits_for_grid_ = false, is_traced_ = false;
  unsigned fibers_ = 0, writable_stacks_ = 0;
  std::vector<char> stacks_aside_;
  std::vector<Context> idle_;
  Context launcher_ = nullptr;

  std::vector<Member> threads_;
  std::array<Warp, most_threads / lanes> warps_;
  unsigned running_ = 0, started_ = 0, live_ = 0, asking_ = 0;
  std::array<std::uint16_t, most_threads> ready_{}, at_barrier_{};
  unsigned ready_begin_ = 0, ready_end_ = 0, arrived_ = 0, votes_ = 0;

  std::uint64_t idle_polls_ = 0;  ///< Since a thread last started, ended or wrote to volatile memory.
  std::chrono::nanoseconds idle_since_{};
};

}  // namespace opcount::runtime
