#include "render/listing.h"

#include <filesystem>
#include <set>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"
#include "profile/fields.h"
#include "render/badges.h"
#include "render/numbers.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/printable.h"

namespace opcount {
namespace {

using Kind = Listing::Row::Kind;

std::string shown(llvm::StringRef line) {
  constexpr int tab_width = 8;
  std::string text;
  for (auto [piece, rest] = line.rtrim().split('\t');; std::tie(piece, rest) = rest.split('\t')) {
    const std::string part = printable(piece);
    text += part;
    if (rest.empty()) return text;
    text.append(tab_width - llvm::sys::unicode::columnWidthUTF8(part) % tab_width, ' ');
  }
}

/// A line ends as it does for the compiler: at LF, CR LF or CR.
std::vector<llvm::StringRef> lines_of(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_until([](char each) { return each == '\n' || each == '\r'; }));
    text = text.drop_front(lines.back().size());
    text.consume_front("\r");
    text.consume_front("\n");
  }
  return lines;
}

}  // namespace

PathMap::PathMap(const std::vector<std::string>& rules) {
  for (const llvm::StringRef rule : rules) {
    const auto [from, to] = rule.split('=');
    if (from.empty() || to.empty()) throw InputError("--path-map takes OLD=NEW, not " + printable(rule));
    rules_.emplace_back(from.rtrim('/').str() + "/", std::filesystem::absolute(to.str()) / "");
  }
}

std::string PathMap::operator()(const std::string& path) const {
  for (const auto& [from, to] : rules_)
    if (path.starts_with(from))
      return std::filesystem::path(to + path.substr(from.size())).lexically_normal();
  return path;
}

SourceText read_source(const FileCounts& file, const PathMap& moved) {
  const std::string path = moved(file.path);
  SourceText source;
  try {
    if (std::error_code failure; !std::filesystem::is_regular_file(path, failure))
      throw InputError("cannot read " + path + ": " + (failure ? failure.message() : "not a regular file"));
    source.text = read_file(path);
  } catch (const InputError& error) {
    return {"", error.what() + std::string("; if it has moved, use --path-map")};
  }
  if (file.digest == mixed_digest)
    source.notice =
        path + " changed between the runs or units that were summed; counts may be on the wrong lines";
  else if (file.digest && file.digest != source_digest(source.text))
    source.notice = path + " has changed since it was counted; counts may be on the wrong lines";
  return source;
}

Lister::Lister(const Profile& profile, PathMap moved) : moved_(std::move(moved)) {
  const auto add = [&](Kind kind, const Place& place, const std::string& text) {
    remarks_[place.file].insert({place.line, {kind, place.line, printable(text)}});
  };
  for (const Modelled& calls : profile.modelled) add(Kind::Modelled, calls, described(calls));
  for (const Uncounted& gap : profile.uncounted) add(Kind::Uncounted, gap, described(gap));
  for (const Finding& finding : findings_of(profile)) add(Kind::Advice, *finding.saving, finding.text());
}

Listing Lister::operator()(const FileCounts& file) const {
  const SourceText source = read_source(file, moved_);
  const std::vector<llvm::StringRef> texts = lines_of(source.text);
  const auto remarks = remarks_.find(file.path);
  const std::set<unsigned> unreached(file.unreached.begin(), file.unreached.end());

  // Counts are shown even where the text is missing or has become shorter.
  std::map<unsigned, const LineCounts*> lines;
  for (unsigned line = 1; line <= texts.size(); ++line) lines.emplace_hint(lines.end(), line, nullptr);
  for (const LineCounts& counts : file.lines) lines[counts.line] = &counts;
  if (remarks != remarks_.end())
    for (const auto& [line, row] : remarks->second) lines.try_emplace(line);

  Listing listing{source.notice, {}};
  for (const auto& [line, counts] : lines) {
    listing.rows.push_back({unreached.contains(line) ? Kind::Unreached : Kind::Source, line,
                            line - 1 < texts.size() ? shown(texts[line - 1]) : "", counts,
                            counts ? counts->hits : 0, counts ? counts->accessor_bytes : 0});
    if (counts) {
      constexpr unsigned deepest = 20;
      for (const StatementCounts& each : counts->statements) {
        listing.rows.push_back({Kind::Statement, line,
                                std::string(2 * std::min(each.depth, deepest), ' ') + printable(each.text),
                                &each, each.hits});
      }
    }
    if (remarks == remarks_.end()) continue;
    for (const auto& [same, row] : llvm::make_range(remarks->second.equal_range(line)))
      listing.rows.push_back(row);
  }
  return listing;
}

}  // namespace opcount
