#include "rewrite/trace_labels.h"

#include "llvm/ADT/StringExtras.h"
#include "rewrite/output_tokens.h"
#include "trace/format.h"

namespace opcount {
namespace {

constexpr std::size_t longest_label = 60;

std::string& grown_at(std::vector<std::string>& labels, unsigned position) {
  if (position >= labels.size()) labels.resize(position + 1);
  return labels[position];
}

}  // namespace

void TraceLabels::name_site(unsigned site, const Source& source, TokenRange access) {
  std::string& label = grown_at(sites_, site);
  for (unsigned token = access.first; token <= access.last; ++token) {
    const std::string_view text = source.text_of(token);
    if (label.size() + text.size() > longest_label) {
      label += "...";
      break;
    }
    if (!label.empty() && !text.empty() && llvm::isAlnum(label.back()) && llvm::isAlnum(text.front()))
      label += ' ';
    label += text;
  }
}

void TraceLabels::name_loop(unsigned index, const Loop& loop) {
  grown_at(loops_, index) = std::string(loop.collapses_next ? 1 : 0, trace::collapsed_mark) + loop.index;
}

std::string TraceLabels::definitions(const Table& table) const {
  std::vector<std::string> labels = sites_;
  labels.resize(table.sites.size());
  labels.insert(labels.end(), loops_.begin(), loops_.end());
  labels.resize(table.sites.size() + table.loops.size());
  std::string text = "#define __OPCOUNT_POINTS " + std::to_string(labels.size()) +
                     "\n#define __OPCOUNT_FIRST_LOOP " + std::to_string(table.sites.size()) +
                     "\nstatic const char* const __opcount_labels[] = {\n";
  for (const std::string& label : labels) text += "  " + string_literal(label) + ",\n";
  return text + "  0};\n";
}

}  // namespace opcount
