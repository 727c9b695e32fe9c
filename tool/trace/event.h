// An event of a trace, decoded, and the analyses that consume them.
//
//   archive -> decode -> replay -> [tiling] -> cache, reuse, warps -> study -> study_text, study_json
//                               -> listing, chrome, pictures
#pragma once
#include <cstdint>
#include <span>
#include <vector>

namespace opcount::trace {

struct Event {
  /// | kind           | what      | value          | size          | base                          |
  /// | an access      | site      | address        | bytes         | where its block begins, or 0  |
  /// | Trip           | loop      | loop variable  |               |                               |
  /// | a rep          | kernel    | number, from 1 | nanoseconds   | 1 on the thread that began it |
  /// | launch, steps  | loop      | number         | nanoseconds   | 1 on the thread that began it |
  /// | GpuThread      |           | block          | thread        | 1 if it has run before        |
  /// | Operation      | operation | first operand  | second        | third; `array` is their kinds |
  enum class Kind : std::uint8_t {
    Load = 1,  // The accesses have AccessMode's values.
    Store,
    Update,
    Atomic,
    Trip,
    BeginLoop,
    EndLoop,
    BeginRep,
    EndRep,
    BeginLaunch,
    EndLaunch,
    BeginSteps,  ///< A loop that began as a launch, and proved a step loop.
    EndSteps,
    GpuThread,
    Operation,
  };

  std::uint64_t value = 0, size = 0, base = 0;
  std::uint32_t what = 0;
  std::uint16_t array = 0;
  Kind kind{};
  /// For the rep that is being replayed: this is its own beginning or end, that of one of its launches, or
  /// the trip or GPU thread that starts one of its iterations.
  bool counts = false;

  bool is_access() const { return kind <= Kind::Atomic; }
  bool reads() const { return kind != Kind::Store; }
  bool writes() const { return kind != Kind::Load; }
  /// An update is a load and a store.
  unsigned times() const { return kind == Kind::Update ? 2 : 1; }
  bool is_own(Kind other) const { return counts && kind == other; }
  bool starts_iteration() const { return is_own(Kind::Trip) || is_own(Kind::GpuThread); }
};

using Events = std::span<const Event>;

/// Few enough to stay in the processor's first cache while each analysis reads them.
inline constexpr std::size_t batch_events = 512;

/// Is given the reps of one kernel, each thread's part of a rep in one piece.
class Analysis {
 public:
  virtual ~Analysis() = default;
  virtual void take(Events events) = 0;
};

struct Fanout : Analysis {
  void take(Events events) override {
    for (Analysis* output : outputs) output->take(events);
  }

  std::vector<Analysis*> outputs;
};

}  // namespace opcount::trace
