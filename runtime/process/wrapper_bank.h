// The counters of the wrapper types, which learn their lines while the program runs.
#pragma once
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "shadow/planes.h"

namespace opcount::runtime {

/// One thread's part of the wrappers' unit.
struct WrapperBank {
  struct Key {
    const __opcount_unit* unit;  ///< The instrumented unit in which it is, if any.
    const char* file;
    unsigned line;
    Quantity quantity;
    std::uint64_t bytes;  ///< Of an access.
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return reinterpret_cast<std::uintptr_t>(key.file) + key.line * 16411ULL +
             static_cast<unsigned>(key.quantity);
    }
  };

  struct Known {
    unsigned position;  ///< Among the counters and the sites.
    const Plane* plane;
  };

  std::unordered_map<Key, Known, Hash> known;
  std::vector<std::uint64_t> counters;
};

}  // namespace opcount::runtime
