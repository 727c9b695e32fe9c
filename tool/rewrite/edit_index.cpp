#include "rewrite/edit_index.h"

#include <algorithm>

namespace opcount {

EditIndex::EditIndex(std::span<const Edit> edits) {
  for (const Edit& edit : edits) {
    if (!edit.before.empty()) opening_[edit.range.first].push_back(&edit);
    if (!edit.after.empty()) closing_[edit.range.last].push_back(&edit);
    for (unsigned token = edit.range.first; edit.replaces && token <= edit.range.last; ++token)
      dropped_[token] = &edit;
  }
  for (auto& [token, list] : opening_)
    std::ranges::sort(list, {}, [](const Edit* edit) { return std::pair(~edit->range.last, edit); });
  for (auto& [token, list] : closing_)
    std::ranges::sort(list, {}, [](const Edit* edit) { return std::pair(edit->range.first, edit); });
}

const EditIndex::List& EditIndex::at(const std::map<unsigned, List>& lists, unsigned token) {
  static const List empty;
  const auto found = lists.find(token);
  return found == lists.end() ? empty : found->second;
}

EditIndex::List EditIndex::inside(TokenRange range, std::size_t opened, std::size_t closed) const {
  List found;
  const auto collect = [&](const std::map<unsigned, List>& lists, unsigned edge, std::size_t claimed) {
    for (auto at = lists.lower_bound(range.first); at != lists.end() && at->first <= range.last; ++at)
      found.insert(found.end(), at->second.begin() + (at->first == edge ? claimed : 0), at->second.end());
  };
  collect(opening_, range.first, opened);
  collect(closing_, range.last, closed);
  for (auto at = dropped_.lower_bound(range.first); at != dropped_.end() && at->first <= range.last; ++at)
    if (!at->second->range.contains(range)) found.push_back(at->second);
  return found;
}

std::set<unsigned> EditIndex::edited_tokens() const {
  std::set<unsigned> tokens;
  for (const auto& [token, list] : opening_) tokens.insert(token);
  for (const auto& [token, list] : closing_) tokens.insert(token);
  for (const auto& [token, edit] : dropped_) tokens.insert(token);
  return tokens;
}

}  // namespace opcount
