#include "compare/diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "profile/combine.h"
#include "profile/selection.h"
#include "render/badges.h"
#include "render/numbers.h"
#include "render/short_paths.h"
#include "render/suite_columns.h"
#include "support/error.h"

namespace opcount {
namespace {

using namespace document;

enum Side { Old, New };

struct Quotient {
  WideCount total = 0;
  Count divisor = 1;

  long double value() const { return static_cast<long double>(total) / divisor; }
};

/// The totals, a kernel or a function, in both runs.
class Subject {
 public:
  struct Figure {
    std::string name;
    std::array<Quotient, 2> sides = {};
  };

  void add(Side side, const std::string& name, WideCount total, Count divisor = 1) {
    auto figure = std::ranges::find(figures, name, &Figure::name);
    if (figure == figures.end()) figure = figures.insert(figure, {name});
    figure->sides[side] = {figure->sides[side].total + total, divisor};
    exists[side] = true;
  }

  void add(Side side, const Counts& counts, Count divisor = 1) {
    add(side, "operations", counts.operations(), divisor);
    add(side, "flops", counts.flops, divisor);
    add(side, "bytes loaded", counts.bytes_loaded, divisor);
    add(side, "bytes stored", counts.bytes_stored, divisor);
    add(side, "barriers", counts.barriers, divisor);
    for (const OpCount& entry : counts.ops) {
      Quotient& sum = operations[entry.type + " " + entry.op][side];
      sum = {sum.total + entry.count, divisor};
    }
    if (side == Old) old_operations += Quotient{counts.operations(), divisor}.value();
  }

  std::array<bool, 2> exists = {};
  Badges badges;
  std::vector<Figure> figures;
  std::map<std::string, std::array<Quotient, 2>> operations;
  long double old_operations = 0;
};

class Differ {
 public:
  Differ(const Profile& before, const Profile& after, const DiffOptions& options)
      : runs_{&before, &after}, options_(options), has_memory_(before.has_memory() && after.has_memory()) {}

  Verdict run() && {
    find_shared_names();
    find_moved_kernels();
    for (const Side side : {Old, New}) gather(side);
    add_section("Totals", totals_, /*is_judged=*/true);
    for (const auto& [name, kernel] : kernels_)
      add_section("Kernel " + name + ", per rep", kernel, /*is_judged=*/true);
    // Code that only moves to a new function changes neither its kernel nor the totals.
    for (const auto& [name, function] : functions_)
      add_section("Function " + name, function, function.exists[Old] && function.exists[New]);
    const bool differs = !document_.empty();
    add_notes();

    const bool is_complete = runs_[Old]->complete && runs_[New]->complete;
    if (!is_complete)
      document_.emplace_back(Alert{"INCOMPLETE: a signal ended a run, so its counts stop early."});
    const bool passed = !options_.threshold || (is_complete && past_ == 0);
    if (options_.threshold) {
      document_.emplace_back(
          Paragraph{llvm::formatv("{0}: {1} past the threshold of {2}%.", passed ? "PASSED" : "FAILED",
                                  counted(past_, "figure"), llvm::format("%g", *options_.threshold))});
    }
    if (!differs) document_.insert(document_.begin(), Paragraph{"No count changed."});
    return {std::move(document_), passed};
  }

 private:
  /// Functions of one name in different files are told apart by their files. Overloads in one file are
  /// summed.
  void find_shared_names() {
    for (const Profile* run : runs_) {
      std::map<std::string_view, std::string_view> files;
      for (const FunctionCounts& function : run->functions)
        if (files.try_emplace(function.name, function.file).first->second != function.file)
          shared_names_.insert(function.name);
    }
  }

  /// `profile` names a kernel after its function and line, as in `solve:120`, so an edit above it renames it.
  /// It is then known by how many of the function's loops begin up to its line.
  void find_moved_kernels() {
    std::map<std::pair<std::string, std::ptrdiff_t>, std::array<std::string, 2>> by_position;
    for (const Side side : {Old, New}) {
      const Profile &run = *runs_[side], &other = *runs_[side == Old ? New : Old];
      const FunctionsByLine owners(run);
      for (const KernelCounts& kernel : run.kernels) {
        llvm::StringRef function = kernel.name;
        if (!function.consume_back(":" + std::to_string(kernel.line)) || kernel_named(other, kernel.name))
          continue;
        const FunctionCounts* owner = owners.at(kernel.file, kernel.line);
        const auto position = std::ranges::count_if(run.loops, [&](const LoopCounts& loop) {
          return loop.line <= kernel.line && owners.at(loop.file, loop.line) == owner;
        });
        by_position[{function.str(), position}][side] = kernel.name;
      }
    }
    for (const auto& [position, names] : by_position)
      if (!names[Old].empty() && !names[New].empty())
        moved_[names[Old]] = moved_[names[New]] = names[New] + " (was " + names[Old] + ")";
  }

  void gather(Side side) {
    const Profile& run = *runs_[side];
    totals_.add(side, run.totals);
    if (has_memory_) {
      totals_.add(side, "allocations", run.allocations.count);
      totals_.add(side, "bytes allocated", run.allocations.bytes);
    }
    for (const KernelCounts& kernel : run.kernels) add_kernel(side, kernel);
    const ShortPaths place(run);
    for (const FunctionCounts& function : run.functions) {
      Subject& subject =
          functions_[function.name +
                     (shared_names_.contains(function.name) ? " in " + place({function.file, 0}) : "")];
      subject.add(side, "calls", function.calls);
      subject.add(side, function);
    }
  }

  void add_kernel(Side side, const KernelCounts& kernel) {
    const auto moved = moved_.find(kernel.name);
    Subject& subject = kernels_[moved == moved_.end() ? kernel.name : moved->second];
    subject.badges |= Badges::of(kernel);
    const Count reps = divisor_of(kernel);
    subject.add(side, "reps in the run", kernel.reps);
    subject.add(side, "launches", kernel.launches, reps);
    subject.add(side, "iterations", kernel.iterations, reps);
    subject.add(side, kernel, reps);
    if (options_.locality)
      subject.add(side, "accesses that stride past a cache line", kernel.strided_accesses, reps);
    if (!has_memory_) return;
    for (const auto& [by, bytes] : {std::pair{" by launch", kernel.by_launch}, {" by rep", kernel.by_rep}}) {
      for (const auto& [name, count] : {std::pair{"read", bytes.read},
                                        {"written", bytes.written},
                                        {"atomic", bytes.atomic},
                                        {"touched", bytes.touched}})
        subject.add(side, std::string("bytes ") + name + by, count, reps);
    }
  }

  void add_section(const std::string& title, const Subject& subject, bool is_judged) {
    Table table{{{"figure", Column::Kind::Name}, {"old"}, {"new"}, {"change"}, {"", Column::Kind::Name}}};
    const auto add_row = [&](const std::string& name, const std::array<Quotient, 2>& sides,
                             long double base) {
      const long double before = sides[Old].value(), change = sides[New].value() - before;
      if (change == 0) return;
      const bool is_past =
          is_judged && options_.threshold &&
          100 * (options_.only_increases ? change : std::abs(change)) > *options_.threshold * base;
      past_ += is_past;
      table.rows.push_back({name, grouped(sides[Old].total, sides[Old].divisor),
                            grouped(sides[New].total, sides[New].divisor),
                            before == 0 ? "new" : relative_change(before, sides[New].value()),
                            is_past ? "PAST THE THRESHOLD" : ""});
    };
    for (const Subject::Figure& figure : subject.figures)
      add_row(figure.name, figure.sides, figure.sides[Old].value());
    // Against its own count, one new comparison would be past any threshold.
    for (const auto& [name, sides] : subject.operations) add_row(name, sides, subject.old_operations);
    if (table.rows.empty()) return;
    document_.emplace_back(Heading{title +
                                   (!subject.exists[Old]   ? " (added)"
                                    : !subject.exists[New] ? " (removed)"
                                                           : "") +
                                   subject.badges.text()});
    document_.emplace_back(std::move(table));
  }

  void add_notes() {
    List notes{"Notes:", {}};
    if (runs_[Old]->has_memory() != runs_[New]->has_memory())
      notes.items.emplace_back("one run is of level ops, so footprints and allocations are not compared");
    std::set<std::string_view> known;
    for (const Uncounted& gap : runs_[Old]->uncounted) known.insert(gap.reason);
    const ShortPaths place(*runs_[New]);
    for (const Uncounted& gap : runs_[New]->uncounted)
      if (!known.contains(gap.reason))
        notes.items.push_back("newly uncounted at " + place(gap) + ": " + gap.reason);
    if (!notes.items.empty()) document_.emplace_back(std::move(notes));
  }

  std::array<const Profile*, 2> runs_;
  const DiffOptions& options_;
  bool has_memory_;
  std::set<std::string> shared_names_;
  std::map<std::string, std::string> moved_;  ///< The title of a kernel, by either of its names.
  Subject totals_;
  std::map<std::string, Subject> kernels_, functions_;
  Document document_;
  std::size_t past_ = 0;
};

}  // namespace

Verdict diff(const Profile& before, const Profile& after, const DiffOptions& options) {
  for (const Profile* run : {&before, &after}) {
    const std::string name = run == &before ? "the old run" : "the new run";
    require_counts(*run, name);
    // Files without a tree are from a release that found no strides.
    if (options.locality && (!run->tree || run->kernels.empty()))
      throw InputError("--locality compares the strides of kernels, and " + name +
                       (run->tree ? " has no kernel" : " was counted by a release that did not find them"));
  }
  return Differ(before, after, options).run();
}

}  // namespace opcount
