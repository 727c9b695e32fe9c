#include "parse/cuda_text.h"

#include "parse/clang.h"

namespace opcount {

const RawToken& RawTokens::operator[](std::size_t at) const {
  static const RawToken nothing;
  return at < list.size() ? list[at] : nothing;
}

unsigned RawTokens::partner(unsigned at) const {
  const auto depth_of = [&](unsigned token) {
    const std::string_view word = text(token);
    return (word == "(" || word == "[" || word == "{") - (word == ")" || word == "]" || word == "}");
  };
  const int step = depth_of(at);
  for (int depth = 0; step != 0 && at < size(); at += step)
    if ((depth += depth_of(at)) == 0) return at;
  return none;
}

std::string RawTokens::joined(unsigned first, unsigned end) const {
  std::string line;
  for (unsigned at = first; at < end && at < size(); ++at)
    line.append(at > first && list[at - 1].end() != list[at].begin ? " " : "").append(list[at].text);
  return line;
}

RawFile::RawFile(std::string_view text) : text(text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
  language.RawStringLiterals = language.CUDA = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const auto raw = [&] {
      unsigned begin = lexer.getCurrentBufferOffset() - token.getLength();
      // Clang takes a line splice right before a token for a part of it.
      while (text[begin] == '\\' && (text[begin + 1] == '\n' || text[begin + 1] == '\r'))
        begin += text.substr(begin + 1, 2) == "\r\n" ? 3 : 2;
      return RawToken{text.substr(begin, lexer.getCurrentBufferOffset() - begin), begin,
                      token.is(clang::tok::raw_identifier)};
    };
    if (token.isNot(clang::tok::hash) || !token.isAtStartOfLine()) {
      code.list.push_back(raw());
      continue;
    }
    RawDirective& directive = directives.emplace_back();
    lexer.setParsingPreprocessorDirective(true);
    for (; token.isNot(clang::tok::eod); lexer.LexFromRawLexer(token)) directive.tokens.list.push_back(raw());
    directive.end = lexer.getCurrentBufferOffset();
    if (text.substr(directive.end - 1, 2) == "\r\n") ++directive.end;
  }
}

void RawFile::replace(unsigned begin, unsigned end, std::string with) {
  for (unsigned at = begin; at < end; ++at) {
    if (text[at] != '\n') continue;
    const bool is_spliced = llvm::StringRef(text.substr(0, at)).rtrim('\r').ends_with("\\");
    with += is_spliced ? " \\\n" : "\n";
  }
  const auto place = [](const Change& change) { return std::pair(change.begin, change.end); };
  changes_.insert(std::ranges::upper_bound(changes_, std::pair(begin, end), {}, place),
                  {begin, end, std::move(with)});
}

unsigned RawFile::line_at(unsigned offset) const { return 1 + llvm::count(text.substr(0, offset), '\n'); }

/// An insertion at `end` is left to the span that begins there.
std::string RawFile::changed(unsigned begin, unsigned end) const {
  std::string result;
  for (const Change& change : changes_) {
    if (change.begin < begin || (change.begin >= end && end < text.size())) continue;
    result.append(text.substr(begin, change.begin - begin)).append(change.with);
    begin = change.end;
  }
  return result.append(text.substr(begin, std::max(begin, end) - begin));
}

std::string RawFile::result(const std::vector<TextSpan>& spans, std::vector<LineOrigin>& origins) const {
  if (spans.size() == 1) return changed(0, text.size());
  std::string whole;
  const auto add_lines = [&](const std::string& lines, LineOrigin first, unsigned step) {
    whole += lines + "\n";
    origins.push_back(first);
    for (auto more = llvm::count(lines, '\n'); more > 0; --more)
      origins.push_back({origins.back().line + step, /*is_new=*/step == 0});
  };
  unsigned line = 1;
  for (const TextSpan& span : spans) {
    if (!span.lines.empty()) {
      add_lines(span.lines, {line, /*is_new=*/true}, 0);
      continue;
    }
    line = line_at(span.begin);
    if (span.begin > 0) add_lines("#line " + std::to_string(line), {line, /*is_new=*/true}, 0);
    const bool continues_line = span.begin > 0 && text[span.begin - 1] != '\n';
    add_lines(changed(span.begin, span.end), {line, continues_line}, 1);
    line = origins.back().line;
  }
  return whole;
}

}  // namespace opcount
