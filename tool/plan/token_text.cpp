#include "plan/token_text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace opcount {
namespace {

bool ends_an_operand(std::string_view text) {
  return !text.empty() && (llvm::isAlnum(text.back()) || llvm::StringRef("_)]'\".").contains(text.back())) &&
         !llvm::is_contained({"if", "for", "while", "switch", "return", "else", "case", "do"}, text);
}

bool is_spaced(std::string_view earlier, std::string_view previous, std::string_view next) {
  if (llvm::is_contained({"(", "[", ".", "->", "::", "!", "~"}, previous)) return false;
  if (llvm::is_contained({")", "]", ",", ";", ".", "->"}, next)) return false;
  if (llvm::is_contained({"(", "[", "::", "++", "--"}, next) && ends_an_operand(previous)) return false;
  const bool follows_prefix = llvm::is_contained({"-", "+", "*", "&", "++", "--"}, previous) &&
                              !ends_an_operand(earlier) && !llvm::is_contained({"++", "--"}, earlier);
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
