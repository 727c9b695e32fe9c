// Who owns which addresses: heap blocks and named arrays.
#pragma once
#include <atomic>
#include <compare>
#include <map>
#include <set>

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
  void remove(Address begin);
  /// The block still owns its bytes until `remove_released`, since an open rep may have touched them.
  void release(Address begin);
  void remove_released();
  /// Changes with the blocks. May be read without the lock.
  std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }

  template <class Visit>
  void for_each_in(Range range, Visit visit) const {
    for (auto at = first_ending_after(range.begin); at != blocks_.end() && at->first < range.end; ++at)
      visit(at->second);
  }
  /// The block that holds `address`, or else the ownerless gap around it.
  Block around(Address address) const;

  /// Adds the bytes of `page` that lie in blocks to their owners, and returns their sum.
  FootprintSize attribute(const Page& page, SizeByOwner& sizes) const;

 private:
  using ByAddress = std::map<Address, Block>;
  void change() { version_.store(version() + 1, std::memory_order_relaxed); }
  ByAddress::const_iterator first_ending_after(Address address) const;

  ByAddress blocks_;
  std::set<Address> released_;
  std::atomic<std::uint64_t> version_ = 0;
};

}  // namespace opcount::runtime
