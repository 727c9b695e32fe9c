#include "render/csv.h"

#include "llvm/ADT/StringExtras.h"
#include "render/numbers.h"
#include "render/op_table.h"
#include "render/suite_columns.h"
#include "support/printable.h"

namespace opcount {
namespace {

constexpr int csv_decimals = 6;

std::vector<SuiteColumn> columns_of(const Profile& profile) {
  std::vector<SuiteColumn> columns = standing_columns();
  OpCounts used;
  for (const KernelCounts& kernel : profile.kernels) llvm::append_range(used, kernel.ops);
  const auto add_type = [&](const std::string& type) {
    // Operators always have a column, so that scripts find a zero there. Math calls are too many for that.
    std::vector<std::string> ops = operations_between("add", "abs");
    for (const std::string& op : operations_in(used))
      if (!llvm::is_contained(ops, op) && count_of(used, type, op) != 0) ops.push_back(op);
    llvm::append_range(columns, type_columns(type, ops));
  };
  add_type("fp64");
  for (const std::string& type : types_in(used))
    if (type != "fp64") add_type(type);
  return columns;
}

}  // namespace

std::string text_cell(std::string_view raw) {
  std::string text = printable(raw);
  // A spreadsheet would evaluate the cell as a formula, even in quotes.
  if (llvm::StringRef(text).ltrim().find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\" ") == std::string::npos) return text;
  return '"' + llvm::join(llvm::split(text, '"'), "\"\"") + '"';
}

std::string badge_cells(Badges badges) {
  return std::string(badges.is_modelled ? ",1" : ",0") + (badges.is_partly_uncounted ? ",1" : ",0");
}

void render_csv(const Profile& profile, std::ostream& out) {
  const std::vector<SuiteColumn> columns = columns_of(profile);
  out << "Kernels,Reps";
  for (const SuiteColumn& column : columns) out << ',' << text_cell(column.name + "/rep");
  const bool has_badges = llvm::any_of(
      profile.kernels, [](const KernelCounts& each) { return !Badges::of(each).text().empty(); });
  if (has_badges) out << badge_titles;
  out << '\n';
  for (const KernelCounts& kernel : profile.kernels) {
    out << text_cell(kernel.name) << ',' << kernel.reps;
    for (const SuiteColumn& column : columns) {
      const bool is_known =
          column.is_footprint ? profile.has_memory() : profile.level != Profile::Level::Time;
      out << ',' << (is_known ? quotient(column.total(kernel), kernel.reps, csv_decimals) : "");
    }
    if (has_badges) out << badge_cells(Badges::of(kernel));
    out << '\n';
  }
}

std::vector<std::string> csv_caveats(const Profile& profile) {
  std::vector<std::string> caveats = profile.warnings;
  if (!profile.complete) caveats.emplace_back("the counts are incomplete: a signal ended the run");
  if (profile.kernels.empty()) caveats.emplace_back("no kernel ran, so the table has no rows");
  for (const KernelCounts& kernel : profile.kernels) {
    for (const std::string& note : kernel.notes) caveats.push_back("kernel " + kernel.name + ": " + note);
    if (!kernel.uncounted.empty()) {
      caveats.push_back("kernel " + kernel.name + " reached uncounted code, which the text report lists");
    }
  }
  return caveats;
}

}  // namespace opcount
