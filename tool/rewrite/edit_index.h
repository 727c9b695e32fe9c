// Edits, looked up by token.
#pragma once
#include <map>
#include <set>
#include <span>
#include <vector>

#include "plan/plan.h"

namespace opcount {

/// Where edits open and close. Of two on the same tokens, the earlier is the outer.
class EditIndex {
 public:
  using List = std::vector<const Edit*>;

  explicit EditIndex(std::span<const Edit> edits);

  /// Outermost first, both.
  const List& opening_at(unsigned token) const { return at(opening_, token); }
  const List& closing_at(unsigned token) const { return at(closing_, token); }
  bool drops(unsigned token) const { return dropped_.contains(token); }

  /// The edits that open or close in `range`, but for the outermost `opened` and `closed` at its ends.
  List inside(TokenRange range, std::size_t opened, std::size_t closed) const;
  std::set<unsigned> edited_tokens() const;

 private:
  static const List& at(const std::map<unsigned, List>& lists, unsigned token);

  std::map<unsigned, List> opening_, closing_;
  std::map<unsigned, const Edit*> dropped_;
};

}  // namespace opcount
