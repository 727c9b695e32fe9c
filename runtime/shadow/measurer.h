// Tells which bytes of a footprint count, and whose they are. Each thread has one. It keeps its own copies
// of the stacks and of the blocks that it has met, and takes the lock only to renew those.
#pragma once
#include <unordered_map>

#include "shadow/stacks.h"

namespace opcount::runtime {

using SizeByLine = std::map<LineId, FootprintSize>;

class Measurer {
 public:
  /// The local arrays that count in `rep`, near the bytes that the thread with this stack has touched.
  /// The list is valid until the next call. Where one is taken below, it is by address and disjoint.
  LocalArrays& arrays_near(const Footprint& bytes, Nesting rep, const Stack& own);

  void add(const Footprint& bytes, const LocalArrays& arrays, Footprint& sum);
  /// Without the arrays that do not precede `rep`.
  FootprintSize size_of(const Footprint& bytes, const LocalArrays& arrays, Nesting rep);
  FootprintSize add_by_owner(const Footprint& bytes, const LocalArrays& arrays, SizeByOwner& sizes);
  void add_by_line(const Footprint& lines, const LocalArrays& arrays, SizeByLine& sizes);

 private:
  /// The blocks that overlap a region or a page.
  struct Owners {
    std::vector<Block> blocks;
    bool are_too_many = false;
  };

  template <class Visit>
  void for_each_part(const Footprint& bytes, const LocalArrays& arrays, Visit visit);
  void renew_stacks();
  std::span<const std::shared_ptr<const Stack>> stacks_in(Range range);
  const Owners& owners_in(Range range, unsigned touched_pages);
  FootprintSize attribute(const Region& region, Range limits, Range around, SizeByOwner& sizes);

  Stacks::List stacks_;
  std::uint64_t version_of_stacks_ = 0, version_of_blocks_ = 0;
  std::unordered_map<Address, Owners> owners_;
  LocalArrays arrays_;
};

/// Sorts them by address, and drops those that overlap another.
void put_in_order(LocalArrays& arrays);

}  // namespace opcount::runtime
