// A set of bytes for each way of touching them, in pages that are made on demand.
#pragma once
#include <vector>

#include "memory/page.h"

namespace opcount::runtime {

class Footprint {
 public:
  void add(Range range, AccessMode mode);
  /// `count` elements of `size` bytes, `stride` bytes apart.
  void add_strided(Address first, Address stride, std::uint64_t count, Address size, AccessMode mode);
  /// A bit for each `1 << shift` bytes from `first`, a multiple of that, on.
  void add_bits(Address first, std::span<const Word> bits, unsigned shift, AccessMode mode);
  void add(const Page& page) { page_at(page.range().begin).add(page); }
  void add(const Footprint& other) {
    for (const Page& page : other.pages_) add(page);
  }
  void add_within(const Page& page, Range limits);

  /// Takes time in proportion to the pages touched.
  void clear();

  bool operator==(const Footprint& other) const { return pages_ == other.pages_; }
  bool empty() const { return pages_.empty(); }
  const std::vector<Page>& pages() const { return pages_; }
  FootprintSize size() const;

 private:
  Page& page_at(Address start) {
    return latest_ < pages_.size() && pages_[latest_].range().begin == start ? pages_[latest_]
                                                                             : find_page(start);
  }
  Page& find_page(Address start);
  std::size_t slot_of(Address start) const;

  std::vector<Page> pages_;
  std::vector<std::uint32_t> slots_;  ///< Open addressing: 1 + a position in `pages_`, or 0.
  std::size_t latest_ = 0;
};

}  // namespace opcount::runtime
