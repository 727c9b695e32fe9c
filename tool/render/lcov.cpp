#include "render/lcov.h"

#include <algorithm>
#include <set>

#include "support/printable.h"

namespace opcount {
namespace {

void write_functions(const std::vector<const FunctionCounts*>& functions, std::ostream& out) {
  std::set<std::string> names;
  std::size_t called = 0;
  for (const FunctionCounts* function : functions) {
    // A comma would end the name, and overloads need names of their own.
    std::string name = printable(function->name);
    std::ranges::replace(name, ',', ';');
    while (!names.insert(name).second) name += ":" + std::to_string(function->line);
    out << "FN:" << function->line << ',' << name << "\nFNDA:" << function->calls << ',' << name << '\n';
    called += function->calls != 0;
  }
  out << "FNF:" << functions.size() << "\nFNH:" << called << '\n';
}

void write_lines(const FileCounts& file, std::ostream& out) {
  // A line on which no statement begins has operations but no hits. It is neither covered nor missed.
  std::map<unsigned, Count> hits;
  for (const LineCounts& line : file.lines)
    if (line.hits != 0) hits[line.line] = line.hits;
  const std::size_t reached = hits.size();
  for (const unsigned line : file.unreached) hits.try_emplace(line, 0);
  for (const auto& [line, count] : hits) out << "DA:" << line << ',' << count << '\n';
  out << "LF:" << hits.size() << "\nLH:" << reached << '\n';
}

}  // namespace

void write_lcov(const Profile& profile, const PathMap& moved, std::ostream& out) {
  std::map<std::string_view, std::vector<const FunctionCounts*>> functions;
  for (const FunctionCounts& function : profile.functions) functions[function.file].push_back(&function);
  for (const FileCounts& file : profile.files) {
    out << "TN:\nSF:" << printable(moved(file.path)) << '\n';
    write_functions(functions[file.path], out);
    write_lines(file, out);
    out << "end_of_record\n";
  }
}

}  // namespace opcount
