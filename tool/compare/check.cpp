#include "compare/check.h"

#include <cmath>
#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "render/badges.h"
#include "render/numbers.h"
#include "render/short_paths.h"
#include "support/error.h"
#include "support/printable.h"

namespace opcount {
namespace {

using namespace document;
using llvm::StringRef;

/// The suite's Apps_PRESSURE is the kernel `pressure`, or `rajaperf::apps::PRESSURE::runSeqVariant`.
bool resembles(StringRef written, StringRef kernel) {
  const auto [group, bare] = written.split('_');
  const bool has_group = llvm::is_contained(
      {"algorithm", "apps", "basic", "comm", "lcals", "polybench", "stream"}, group.lower());
  return kernel.equals_insensitive(written) || llvm::any_of(llvm::split(kernel, "::"), [&](StringRef part) {
           return part.equals_insensitive(written) || (has_group && part.equals_insensitive(bare));
         });
}

std::string shown(Real value) {
  constexpr WideCount millionths = 1000000;
  if (std::abs(value) > 1e30L) return llvm::formatv("{0:e}", static_cast<double>(value));
  const Real size = std::abs(value), whole = std::floor(size);
  return (value < 0 ? "-" : "") +
         grouped(static_cast<WideCount>(whole) * millionths + std::llround((size - whole) * millionths),
                 millionths);
}

class Checker {
 public:
  Checker(const Profile& profile, const CheckOptions& options)
      : profile_(profile), options_(options), whole_run_(whole_run_as_kernel(profile)) {
    // `report` spells out control characters, and guards a name against spreadsheets.
    for (const KernelCounts& kernel : profile.kernels)
      for (const char* guard : {"'", ""})
        by_name_[StringRef(guard + printable(kernel.name)).trim().str()] = &kernel;
    for (const KernelCounts& kernel : profile.kernels) by_name_[kernel.name] = &kernel;
    if (profile.kernels.empty()) by_name_[whole_run_.name] = &whole_run_;
  }

  Verdict run(const Estimates& estimates) && {
    for (const KernelEstimates& expected : estimates.kernels) add_kernel(expected);
    if (compared_ == 0 && failures_.empty())
      throw InputError("there is nothing to compare: no row gives a figure for a kernel that ran");
    if (!estimates.ignored_columns.empty())
      notes_.push_back("columns not compared: " + llvm::join(estimates.ignored_columns, ", "));
    for (const KernelCounts& kernel : profile_.kernels)
      if (!checked_.contains(&kernel)) notes_.push_back("kernel " + kernel.name + " has no estimate");
    const ShortPaths place(profile_);
    for (const Uncounted& gap : profile_.uncounted)
      (options_.strict ? failures_ : notes_).push_back("uncounted at " + place(gap) + ": " + gap.reason);
    llvm::append_range(notes_, profile_.warnings);
    if (!profile_.complete) failures_.emplace_back("the counts are incomplete: a signal ended the run");

    if (!notes_.empty()) document_.emplace_back(List{"Notes:", notes_});
    if (!failures_.empty()) document_.emplace_back(List{"Failures:", failures_});
    const std::string tally =
        grouped(agreed_) + " of " + counted(compared_, "figure") + " as expected" +
        (agreed_ == compared_ && !failures_.empty() ? ", but see the failures above." : ".");
    document_.emplace_back(Paragraph{(failures_.empty() ? "PASSED: " : "FAILED: ") + tally});
    return {std::move(document_), failures_.empty()};
  }

 private:
  const KernelCounts* find(const std::string& name) const {
    if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
    const KernelCounts* found = nullptr;
    for (const KernelCounts& kernel : profile_.kernels) {
      if (!resembles(name, kernel.name)) continue;
      if (found)
        throw InputError(printable(name + " may mean the kernel " + found->name + " or " + kernel.name +
                                   "; write its full name"));
      found = &kernel;
    }
    return found;
  }

  void add_kernel(const KernelEstimates& expected) {
    const KernelCounts* kernel = find(expected.name);
    if (expected.figures.empty())
      return notes_.push_back("the row \"" + expected.name + "\" gives no figure");
    if (!kernel) {
      const bool is_sum = llvm::is_contained({"total", "totals", "sum"}, StringRef(expected.name).lower());
      return (options_.skip_absent || is_sum ? notes_ : failures_)
          .push_back("no kernel " + expected.name + " ran");
    }
    checked_.insert(kernel);
    if (!expected.left_open.empty())
      notes_.push_back(expected.name + " has no estimate of " + llvm::join(expected.left_open, ", "));
    Table table{{{"figure", Column::Kind::Name},
                 {"expected"},
                 {"counted"},
                 {"difference"},
                 {"result", Column::Kind::Name}}};
    const auto has_formula = [](const Estimate& each) { return !each.formula.empty(); };
    if (std::ranges::any_of(expected.figures, has_formula))
      table.columns.push_back({"formula", Column::Kind::Name});
    for (const Estimate& estimate : expected.figures) {
      Row row = compare(*kernel, estimate);
      if (row[1] == "0" && row[2] == "0") continue;
      row.push_back(estimate.formula);
      row.resize(table.columns.size());
      table.rows.push_back(std::move(row));
    }
    document_.emplace_back(Heading{"Kernel " + kernel->name +
                                   (kernel->name == expected.name ? "" : ", as " + expected.name) +
                                   Badges::of(*kernel).text()});
    document_.emplace_back(std::move(table));
    for (const std::string& note : kernel->notes) notes_.push_back("kernel " + kernel->name + ": " + note);
    if (profile_.uncounted.empty() && !kernel->uncounted.empty())
      (options_.strict ? failures_ : notes_).push_back("kernel " + kernel->name + " reached uncounted code");
  }

  bool agrees(const Estimate& estimate, Real count) const {
    return std::abs(count - estimate.value) <=
           estimate.rounding + std::abs(estimate.value) * options_.tolerance / 100;
  }

  Row compare(const KernelCounts& kernel, const Estimate& estimate) {
    ++compared_;
    const SuiteColumn* column = estimate.column;
    const SuiteColumn* by_launch =
        column && column->is_footprint ? column_named("Loop" + column->name) : nullptr;
    if (by_launch && options_.by_launch) column = by_launch;
    const std::string subject = kernel.name + " " + estimate.title, expected = shown(estimate.value);
    if (column && column->is_footprint && (!profile_.has_memory() || &kernel == &whole_run_)) {
      failures_.push_back(
          subject + " was not measured, since " +
          (profile_.has_memory() ? "only kernels have footprints" : "the run was at --level=ops"));
      return {estimate.title, expected, "", "", "NOT MEASURED"};
    }
    const WideCount total = column ? column->total(kernel) : kernel.reps;
    const Count divisor = column ? divisor_of(kernel) : 1;
    const Real count = static_cast<Real>(total) / divisor;
    const bool is_close = agrees(estimate, count);
    agreed_ += is_close;
    if (!is_close) {
      const bool fits_launches =
          by_launch && agrees(estimate, static_cast<Real>(by_launch->total(kernel)) / divisor);
      failures_.push_back(subject + " is " + grouped(total, divisor) + ", not " + expected +
                          (fits_launches
                               ? ". That is its " + by_launch->name +
                                     "/rep; if the table sums bytes launch by launch, use --by-launch"
                               : ""));
    }
    std::string difference;
    if (std::abs(count - estimate.value) > estimate.rounding) {
      difference = (count > estimate.value ? "+" : "") + shown(count - estimate.value);
      if (estimate.value > 0) difference += " (" + relative_change(estimate.value, count) + ")";
    }
    return {estimate.title, expected, grouped(total, divisor), difference, is_close ? "ok" : "MISMATCH"};
  }

  const Profile& profile_;
  const CheckOptions& options_;
  const KernelCounts whole_run_;
  std::map<std::string, const KernelCounts*> by_name_;
  std::set<const KernelCounts*> checked_;
  Document document_;
  std::vector<std::string> notes_, failures_;
  std::size_t compared_ = 0, agreed_ = 0;
};

}  // namespace

Verdict check(const Profile& profile, const Estimates& estimates, const CheckOptions& options) {
  require_counts(profile, "the run");
  return Checker(profile, options).run(estimates);
}

}  // namespace opcount
