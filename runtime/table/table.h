// What a unit's counters and probes stand for. The tool writes it into the unit, and the runtime reads it.
// Members named after a list are positions in that list.
#pragma once
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/quantity.h"

namespace opcount {

/// A position that refers to nothing.
inline constexpr unsigned none = ~0U;

enum class AccessMode : unsigned { Read = 1, Write = 2, Update = Read | Write, Atomic = 4 };

constexpr bool has(AccessMode mode, AccessMode part) {
  return (static_cast<unsigned>(mode) & static_cast<unsigned>(part)) != 0;
}

enum class LoopRole : unsigned {
  Steps,      ///< Repeats launches.
  Launch,     ///< Opens a launch, unless one is open already.
  Undecided,  ///< A launch, unless a function that the tool could not see runs a team's loop.
  Repeat,     ///< Its body ignores its variable: a launch, unless a callee runs any loop.
  Team,       ///< An OpenMP loop that one thread starts for a team.
  Shared,     ///< An OpenMP loop that every thread of a team reaches.
};

/// The first character of a notice; its text follows.
enum class Notice : char {
  Symbol = 'S',          ///< An external function that the unit instruments.
  Pattern = 'K',         ///< A `--kernel` pattern that matched nothing in the unit,
  MatchedPattern = 'M',  ///< and one that did.
  Warning = 'W',
  Cuda = 'C',  ///< The unit may launch GPU kernels.
  TimeLevel = 'T',
  OpsLevel = 'N',
  TrafficLevel = 'R',
  BytesLevel = 'B',
  MemoryLevel = 'F',  ///< Or above.
};

/// At `--level=traffic`, a unit's counter n is of the sampled accesses that missed n cache levels.
inline constexpr unsigned most_cache_levels = 4;

struct Table {
  struct File {
    std::string path;      ///< Absolute.
    std::string spelling;  ///< As in `__FILE__`.
    std::string digest = {};
  };
  struct Place {
    unsigned file = 0, line = 0, function = none;
    auto operator<=>(const Place&) const = default;
  };
  struct Named {
    std::string name;
    unsigned place = 0;
  };
  /// Each step of `counter` stands for `amount` of `quantity`.
  struct Row {
    unsigned counter = 0, place = 0;
    Quantity quantity{};
    std::uint64_t amount = 0;
  };
  /// Each step of `from` is also `times` steps of `to`, the entry of a callee that has no probe.
  struct Link {
    unsigned from = 0, to = 0, times = 0;
  };
  /// Work that was not counted. With no counter, it is listed for having been compiled.
  struct Gap {
    unsigned counter = none, place = 0;
    std::string reason;             ///< Empty where there is only a `header` or a `note`.
    std::string unless_symbol;      ///< No gap if some unit instruments this function.
    std::string header;             ///< Holds a loop that `--include` would make visible.
    unsigned if_branch = none;      ///< A gap only if the user's compiler took this `#if` branch,
    unsigned unless_branch = none;  ///< or only if it did not take this one.
    std::string note;               ///< For the kernels that reach it.
  };
  struct Loop {
    unsigned place = 0;
    LoopRole role{};
    std::vector<unsigned> entries;  ///< Counters whose sum is the number of executions.
    unsigned trips = none;          ///< Counter of the body.
    unsigned iterations = none;     ///< Counter of the innermost body of the perfect nest.
    unsigned team_runs = 0;         ///< How many of the unit's runs each thread of its team notes.
    bool resweeps = false;          ///< Its trips seem to sweep the same data, as those of a time loop do.
  };
  struct Kernel {
    std::string name;
    unsigned place = 0;
    bool shared = false;  ///< Every thread of a team enters it, for one rep.
    /// These counters and loops tell all about the reps of a closed kernel that went unannounced. The first
    /// counter is of those reps, and the next hold its share of each of `callee_counters`.
    unsigned first_counter = 0, end_counter = 0;
    std::vector<unsigned> launches = {}, callee_counters = {};
  };
  /// A function or a loop that has a probe for the tree.
  struct TreeNode {
    unsigned place = 0;
    bool is_loop = false, is_leaf = false;
  };
  struct Site {
    unsigned place = 0;  ///< None where no footprint by line is wanted.
    AccessMode mode{};
  };

  /// A call whose work a row of runtime/models gives.
  struct Model {
    std::string name;
    unsigned place = 0;
    bool returns_void = false;
    /// For each parameter, 0 if it is passed by value. Otherwise the bytes of the integer that it points to,
    /// or 1.
    std::vector<unsigned> widths;
    unsigned first_counter = 0, end_counter = 0, loop = 0;
    std::vector<unsigned> sites = {};  ///< For reading, writing and updating. None without footprints.
  };

  /// A line of a macro's expansion. Its rows repeat a part of the table's own.
  struct Statement {
    std::string text;
    unsigned depth = 0;
    std::vector<unsigned> entries;
    std::vector<Row> rows;
  };
  struct Expansion {
    unsigned file = 0, line = 0;
    std::vector<Statement> statements;
  };
  /// Work that is done as often as `counters` say, and is needed only as often as `needed` do.
  struct Advice {
    unsigned file = 0, line = 0;
    std::string kind, text;
    std::vector<unsigned> counters, needed;
    std::uint64_t operations = 0, bytes = 0;
  };
  /// An access that may move by a cache line or more from one trip of its innermost loop to the next.
  struct Stride {
    unsigned file = 0, line = 0;
    std::string access, variable;
    std::string remedy;  ///< Empty if none is known.
    std::vector<unsigned> counters, loop_entries;
    unsigned times = 1;       ///< 2 for a load and a store.
    std::uint64_t waste = 0;  ///< The bytes that the remedy saves on each trip.
    std::uint64_t bytes = 0;  ///< 0 unless the stride is a constant.
    /// If a probe measures it: the counter of the loop's entries at which it was long. The next sums those
    /// strides.
    unsigned measured = none;
  };
  struct AccessorCall {
    unsigned file = 0, line = 0;
    std::vector<unsigned> counters;
    std::uint64_t bytes = 0;  ///< That the accessor loads and stores each time.
  };

  std::vector<File> files;
  std::vector<Place> places;
  std::vector<Named> functions, arrays;
  std::vector<Row> rows;
  std::vector<Link> links;  ///< Those to a counter come before those from it.
  std::vector<Gap> gaps;
  std::vector<Loop> loops;
  std::vector<Kernel> kernels;
  std::vector<Site> sites;
  std::vector<Model> models;
  std::vector<Expansion> expansions;
  std::vector<Advice> advice;
  std::vector<TreeNode> tree_nodes;
  std::vector<Stride> strides;
  std::vector<AccessorCall> accessor_calls;
  std::vector<std::string> block_names;  ///< See runtime/shadow/block_names.h.
};

std::string to_text(const Table& table);
Table table_from_text(std::string_view text);

}  // namespace opcount
