// What lets accesses do without probes of their own. A shortcut only observes: it changes which addresses
// are noted and when they are marked, never what the program evaluates.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "plan/source.h"
#include "table/table.h"

namespace opcount {

/// A pointer that is itself loaded from memory has two probes around the same tokens.
struct AccessKey {
  TokenRange range;
  bool is_of_pointee = false;
  auto operator<=>(const AccessKey&) const = default;
};

/// How far an access moves from one trip of a loop to the next.
struct Stride {
  std::optional<std::int64_t> bytes;  ///< None where only the run can tell.
  bool may_wrap = false;              ///< A 32-bit index is affine only modulo 2^32.

  bool needs_sum() const { return !bytes || may_wrap; }
};

/// Bytes, as they are where the accessed object has the size `nominal`. In another instantiation they grow
/// with that object. They are absolute where it is 0.
struct Scale {
  std::int64_t nominal = 0;

  bool agree(std::int64_t own, Scale other, std::int64_t others) const;
  /// One that suits both, if any does.
  std::optional<Stride> common(std::optional<Stride> own, Scale other, std::optional<Stride> others) const;
};

/// Adjacent bytes that are certain to be accessed along with an access, from its own address on.
struct Cover {
  AccessMode mode{};
  std::int64_t offset = 0, size = 0;
  bool is_own = false;                ///< Just the access itself.
  std::optional<Stride> stride = {};  ///< If it is a run of the innermost loop.
  bool makes_rows = false;            ///< Its runs seem to lie at a fixed distance from each other.
  /// If each trip makes just one of these accesses, they all note their covers of this mode in one run.
  std::set<AccessKey> arms = {};
};

/// What stands for an access's probe: the covers that it marks, and those of other accesses that mark it.
struct Shortcut {
  Scale scale;
  std::vector<Cover> covers;
  std::set<AccessKey> carriers;
};

/// Of a function's accesses. One with no entry, or an empty one, keeps its probe.
class Shortcuts {
 public:
  using ByAccess = std::map<AccessKey, std::optional<Shortcut>>;

  /// Keeps what also holds in another instantiation.
  void keep_common(const ByAccess& more);
  void drop(AccessKey key) { all_[key].reset(); }
  /// Null if it keeps its probe, as it does when one of its carriers has lost its shortcut.
  const Shortcut* of(AccessKey key) const;
  /// Whether it has a stride, and so have those with which it is to share its run.
  bool is_run(const Cover& cover) const;

 private:
  ByAccess all_;
};

/// A call of an instrumented function that a loop makes, itself or through others.
struct LoopCall {
  enum class When { EveryTest, EveryTrip, Sometimes, Outside /* in its header, where it offers no runs */ };
  struct Access {
    Scale scale;
    Stride stride;
  };

  TokenRange callee;  ///< Its body.
  When when{};
  std::map<AccessKey, Access> runs;  ///< The callee's accesses that are affine in the loop.
};

}  // namespace opcount
