#include "analyze/advice/advice.h"

#include "analyze/effects/library.h"
#include "plan/token_text.h"

namespace opcount {

using namespace clang;

namespace {

auto identity(const Advice& advice) { return std::tie(advice.token, advice.kind, advice.text); }

}  // namespace

std::string quoted(const Expr& expression, const Unit& unit) {
  constexpr std::size_t longest = 80;
  return "`" + token_text(unit.source, unit.range_of(expression), longest) + "`";
}

void Adviser::read(const FunctionDecl& function) {
  const Stmt& body = *function.getBody();
  const auto [known, is_first] = by_body_.try_emplace(unit_.range_of(body));
  std::vector<Advice>& agreed = known->second;
  if ((!is_first && agreed.empty()) || isa<CoroutineBodyStmt>(body) || is_behind_a_model(function, unit_))
    return;

  std::vector<Advice> found;
  find_needless_accesses(body, unit_, effects_, found);
  find_unused_values(body, unit_, effects_, found);
  std::erase_if(found, [&](const Advice& each) { return patterns_.is_skipped(each.token); });
  std::ranges::sort(found, {}, identity);
  if (is_first) {
    agreed = std::move(found);
    return;
  }
  std::vector<Advice> common;
  for (Advice& each : agreed) {
    const auto same = std::ranges::lower_bound(found, identity(each), {}, identity);
    if (same == found.end() || identity(*same) != identity(each)) continue;
    each.operations = std::min(each.operations, same->operations);
    each.bytes = std::min(each.bytes, same->bytes);
    common.push_back(std::move(each));
  }
  agreed = std::move(common);
}

std::vector<Advice> Adviser::advice() const {
  std::vector<Advice> all;
  for (const auto& [body, agreed] : by_body_) llvm::append_range(all, agreed);
  return all;
}

}  // namespace opcount
