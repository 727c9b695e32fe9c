#include "plan/shortcuts.h"

#include <algorithm>

namespace opcount {
namespace {

bool merge(Shortcut& kept, const Shortcut& other) {
  if (kept.covers.size() != other.covers.size()) return false;
  for (std::size_t at = 0; at < kept.covers.size(); ++at) {
    Cover& own = kept.covers[at];
    const Cover& others = other.covers[at];
    if (own.mode != others.mode || !kept.scale.agree(own.offset, other.scale, others.offset) ||
        !kept.scale.agree(own.size, other.scale, others.size))
      return false;
    own.stride =
        own.arms == others.arms ? kept.scale.common(own.stride, other.scale, others.stride) : std::nullopt;
  }
  kept.carriers.insert(other.carriers.begin(), other.carriers.end());
  return true;
}

}  // namespace

bool Scale::agree(std::int64_t own, Scale other, std::int64_t others) const {
  if (nominal == 0 || other.nominal == 0) return nominal == other.nominal && own == others;
  return own * other.nominal == others * nominal;
}

std::optional<Stride> Scale::common(std::optional<Stride> own, Scale other,
                                    std::optional<Stride> others) const {
  if (!own || !others) return std::nullopt;
  const bool may_wrap = own->may_wrap || others->may_wrap;
  if (own->bytes && others->bytes && agree(*own->bytes, other, *others->bytes))
    return Stride{own->bytes, may_wrap};
  return may_wrap ? std::nullopt : std::optional(Stride{});
}

void Shortcuts::keep_common(const ByAccess& more) {
  for (const auto& [key, other] : more) {
    const auto [entry, is_new] = all_.try_emplace(key, other);
    if (!is_new && entry->second && (!other || !merge(*entry->second, *other))) entry->second.reset();
  }
}

const Shortcut* Shortcuts::of(AccessKey key) const {
  const auto found = all_.find(key);
  if (found == all_.end() || !found->second) return nullptr;
  const auto is_kept = [&](AccessKey carrier) { return of(carrier) != nullptr; };
  return std::ranges::all_of(found->second->carriers, is_kept) ? &*found->second : nullptr;
}

bool Shortcuts::is_run(const Cover& cover) const {
  const auto agrees = [&](const Cover& other) {
    return other.mode == cover.mode && other.arms == cover.arms && other.stride &&
           other.stride->bytes.has_value() == cover.stride->bytes.has_value();
  };
  return cover.stride && std::ranges::all_of(cover.arms, [&](AccessKey arm) {
           return of(arm) && std::ranges::any_of(of(arm)->covers, agrees);
         });
}

}  // namespace opcount
