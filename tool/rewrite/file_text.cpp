#include "rewrite/file_text.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "rewrite/output_tokens.h"

namespace opcount {

using Kind = Directive::Kind;

void FileText::replace(unsigned begin, unsigned end, std::string text) {
  changes_.push_back({begin, end, std::move(text)});
}

void FileText::insert_lines(unsigned offset, const std::string& lines) {
  insert(offset, lines + resuming_at(*file_, offset));
}

void FileText::insert_statements(unsigned after, unsigned offset, const std::string& statements) {
  unsigned position = offset, reached = offset;
  int depth = 0;
  bool passed_filler = false, at_directive = false;
  // Any token that is written between two of the parser's expands to nothing, or to a pragma.
  const auto pass_code_from = [&](unsigned begin) {
    const auto token = std::ranges::lower_bound(file_->written_tokens, begin);
    if (token == file_->written_tokens.end() || *token >= reached) return;
    passed_filler = depth > 0;
    if (depth == 0) position = *token, at_directive = false;
  };
  bool stopped = false;
  for (const Directive& directive : file_->directives_between(after, offset) | std::views::reverse) {
    const auto code = std::ranges::lower_bound(file_->skipped, directive.end, {}, &SkippedCode::begin);
    const bool has_skipped_code = code != file_->skipped.end() && code->begin < reached;
    stopped = has_skipped_code && code->has_statements;
    if (stopped) break;
    pass_code_from(directive.end);
    stopped = directive.kind == Kind::FirstInBlockPragma || directive.kind == Kind::Include ||
              (depth == 0 && (directive.kind == Kind::If || directive.kind == Kind::Else));
    if (stopped) break;
    passed_filler |= has_skipped_code || directive.kind == Kind::Pragma;
    depth += (directive.kind == Kind::EndIf) - (directive.kind == Kind::If);
    reached = directive.begin;
    if (passed_filler && depth == 0) position = directive.begin, at_directive = true, passed_filler = false;
  }
  if (!stopped) pass_code_from(after);
  const auto own = file_->directives_between(position, position + 1);
  if (at_directive || !own.empty())
    insert_lines(position, statements);
  else
    insert(position, statements);
}

std::string FileText::result() const {
  std::vector<Change> changes = changes_;
  // A compiler that skips a branch skips the #line in it, but still counts the lines that were added there.
  std::set<unsigned> lengthened;
  const auto lengthen_around = [&](unsigned offset) {
    for (unsigned branch = file_->branch_at(offset); branch != none;
         branch = file_->directives[branch].opener)
      lengthened.insert(branch);
  };
  for (const Change& change : changes_)
    if (change.text.find("\n#line ") != std::string::npos) lengthen_around(change.begin);
  for (unsigned index = 0; index < file_->directives.size(); ++index) {
    const Directive& directive = file_->directives[index];
    if ((directive.kind != Kind::Else && directive.kind != Kind::EndIf) ||
        !lengthened.contains(directive.opener))
      continue;
    if (directive.kind == Kind::Else) lengthened.insert(index);
    changes.insert(changes.begin(), {directive.end, directive.end, resuming_at(*file_, directive.end)});
  }

  std::vector<std::size_t> order(changes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t at) { return std::tuple(changes[at].begin, changes[at].end, at); });
  std::string text;
  const auto append = [&](std::string_view more) {
    if (!text.empty() && !more.empty() && would_fuse(text.back(), more.front())) text += ' ';
    text += more;
  };
  // A byte order mark is allowed only at the very start, where the copy has its own lines.
  unsigned copied = file_->text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (const std::size_t at : order) {
    const Change& change = changes[at];
    if (change.begin < copied) continue;
    append(file_->text.substr(copied, change.begin - copied));
    append(change.text);
    copied = change.end;
  }
  append(file_->text.substr(copied));
  return text;
}

}  // namespace opcount
