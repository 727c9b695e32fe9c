#include "fit/present.h"

#include "fit/next_runs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "render/csv.h"
#include "render/numbers.h"

namespace opcount::fit {
namespace {

using namespace document;
using Kind = Fit::Kind;

/// With this many runs for each size, a count that fits no formula is unlikely to with more.
constexpr std::size_t ample_runs = 8;

std::string with_commas(const mpz_class& whole) {
  std::string digits = whole.get_str();
  for (std::ptrdiff_t at = std::ssize(digits) - 3; at > (whole < 0); at -= 3) digits.insert(at, ",");
  return digits;
}

std::string shown(const Rational& value) {
  if (value.get_den() == 1) return with_commas(value.get_num());
  const mpz_class hundredths(abs(value) * 100 + Rational(1, 2));
  return llvm::formatv("{0}{1}.{2:D2}", value < 0 ? "-" : "", with_commas(hundredths / 100),
                       mpz_class(hundredths % 100).get_ui());
}

std::string share(double error) { return llvm::formatv(error < 0.001 ? "{0:P3}" : "{0:P1}", error); }

std::string limit_of(const Fit& fit, const Names& names) {
  return names[fit.limit.size] + (fit.limit.is_upper ? " <= " : " >= ") + std::to_string(fit.limit.value);
}

std::string described(const Fit& fit, const Names& names) {
  switch (fit.kind) {
    case Kind::Exact: return "= " + factored(fit.formula, names);
    case Kind::Unconfirmed: return "may be " + factored(fit.formula, names) + " (unconfirmed)";
    case Kind::Partial:
      return "is " + factored(fit.formula, names) + " only in the runs with " + limit_of(fit, names) +
             " (off by up to " + share(fit.error) + " in the others)";
    case Kind::Approximate:
      return "~ " + rounded(fit.formula.numerator, names) + " (approximate, off by up to " +
             share(fit.error) + ")";
  }
  return "";
}

std::string predicted(const Fit& fit, const Point& point) {
  const std::optional<Rational> value = fit.formula.at(point);
  if (!value || *value < 0 || (fit.kind == Kind::Partial && !fit.limit.admits(point))) return "unknown";
  if (fit.kind == Kind::Approximate) return "approximately " + shown(mpz_class(*value));
  return (fit.kind == Kind::Exact ? "" : "perhaps ") + shown(*value);
}

/// Where its sum is printed, or its value by rep is the same, a figure would only repeat another.
bool is_shown(const Model& model, const KernelModel& kernel, const Figure& figure) {
  const Fit& fit = *model.fit_of(kernel, figure.column);
  if (fit.kind == Kind::Exact && fit.formula.numerator.empty()) return figure.column == "FLOPS";
  return !figure.column.starts_with("Loop") ||
         model.fit_of(kernel, figure.column.substr(4))->formula != fit.formula;
}

class KernelSection {
 public:
  KernelSection(const Series& series, const Model& model, const KernelModel& kernel)
      : names_(series.names), model_(model), kernel_(kernel), flops_(*model.fit_of(kernel, "FLOPS")) {}

  List formulas() const {
    List list{"", {"reps " + described(kernel_.reps, names_)}};
    for (const auto& [figure, fit] : llvm::zip(model_.figures, kernel_.fits))
      if (is_shown(model_, kernel_, figure))
        list.items.push_back(figure.title + " " + described(fit, names_));
    for (const auto& [bytes, title] : intensities()) list.items.push_back(title + " " + limit_over(bytes));
    return list;
  }

  Table predictions(const Point& point) const {
    Table table{{{"figure", document::Column::Kind::Name}, {"at " + spelt(point, names_)}}};
    table.rows.push_back({"reps", predicted(kernel_.reps, point)});
    for (const auto& [figure, fit] : llvm::zip(model_.figures, kernel_.fits))
      if (is_shown(model_, kernel_, figure)) table.rows.push_back({figure.title, predicted(fit, point)});
    for (const auto& [bytes, title] : intensities()) {
      const Rational divisor = bytes.at(point).value_or(0);
      if (divisor > 0)
        table.rows.push_back(
            {title,
             llvm::formatv("{0:F3}", Rational(flops_.formula.at(point).value_or(0) / divisor).get_d())});
    }
    return table;
  }

  /// For each size, with the others as in `point`.
  List crossings(const Point& point, const std::vector<Cache>& caches) const {
    const Fit* touched = model_.fit_of(kernel_, "BytesTouched");
    List list;
    if (!touched || (touched->kind == Kind::Partial && touched->limit.is_upper)) return list;
    for (unsigned size = 0; size < names_.size(); ++size) {
      std::vector<std::string> parts;
      for (const Cache& cache : caches)
        if (const std::optional<std::uint64_t> value = outgrows(touched->formula, point, size, cache.bytes))
          parts.push_back(
              cache.name + " at " +
              (*value == 1 ? "any " + names_[size] : names_[size] + "=" + std::to_string(*value)));
      if (!parts.empty()) list.items.push_back(llvm::join(parts, ", "));
    }
    list.title = std::string(touched->kind == Kind::Exact ? "The" : "By an inexact formula, the") +
                 " footprint outgrows" + (names_.size() > 1 ? ", with the other sizes as predicted:" : ":");
    return list;
  }

 private:
  /// The formulas that flops are divided by. There are none where work is missing or a formula is in doubt.
  std::vector<std::pair<Formula, std::string>> intensities() const {
    std::vector<std::pair<Formula, std::string>> all;
    if (flops_.kind != Kind::Exact || flops_.formula.numerator.empty() || kernel_.badges.is_partly_uncounted)
      return all;
    const Fit *by_rep = model_.fit_of(kernel_, "Bytes"), *by_launch = model_.fit_of(kernel_, "LoopBytes");
    const auto add = [&](const Fit* bytes, const char* title) {
      if (bytes && bytes->kind == Kind::Exact && !leading_part(bytes->formula.numerator).empty())
        all.emplace_back(bytes->formula, title);
    };
    add(by_rep, "flops/byte moved");
    if (by_launch && by_launch->formula != by_rep->formula) add(by_launch, "flops/byte moved, by launch");
    return all;
  }

  std::string limit_over(const Formula& bytes) const {
    const Formula limit{leading_part(product(flops_.formula.numerator, bytes.denominator)),
                        leading_part(product(bytes.numerator, flops_.formula.denominator))};
    if (limit.numerator.empty()) return "has no limit";
    const Growth above = growth_of(limit.numerator.begin()->first),
                 below = growth_of(limit.denominator.begin()->first);
    return above < below ? "tends to 0"
                         : (above > below ? "grows as " : "tends to ") + factored(limit, names_);
  }

  /// The least value of the size from which the footprint is larger than `bytes`, if it ever is.
  static std::optional<std::uint64_t> outgrows(const Formula& footprint, Point point, unsigned size,
                                               std::uint64_t bytes) {
    const auto fits = [&](std::uint64_t value) {
      point[size] = value;
      return footprint.at(point).value_or(0) <= bytes;
    };
    std::uint64_t low = 0, high = std::uint64_t{1} << 40;
    if (fits(high)) return std::nullopt;
    while (high - low > 1) {
      const std::uint64_t middle = std::midpoint(low, high);
      (fits(middle) ? low : high) = middle;
    }
    return high;
  }

  const Names& names_;
  const Model& model_;
  const KernelModel& kernel_;
  const Fit& flops_;
};

/// What the runs leave open, and which further ones would settle it.
std::vector<std::string> general_notes(const Series& series, const Model& model,
                                       const std::optional<Point>& at) {
  std::set<std::string> warnings;
  for (const Profile* profile : series.profiles)
    warnings.insert(profile->warnings.begin(), profile->warnings.end());
  std::vector<std::string> notes(warnings.begin(), warnings.end());
  if (!std::ranges::all_of(series.profiles, &Profile::has_memory))
    notes.emplace_back("there are no footprints, as not every run measured them");
  for (const auto& [name, value] : series.fixed)
    notes.push_back(name + " is " + std::to_string(value) +
                    " in every run, so the formulas are for that value");
  for (const auto& [size, name] : llvm::enumerate(series.names)) {
    const Values values(series.points, size);
    const std::string kind =
        values.are_powers_of_two()
            ? "a power of two"
            : (values.remainder() == 0 ? "" : std::to_string(values.remainder()) + " more than ") +
                  "a multiple of " + std::to_string(values.unit());
    if (values.are_powers_of_two() || values.unit() > 1)
      notes.push_back(name + " is " + kind + " in every run, so the formulas are untested at other values" +
                      (at && !values.is_alike((*at)[size])
                           ? ", such as the predicted " + std::to_string((*at)[size])
                           : ""));
  }
  std::set<Kind> kinds;
  for (const KernelModel& kernel : model.kernels)
    for (const Fit& fit : kernel.fits) kinds.insert(fit.kind);
  const bool has_ample_runs = series.points.size() >= ample_runs * series.names.size() * series.names.size();
  if (kinds.contains(Kind::Approximate))
    notes.push_back(std::string("a count with an approximate formula depends on the data or on a branch") +
                    (has_ample_runs ? "" : ", or needs more runs"));
  const bool wants_more = kinds.contains(Kind::Unconfirmed) || (!model.is_exact() && !has_ample_runs);
  std::vector<std::string> runs;
  for (const Point& point :
       next_runs(series.points, model.wishes(), wants_more ? series.names.size() + 1 : 0))
    runs.push_back(spelt(point, series.names));
  if (!runs.empty())
    notes.push_back((model.is_exact() ? "to test where a rounding steps, add runs at "
                                      : "too few runs to settle every formula; add runs at ") +
                    llvm::join(runs, "  "));
  return notes;
}

}  // namespace

Document compose(const Series& series, const Model& model, const Questions& questions) {
  std::vector<std::string> ranges;
  for (const auto& [size, name] : llvm::enumerate(series.names)) {
    const Values values(series.points, size);
    ranges.push_back(llvm::formatv("{0} from {1} to {2}", name, values.all().front(), values.largest()));
  }
  Document document = {Paragraph{counted(series.points.size(), "run") + ", with " +
                                 llvm::join(ranges, " and ") + "." +
                                 (model.is_exact() ? " Every formula is exact." : "")}};
  for (const KernelModel& kernel : model.kernels) {
    document.emplace_back(Heading{"Kernel " + kernel.name + ", per rep" + kernel.badges.text()});
    if (!kernel.fits.empty()) {
      const KernelSection section(series, model, kernel);
      document.emplace_back(section.formulas());
      if (questions.at) document.emplace_back(section.predictions(*questions.at));
      if (questions.at || series.names.size() == 1)
        if (List list = section.crossings(questions.at.value_or(Point{1}), questions.caches);
            !list.items.empty())
          document.emplace_back(std::move(list));
    }
    if (!kernel.notes.empty())
      document.emplace_back(List{"Notes:", {kernel.notes.begin(), kernel.notes.end()}});
  }
  if (std::vector<std::string> notes = general_notes(series, model, questions.at); !notes.empty())
    document.insert(document.end(), {Heading{"Notes"}, List{"", std::move(notes)}});
  return document;
}

std::vector<std::string> write_csv(const Series& series, const Model& model, const std::optional<Point>& at,
                                   std::ostream& out) {
  std::vector<std::string> caveats;
  out << "Kernels";
  for (const Figure& figure : model.figures) out << ',' << figure.column << "/rep";
  const bool has_badges =
      llvm::any_of(model.kernels, [](const KernelModel& each) { return !each.badges.text().empty(); });
  if (has_badges) out << badge_titles;
  for (const KernelModel& kernel : model.kernels) {
    out << '\n' << text_cell(kernel.name);
    for (const auto& [figure, fit] : llvm::zip(model.figures, kernel.fits)) {
      const std::optional<Rational> value = at ? fit.formula.at(*at) : std::nullopt;
      if (fit.kind != Kind::Exact) {
        out << ",n/a";
        caveats.push_back("kernel " + kernel.name + ": " + figure.title + " " + described(fit, series.names));
      } else {
        out << ','
            << (!at                    ? factored(fit.formula, series.names)
                : value && *value >= 0 ? value->get_str()
                                       : "n/a");
      }
    }
    if (has_badges)
      out << std::string(model.figures.size() - kernel.fits.size(), ',') << badge_cells(kernel.badges);
    for (const std::string& note : kernel.notes) caveats.push_back("kernel " + kernel.name + ": " + note);
  }
  out << '\n';
  llvm::append_range(caveats, general_notes(series, model, at));
  return caveats;
}

}  // namespace opcount::fit
