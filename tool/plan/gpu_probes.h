// Work of device code whose amount or addresses a probe must work out from several operands: inline PTX,
// asynchronous copies and the tiles of tensor cores.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "plan/source.h"
#include "table/table.h"

namespace opcount {

/// An expression in which each `$` stands for a copy of the next of `parts`.
struct CopiedExpression {
  std::string text;
  std::vector<TokenRange> parts = {};

  CopiedExpression operator+(CopiedExpression more) const {
    more.parts.insert(more.parts.begin(), parts.begin(), parts.end());
    return {text + more.text, more.parts};
  }
  auto operator<=>(const CopiedExpression&) const = default;
};

struct GpuProbe {
  enum class Kind {
    Steps,  ///< Counts `each`, `amount` times.
    Bytes,  ///< Marks `amount` bytes, from `offset` past the address that `range` gives.
    Tile,   ///< Marks the rows of a fragment. `range` is the callee, with the opening parenthesis.
  };

  Kind kind{};
  Where where;
  CopiedExpression amount = {};
  std::map<Quantity, std::uint64_t> each = {};
  TokenRange range = {};
  AccessMode mode{};
  std::int64_t offset = 0;
  std::uint64_t unit = 0;  ///< The usual `amount`, to which the address is aligned; or 0.
  unsigned position = 0;   ///< Tells the equal instructions of one statement apart.
  auto operator<=>(const GpuProbe&) const = default;
};

}  // namespace opcount
