#include "render/csv.h"

#include <functional>

#include "llvm/ADT/StringExtras.h"
#include "profile/printable.h"
#include "render/numbers.h"
#include "render/op_table.h"

namespace opcount {
namespace {

constexpr int csv_decimals = 6;

struct PerRepColumn {
  std::string name;
  std::function<WideCount(const KernelCounts&)> total;
  bool measured = true;
};

std::string text_cell(std::string_view raw) {
  std::string text = printable(raw);
  // A spreadsheet would evaluate the cell as a formula, even in quotes.
  if (llvm::StringRef(text).ltrim().find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\" ") == std::string::npos) return text;
  return '"' + llvm::join(llvm::split(text, '"'), "\"\"") + '"';
}

void add_footprint_columns(std::vector<PerRepColumn>& columns, const std::string& prefix,
                           Footprint KernelCounts::* footprint, bool measured) {
  const auto add = [&](const char* suffix, auto figure) {
    columns.push_back({prefix + suffix,
                       [=](const KernelCounts& kernel) { return std::invoke(figure, kernel.*footprint); },
                       measured});
  };
  add("Touched", &Footprint::touched);
  add("", &Footprint::moved);
  add("Read", &Footprint::read);
  add("Written", &Footprint::written);
  add("AtomicModifyWritten", &Footprint::atomic);
}

void add_type_columns(std::vector<PerRepColumn>& columns, const std::string& type, const OpCounts& used) {
  const auto add = [&](const std::string& name, const std::vector<std::string>& summed) {
    columns.push_back({type + "_" + name, [=](const KernelCounts& kernel) {
                         WideCount sum = 0;
                         for (const std::string& op : summed) sum += count_of(kernel.ops, type, op);
                         return sum;
                       }});
  };
  add("ops", operations_between("add", "bit_rsh"));
  // Operators always have a column, so that scripts find a zero there. Math calls are too many for that.
  const std::vector<std::string> standing = operations_between("add", "abs");
  for (const std::string& op : standing) add(op, {op});
  for (const std::string& op : operations_in(used)) {
    if (!llvm::is_contained(standing, op) && count_of(used, type, op) != 0) add(op, {op});
  }
}

std::vector<PerRepColumn> columns_of(const Profile& profile) {
  std::vector<PerRepColumn> columns = {{"Iterations", &KernelCounts::iterations},
                                       {"Kernels", &KernelCounts::launches},
                                       {"FLOPS", &KernelCounts::flops}};
  add_footprint_columns(columns, "LoopBytes", &KernelCounts::by_launch, profile.has_memory());
  add_footprint_columns(columns, "Bytes", &KernelCounts::by_rep, profile.has_memory());

  OpCounts used;
  for (const KernelCounts& kernel : profile.kernels) llvm::append_range(used, kernel.ops);
  add_type_columns(columns, "fp64", used);
  for (const std::string& type : types_in(used)) {
    if (type != "fp64") add_type_columns(columns, type, used);
  }
  return columns;
}

}  // namespace

void render_csv(const Profile& profile, std::ostream& out) {
  const std::vector<PerRepColumn> columns = columns_of(profile);
  out << "Kernels,Reps";
  for (const PerRepColumn& column : columns) out << ',' << text_cell(column.name + "/rep");
  out << '\n';
  for (const KernelCounts& kernel : profile.kernels) {
    out << text_cell(kernel.name) << ',' << kernel.reps;
    for (const PerRepColumn& column : columns) {
      out << ',' << (column.measured ? quotient(column.total(kernel), kernel.reps, csv_decimals) : "");
    }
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
