#include "fit/model.h"

#include "compare/estimates.h"
#include "render/numbers.h"
#include "render/op_table.h"

namespace opcount::fit {
namespace {

const Figure standing_figures[] = {
    {"Iterations", "iterations"},
    {"Kernels", "launches"},
    {"FLOPS", "flops"},
    {"BytesLoaded", "bytes loaded"},
    {"BytesStored", "bytes stored"},
    {"BytesRead", "footprint read"},
    {"BytesWritten", "footprint written"},
    {"BytesAtomicModifyWritten", "footprint atomic"},
    {"BytesTouched", "footprint touched"},
    {"Bytes", "footprint moved"},
    {"LoopBytesRead", "footprint read, by launch"},
    {"LoopBytesWritten", "footprint written, by launch"},
    {"LoopBytesAtomicModifyWritten", "footprint atomic, by launch"},
    {"LoopBytesTouched", "footprint touched, by launch"},
    {"LoopBytes", "footprint moved, by launch"},
};

std::vector<Figure> figures_of(const Series& series, bool with_operations) {
  const bool has_footprints = std::ranges::all_of(series.profiles, [](const Profile* profile) {
    return profile->has_memory() && !profile->kernels.front().file.empty();
  });
  std::vector<Figure> figures;
  std::ranges::copy_if(standing_figures, std::back_inserter(figures), [&](const Figure& figure) {
    return has_footprints || !column_named(figure.column)->is_footprint;
  });
  if (!with_operations) return figures;
  std::set<std::pair<std::string, std::string>> used;
  for (const Profile* profile : series.profiles)
    for (const KernelCounts& kernel : profile->kernels)
      for (const OpCount& each : kernel.ops) used.emplace(each.type, each.op);
  for (const std::string& type : all_types())
    for (const std::string& op : all_operations())
      if (used.contains({type, op})) figures.push_back({type + "_" + op, type + " " + op});
  return figures;
}

Rational exactly(WideCount count) {
  return {(mpz_class(static_cast<Count>(count >> 64)) << 64) + static_cast<Count>(count)};
}

/// A kernel's counts in the runs that reached it.
struct Samples {
  std::vector<Point> points;
  std::vector<const KernelCounts*> counts;
};

Fit fit_per_rep(Fitter& fitter, const Samples& samples, const SuiteColumn& column, const Fit& reps) {
  std::vector<Rational> totals, per_rep;
  for (const KernelCounts* counts : samples.counts) {
    totals.push_back(exactly(column.total(*counts)));
    per_rep.emplace_back(totals.back() / divisor_of(*counts));
  }
  const Fit& fit = fitter.fit(per_rep);
  if (fit.kind == Fit::Kind::Exact || reps.kind != Fit::Kind::Exact ||
      leading_part(reps.formula.numerator).contains({}) || reps.formula.numerator.empty())
    return fit;
  // Where reps differ in size, as a tree's levels do, their mean is a quotient.
  Fit total = fitter.fit(totals);
  total.formula.denominator = reps.formula.numerator;
  return total.kind <= Fit::Kind::Unconfirmed && total.kind < fit.kind ? total : fit;
}

void add_notes(KernelModel& kernel, const KernelCounts& counts) {
  kernel.notes.insert(counts.notes.begin(), counts.notes.end());
  kernel.badges |= Badges::of(counts);
  for (const Uncounted& gap : counts.uncounted)
    kernel.notes.insert("the formulas leave out uncounted code: " + gap.reason);
}

}  // namespace

const Fit* Model::fit_of(const KernelModel& kernel, std::string_view column) const {
  const std::size_t position = std::ranges::find(figures, column, &Figure::column) - figures.begin();
  return position < kernel.fits.size() ? &kernel.fits[position] : nullptr;
}

bool Model::is_exact() const {
  return std::ranges::all_of(kernels, [](const KernelModel& kernel) {
    return !kernel.fits.empty() &&
           std::ranges::all_of(kernel.fits, [](const Fit& fit) { return fit.kind == Fit::Kind::Exact; });
  });
}

std::set<Wish> Model::wishes() const {
  std::set<Wish> all;
  for (const KernelModel& kernel : kernels)
    for (const Fit& fit : kernel.fits) all.insert(fit.wishes.begin(), fit.wishes.end());
  return all;
}

Model model_of(const Series& series, bool with_operations) {
  std::map<std::string, Samples> by_name;
  for (std::size_t run = 0; run < series.points.size(); ++run) {
    for (const KernelCounts& counts : series.profiles[run]->kernels) {
      Samples& samples = by_name[counts.name];
      if (!samples.points.empty() && samples.points.back() == series.points[run]) continue;
      samples.points.push_back(series.points[run]);
      samples.counts.push_back(&counts);
    }
  }
  Model model{figures_of(series, with_operations), {}};
  std::map<std::vector<Point>, Fitter> fitters;
  for (const auto& [name, samples] : by_name) {
    KernelModel& kernel = model.kernels.emplace_back(KernelModel{name, samples.points.size()});
    for (const KernelCounts* counts : samples.counts) add_notes(kernel, *counts);
    const bool has_enough = kernel.runs >= series.names.size() + 2;
    if (kernel.runs < series.points.size())
      kernel.notes.insert("it ran in only " + std::to_string(kernel.runs) + " of the runs" +
                          (has_enough ? ", and its formulas are for those" : ", too few for a formula"));
    if (!has_enough) continue;
    Fitter& fitter = fitters.try_emplace(samples.points, samples.points).first->second;
    std::vector<Rational> reps;
    reps.reserve(kernel.runs);
    for (const KernelCounts* counts : samples.counts) reps.emplace_back(counts->reps);
    kernel.reps = fitter.fit(reps);
    for (const Figure& figure : model.figures)
      kernel.fits.push_back(fit_per_rep(fitter, samples, *column_named(figure.column), kernel.reps));
  }
  return model;
}

}  // namespace opcount::fit
