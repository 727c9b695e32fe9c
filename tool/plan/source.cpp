#include "plan/source.h"

#include <algorithm>

namespace opcount {

unsigned SourceFile::line_at(unsigned offset) const {
  return std::ranges::upper_bound(line_starts, offset) - line_starts.begin();
}

unsigned SourceFile::presumed_line_at(unsigned offset) const {
  int shift = 0;
  for (const auto& [from, by] : renumberings)
    if (from <= offset) shift = by;
  return line_at(offset) + shift;
}

std::span<const Directive> SourceFile::directives_between(unsigned begin, unsigned end) const {
  const auto first = std::ranges::lower_bound(directives, begin, {}, &Directive::begin);
  return {first, std::max(first, std::ranges::lower_bound(directives, end, {}, &Directive::begin))};
}

unsigned SourceFile::branch_at(unsigned offset) const {
  const std::size_t before = directives_between(0, offset).size();
  if (before == 0) return none;
  const Directive& latest = directives[before - 1];
  if (latest.kind == Directive::Kind::If || latest.kind == Directive::Kind::Else) return before - 1;
  unsigned branch = latest.opener;
  if (latest.kind != Directive::Kind::EndIf || branch == none) return branch;
  while (directives[branch].kind == Directive::Kind::Else) branch = directives[branch].opener;
  return directives[branch].opener;
}

bool SourceFile::has_alternative(unsigned branch) const {
  return directives[branch].kind == Directive::Kind::Else ||
         std::any_of(directives.begin() + branch, directives.end(), [&](const Directive& directive) {
           return directive.kind == Directive::Kind::Else && directive.opener == branch;
         });
}

TokenRange Source::group_of(unsigned token) const {
  const auto is_same = [&](unsigned other) {
    return tokens[other].where.file == tokens[token].where.file && tokens[other].begin == tokens[token].begin;
  };
  TokenRange group{token, token};
  while (group.first > 0 && is_same(group.first - 1)) --group.first;
  while (group.last + 1 < tokens.size() && is_same(group.last + 1)) ++group.last;
  return group;
}

bool Source::has_conditional(TokenRange range) const {
  const Token &first = tokens[range.first], &last = tokens[range.last];
  return first.where.file != last.where.file ||
         std::ranges::any_of(files[first.where.file].directives_between(first.begin, last.end),
                             &Directive::is_conditional);
}

}  // namespace opcount
