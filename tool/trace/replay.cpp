#include "trace/replay.h"

#include <algorithm>

#include "support/error.h"
#include "trace/decode.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

/// Decides which events count for one rep.
class OpenRep {
 public:
  explicit OpenRep(unsigned kernel) : kernel(kernel) {}

  void mark(std::span<Event> events, const Archive& archive) {
    for (Event& event : events) {
      if (event.is_access()) continue;
      if (event.kind == Kind::Trip) {
        event.counts = event.what == innermost_loop_;
        continue;
      }
      switch (event.kind) {
        case Kind::BeginRep:
        case Kind::EndRep: event.counts = event.what == kernel; break;
        case Kind::BeginLaunch:
          event.counts = open_launches_++ == 0;
          if (event.counts) innermost_loop_ = archive.nest_of(event.what).back();
          break;
        case Kind::EndLaunch:
          event.counts = --open_launches_ == 0;
          if (event.counts) innermost_loop_ = no_loop;
          break;
        case Kind::GpuThread: event.counts = open_launches_ == 1 && event.base == 0; break;
        default: break;
      }
    }
  }

  unsigned kernel;

 private:
  static constexpr unsigned no_loop = ~0U;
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

void replay(Archive& archive, const Scope& scope, const std::function<void(const Batch&)>& take) {
  const std::vector<bool> selected = selected_kernels(archive, scope.kernels);
  for (const auto& [thread, chunks] : archive.threads) {
    std::vector<OpenRep> open;
    decode(archive, thread, scope.alignment, [&](std::span<Event> events) {
      const Event &first = events.front(), &last = events.back();
      if (first.kind == Kind::BeginRep && selected[first.what] && scope.reps.contains(first.value))
        open.emplace_back(first.what);
      for (OpenRep& rep : open) {
        rep.mark(events, archive);
        take({thread, rep.kernel, &rep == &open.back(), events});
      }
      if (last.kind == Kind::EndRep && !open.empty() && open.back().kernel == last.what) open.pop_back();
    });
  }
}

void Sums::take(Events events) {
  // Sums in locals stay in registers.
  std::uint64_t new_loads = 0, new_stores = 0, loaded = 0, stored = 0;
  for (const Event& event : events) {
    if (event.kind == Kind::Load || event.kind == Kind::Update) ++new_loads, loaded += event.size;
    if (event.kind == Kind::Store || event.kind == Kind::Update) ++new_stores, stored += event.size;
    if (event.kind < Kind::Atomic) continue;
    if (event.kind == Kind::Atomic) ++atomics;
    if (event.starts_iteration()) ++iterations;
    if (event.is_own(Kind::BeginLaunch)) launches += event.base;
    if (event.is_own(Kind::BeginRep)) reps += event.base, is_helping_ = event.base == 0;
  }
  loads += new_loads;
  stores += new_stores;
  bytes_loaded += loaded;
  bytes_stored += stored;
  is_threaded |= is_helping_ && new_loads + new_stores != 0;
}

}  // namespace opcount::trace
