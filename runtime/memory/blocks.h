// Who owns which addresses: heap blocks and named arrays.
#pragma once
#include <compare>
#include <map>

#include "memory/footprint.h"

namespace opcount::runtime {

class Unit;

/// Where a block was allocated, or an array declared.
struct Owner {
  enum class Kind { Heap, Static, Local, Other };
  Kind kind = Kind::Other;
  Unit* unit = nullptr;
  unsigned index = none;  ///< A place of the unit's table for the heap, otherwise one of its arrays.

  auto operator<=>(const Owner&) const = default;
};

struct Block {
  Range range;
  Owner owner;

  bool operator==(const Block&) const = default;
};

using SizeByOwner = std::map<Owner, FootprintSize>;

class Blocks {
 public:
  /// Replaces whatever it overlaps, which must have been freed.
  void add(const Block& block);
  void remove(Address begin) { version_ += blocks_.erase(begin); }
  /// Changes with the blocks.
  std::uint64_t version() const { return version_; }

  template <class Visit>
  void for_each_in(Range range, Visit visit) const {
    for (auto at = first_ending_after(range.begin); at != blocks_.end() && at->first < range.end; ++at)
      visit(at->second);
  }
  /// The block that holds `address`, or else the ownerless gap around it.
  Block around(Address address) const;

  /// Adds the bytes of `page` that lie in blocks to their owners, and returns their sum.
  FootprintSize attribute(const Footprint::Page& page, SizeByOwner& sizes) const;

 private:
  using ByAddress = std::map<Address, Block>;
  ByAddress::const_iterator first_ending_after(Address address) const;

  ByAddress blocks_;
  std::uint64_t version_ = 0;
};

}  // namespace opcount::runtime
