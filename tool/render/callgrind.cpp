#include "render/callgrind.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "profile/selection.h"
#include "render/badges.h"
#include "render/numbers.h"
#include "render/op_table.h"
#include "support/printable.h"

namespace opcount {
namespace {

/// "(7) name" at a name's first use, and "(7)" later. A name that begins with "(" is safe only in this form.
class Names {
 public:
  std::string operator()(const std::string& name) {
    const auto [entry, is_new] = ids_.try_emplace(name, ids_.size() + 1);
    return "(" + std::to_string(entry->second) + ")" + (is_new ? " " + printable(name) : "");
  }

 private:
  std::map<std::string, std::size_t> ids_;
};

/// Five standing events, and one for each kind of operation that ran.
class Events {
 public:
  explicit Events(const OpCounts& used) {
    for (const std::string& type : types_in(used)) {
      for (const std::string& op : operations_in(used)) {
        if (count_of(used, type, op) == 0) continue;
        positions_[{type, op}] = names_.size();
        std::string& name = names_.emplace_back(type + "_" + op);
        std::ranges::replace_if(name, [](char each) { return !llvm::isAlnum(each); }, '_');
      }
    }
  }

  const std::vector<std::string>& names() const { return names_; }

  /// Without the zeros at its end.
  std::vector<WideCount> of(const LineCounts& line) const {
    std::vector<WideCount> counts{line.operations(), line.flops, line.bytes_loaded, line.bytes_stored,
                                  line.hits};
    for (const OpCount& entry : line.ops) {
      const auto found = positions_.find({entry.type, entry.op});
      if (found == positions_.end()) continue;
      counts.resize(std::max(counts.size(), found->second + 1));
      counts[found->second] = entry.count;
    }
    return counts;
  }

 private:
  std::vector<std::string> names_{"Operations", "Flops", "BytesLoaded", "BytesStored", "Hits"};
  std::map<std::pair<std::string, std::string>, std::size_t> positions_;
};

void write_counts(const std::vector<WideCount>& counts, std::ostream& out) {
  for (const WideCount count : counts) out << ' ' << quotient(count, 1, 0);
  out << '\n';
}

}  // namespace

void write_callgrind(const Profile& profile, const PathMap& moved, std::ostream& out) {
  const Events events(profile.totals.ops);
  out << "# callgrind format\nversion: 1\ncreator: count-instrument\npositions: line\n"
      << "events: " << llvm::join(events.names(), " ") << '\n';
  const FunctionsByLine functions(profile);
  const SourceBadges badges(profile);
  Names file_names, function_names;
  std::vector<WideCount> totals(events.names().size());
  for (const FileCounts& file : profile.files) {
    out << "\nfl=" << file_names(moved(file.path)) << '\n';
    std::string current;
    for (const LineCounts& line : file.lines) {
      const FunctionCounts* function = functions.at(file.path, line.line);
      // A modelled call's line stands apart, as if it were a function of its own.
      const std::string name =
          (function && !function->name.empty() ? function->name : "(outside functions)") +
          Badges{badges.of_line({file.path, line.line}).is_modelled}.text();
      if (name != std::exchange(current, name)) out << "fn=" << function_names(name) << '\n';
      const std::vector<WideCount> counts = events.of(line);
      for (std::size_t i = 0; i < counts.size(); ++i) totals[i] += counts[i];
      write_counts(counts, out << line.line);
    }
  }
  write_counts(totals, out << "\ntotals:");
}

}  // namespace opcount
