#include "parse/marks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace opcount {

llvm::Expected<std::optional<Mark>> read_mark(llvm::StringRef comment) {
  if (comment.starts_with("/*")) comment.consume_back("*/");
  comment = comment.ltrim("/*!").trim();
  const auto [prefix, after_prefix] = llvm::getToken(comment, ": \t");
  const bool has_colon = after_prefix.ltrim().starts_with(":");
  const auto [word, rest] = llvm::getToken(after_prefix.ltrim(": \t"));
  const auto kind = llvm::StringSwitch<std::optional<Mark::Kind>>(word)
                        .Case("kernel", Mark::Kind::Kernel)
                        .Case("steps", Mark::Kind::Steps)
                        .Case("launch", Mark::Kind::Launch)
                        .Case("skip", Mark::Kind::Skip)
                        .Default(std::nullopt);
  const bool near_prefix = prefix.size() < 10 && prefix.edit_distance_insensitive("opcount") <= 2;
  const bool is_ours = prefix == "opcount" && has_colon;
  if (!is_ours && !(near_prefix && kind && (has_colon || prefix == "opcount"))) return std::nullopt;

  // A remark may follow in a comment of its own.
  const llvm::StringRef name = rest.split("//").first.trim();
  if (!is_ours || !kind || (kind == Mark::Kind::Kernel) == name.empty()) {
    return llvm::createStringError(
        "`" + comment.split('\n').first +
        "` is no mark; write `opcount:` and then `kernel NAME`, `steps`, `launch` or `skip`");
  }
  return Mark{*kind, name.str(), {}, none};
}

}  // namespace opcount
