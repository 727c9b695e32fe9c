// The process's trace: which reps it follows, and the definitions that its events refer to.
// All of this needs the process lock.
#pragma once
#include <array>
#include <map>
#include <memory>
#include <unordered_map>

#include "opcount/trace_abi.h"
#include "process/process.h"
#include "trace/selection.h"
#include "trace/stream.h"

namespace opcount::trace {

/// A thread's stream, and what only the slow paths need of it.
struct Timeline : Stream {
  using Stream::Stream;

  std::vector<Slot*> by_point;
  /// By position in the wrappers' unit: the slot of an access, or 1 + the definition of an operation.
  std::vector<Slot*> wrapper_slots;
  std::vector<unsigned> wrapper_operations;
  std::vector<std::size_t> open_frames;  ///< The depths, among the thread's frames, of those recorded.
  unsigned pauses = 0;
  bool abandoned = false;  ///< The trace was saved while its thread was running.
  /// The latest that were written, since each is written as a change.
  std::uint64_t time = 0, rep = 0, launch = 0, gpu_block = 0, gpu_thread = 0;
  std::array<Region, 16> recent_regions;
  unsigned regions_found = 0;
};

class Recording {
 public:
  explicit Recording(bool forked);

  Timeline& timeline_of(const runtime::ScopeTree& thread);
  void enter(const runtime::ScopeTree& thread, std::size_t depth);
  void leave(const runtime::ScopeTree& thread);
  void became_steps(const runtime::Launch& launch);
  void pause(const runtime::ScopeTree& thread, int change);
  void forget(const runtime::ScopeTree& thread);
  void save(bool complete);

  unsigned define_point(const __opcount_traced& traced, unsigned point);
  unsigned define_wrapper_site(unsigned position);
  unsigned define_operation(unsigned position, Quantity quantity);
  unsigned define_memory(Space space, const runtime::Owner& owner);

 private:
  /// A rep or a launch that some thread has entered. A rep that is not selected has the number 0.
  struct Known {
    std::weak_ptr<void> frame;
    unsigned definition = 0;
    std::uint64_t number = 0;
  };
  struct KnownKernel {
    unsigned definition = none;  ///< None if it is not selected.
    std::uint64_t reps = 0;
  };

  Known meet(const runtime::Frame& frame);
  unsigned define_site(runtime::Unit& unit, unsigned site, const char* label);
  unsigned define_loop(runtime::Unit& unit, unsigned loop);
  void end_frame(Timeline& timeline);
  std::uint64_t time_passed(Timeline& timeline) const;
  void publish(Timeline& timeline) const;
  void note(const std::string& text);

  const Selection selection_;
  File file_;
  const std::uint64_t start_ = runtime::nanoseconds_now();
  std::map<const runtime::ScopeTree*, Timeline> timelines_;
  std::unordered_map<const void*, Known> frames_;
  std::size_t frames_before_sweep_ = 0;
  std::uint64_t launches_ = 0;
  bool has_reps_ = false;
  std::map<const runtime::Kernel*, KnownKernel> kernels_;
  std::map<std::pair<const runtime::Unit*, unsigned>, unsigned> sites_, loops_;
  std::map<unsigned, unsigned> operations_;
  std::map<std::pair<Space, runtime::Owner>, unsigned> memories_;
};

/// Made on first use, and never destroyed.
Recording& recording();

/// Without the lock: what a wrapper type did, by its position in the wrappers' unit.
void wrapper_access(unsigned position, std::uint64_t at, std::uint64_t size);
void wrapper_operation(unsigned position, Quantity quantity, unsigned kinds, const __opcount_u64* operands);

/// The calling thread's, once a probe has asked for it.
extern constinit thread_local Timeline* own_timeline __attribute__((tls_model("initial-exec")));

}  // namespace opcount::trace
