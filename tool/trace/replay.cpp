#include "trace/replay.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "trace/decode.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

/// Decides which events count for one rep, and adds them up in the same pass.
class OpenRep {
 public:
  OpenRep(const Event& beginning, Sums& sums)
      : kernel(beginning.what), is_helping_(beginning.base == 0), sums_(sums) {
    sums.reps += beginning.base;
  }

  void mark(std::span<Event> events, const Archive& archive) {
    // Locals stay in registers.
    std::uint64_t loads = 0, stores = 0, atomics = 0, loaded = 0, stored = 0, iterations = 0;
    for (Event& event : events) {
      if (event.kind == Kind::Load) {
        ++loads, loaded += event.size;
      } else if (event.kind == Kind::Trip) {
        iterations += event.counts = event.what == innermost_loop_;
      } else if (event.kind <= Kind::Update) {
        ++stores, stored += event.size;
        if (event.kind == Kind::Update) ++loads, loaded += event.size;
      } else if (event.kind == Kind::Atomic) {
        ++atomics;
      } else {
        mark_other(event, archive);
      }
    }
    sums_.loads += loads;
    sums_.stores += stores;
    sums_.atomics += atomics;
    sums_.bytes_loaded += loaded;
    sums_.bytes_stored += stored;
    sums_.iterations += iterations;
    sums_.is_threaded |= is_helping_ && loads + stores + atomics != 0;
  }

  const unsigned kernel;

 private:
  static constexpr unsigned no_loop = ~0U;

  [[gnu::noinline]] void mark_other(Event& event, const Archive& archive) {
    if (event.kind == Kind::BeginRep || event.kind == Kind::EndRep) event.counts = event.what == kernel;
    if (event.kind == Kind::BeginLaunch) event.counts = open_launches_++ == 0;
    if (event.kind == Kind::EndLaunch) event.counts = --open_launches_ == 0;
    if (event.kind == Kind::GpuThread) sums_.iterations += event.counts = starts_gpu_thread(event);
    if (event.is_own(Kind::EndLaunch)) innermost_loop_ = no_loop, in_gpu_launch_ = false;
    if (!event.is_own(Kind::BeginLaunch)) return;
    innermost_loop_ = archive.nest_of(event.what).back();
    in_gpu_launch_ = is_gpu_launch(archive.loops[event.what]);
    has_first_thread_ = false;
    sums_.launches += event.base;
  }

  /// A GPU kernel's rep begins inside its first thread, so an outer rep sees that thread start twice.
  bool starts_gpu_thread(const Event& event) {
    if (!in_gpu_launch_ || event.base != 0) return false;
    return event.value != 0 || event.size != 0 || !std::exchange(has_first_thread_, true);
  }

  const bool is_helping_;
  Sums& sums_;
  bool in_gpu_launch_ = false, has_first_thread_ = false;
  unsigned open_launches_ = 0, innermost_loop_ = no_loop;
};

std::vector<bool> selected_kernels(const Archive& archive, const std::vector<std::string>& globs) {
  std::vector<bool> selected(archive.kernels.size(), globs.empty());
  for (const std::string& glob : globs) {
    std::string names;
    bool matched = false;
    for (std::size_t kernel = 0; kernel < selected.size(); ++kernel) {
      const std::string& name = archive.kernels[kernel].name;
      if (matches_kernel(glob, name)) selected[kernel] = matched = true;
      names += (kernel == 0 ? "" : ", ") + name;
    }
    if (!matched)
      throw InputError("--kernel=" + glob + " matches nothing; the trace has " +
                       (names.empty() ? "no kernels" : names));
  }
  return selected;
}

}  // namespace

std::vector<Sums> replay(Archive& archive, const Scope& scope,
                         const std::function<void(const Batch&)>& take) {
  const std::vector<bool> selected = selected_kernels(archive, scope.kernels);
  std::vector<Sums> sums(selected.size());
  for (const auto& [thread, chunks] : archive.threads) {
    std::vector<OpenRep> open;
    decode(archive, thread, scope.alignment, [&](std::span<Event> events) {
      const Event &first = events.front(), &last = events.back();
      if (first.kind == Kind::BeginRep && selected[first.what] && scope.reps.contains(first.value))
        open.emplace_back(first, sums[first.what]);
      for (OpenRep& rep : open) {
        rep.mark(events, archive);
        take({thread, rep.kernel, &rep == &open.back(), events});
      }
      if (last.kind == Kind::EndRep && !open.empty() && open.back().kernel == last.what) open.pop_back();
    });
  }
  return sums;
}

}  // namespace opcount::trace
