// The accesses that need no probe inside their loop, since they are affine in it.
#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/source.h"

namespace opcount {

/// What a copy of some statements must evaluate to sample them.
struct Regular {
  std::set<TokenRange> locals;  ///< Declarations that are harmless to repeat.
  std::set<TokenRange> accesses;
  std::set<TokenRange> accessor_calls;  ///< Whose own accesses are as regular.
  std::set<TokenRange> callee_calls;    ///< To the functions of `Callees`.

  bool has_samples() const { return !accesses.empty() || !accessor_calls.empty() || !callee_calls.empty(); }
  bool has_samples_of(const Regular& other) const;
  void keep_common(const Regular& other);
};

/// What is made only on some trips: one access or call each, by its tokens.
using Conditional = std::map<TokenRange, Regular>;

/// A step that is written in a loop's body or test, such as the `p++` of `*p++ = 0`.
struct Bump {
  TokenRange range;
  std::string variable;
  bool is_in_test = false;
  bool is_outer = true;  ///< The variable was declared before the loop.

  bool operator==(const Bump&) const = default;
};

/// What can be marked before one loop, or after each of its strips.
struct Sweeps {
  /// Made on every trip, and affine in all the loops on the way there. By the header of this loop, or of one
  /// inside it whose trips are always the same.
  std::map<TokenRange, Regular> bodies;
  Regular condition;  ///< The same on every trip.
  Conditional conditional;
  Conditional flagging_calls;  ///< Made on every trip, to callees that may flag their conditional accesses.
  std::set<TokenRange> flagging_callees;  ///< Their bodies, in any instantiation.
  std::vector<Bump> bumps;
  bool may_wrap = false;         ///< An index is affine only modulo 2^32.
  bool calls_accessors = false;  ///< A copy may.
  bool calls_loops = false;      ///< A callee has some, which outside a launch are launches of their own.

  /// For another instantiation.
  void keep_common(const Sweeps& other);
};

/// A function with side effects that a loop calls on every trip, and that samples itself when asked.
struct Callee {
  Regular regular;     ///< In every call that asks.
  Sweeps loops;        ///< The bodies of those whose trips are the same in each call.
  std::string result;  ///< What it returns when it only samples.

  std::optional<Conditional> conditional = {};  ///< In every call that can come from a loop in strips.

  bool has_samples() const;
  bool has_samples_of(const Callee& other) const;
  void keep_common(const Callee& other);
};
using Callees = std::map<TokenRange, Callee>;  ///< By their bodies.

}  // namespace opcount
