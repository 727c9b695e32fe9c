#include "plan/token_text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace opcount {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return llvm::is_contained(words, text);
}

bool ends_an_operand(std::string_view text) {
  return !text.empty() && (llvm::isAlnum(text.back()) || llvm::StringRef("_)]'\".").contains(text.back())) &&
         !is_one_of(text, {"if", "for", "while", "switch", "return", "else", "case", "do"});
}

bool is_spaced(std::string_view earlier, std::string_view previous, std::string_view next) {
  if (is_one_of(previous, {"(", "[", ".", "->", "::", "!", "~"})) return false;
  if (is_one_of(next, {")", "]", ",", ";", ".", "->"})) return false;
  if (is_one_of(next, {"(", "[", "::", "++", "--"}) && ends_an_operand(previous)) return false;
  const bool follows_prefix = is_one_of(previous, {"-", "+", "*", "&", "++", "--"}) &&
                              !ends_an_operand(earlier) && !is_one_of(earlier, {"++", "--"});
  return !follows_prefix || previous.back() == next.front();
}

}  // namespace

std::string token_text(const Source& source, TokenRange range, std::size_t longest) {
  std::string text;
  std::string_view earlier, previous;
  for (unsigned token = range.first; range && token <= range.last; ++token) {
    const std::string_view next = source.text_of(token);
    if (next.empty()) continue;
    if (text.size() + next.size() > longest) return text + "...";
    if (!text.empty() && is_spaced(earlier, previous, next)) text += ' ';
    text += next;
    earlier = std::exchange(previous, next);
  }
  return text;
}

}  // namespace opcount
