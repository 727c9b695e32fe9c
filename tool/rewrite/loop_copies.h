// The text of the copies that sample a loop's accesses. sweep_probes.h has the macros that it uses.
#pragma once
#include <string>
#include <vector>

#include "plan/plan.h"
#include "rewrite/speller.h"

namespace opcount {

struct Sample {
  enum class Kind { Access, Element, AccessorCall, CalleeCall, FlaggingCall };

  Kind kind;
  TokenRange range;
  unsigned site = none;  ///< Of an access or an element.
};
using Samples = std::vector<Sample>;

/// Loops inside one another, outermost first, and the samples of the last one's body.
struct Nest {
  std::vector<const Loop*> loops;
  const Sweeps* sweeps = nullptr;  ///< The first loop's, or those of the callee that they are in.
  Samples samples;
};

class LoopCopies {
 public:
  explicit LoopCopies(const Speller& speller) : speller_(speller) {}

  /// Goes before the first loop of the nest.
  std::string of_nest(const Nest& nest) const;
  /// Goes in the branch where a callee samples itself. Its caller's loops become the nest's outer ones.
  std::string of_callees_nest(const Nest& nest, const Regular& around) const;
  /// Goes before the loop, for what its test reads on every trip.
  std::string of_condition(const Loop& loop, const Samples& samples) const;
  /// Goes before a loop that runs in strips, to count its trips.
  std::string of_trips(const Loop& loop) const;
  /// Goes after each strip, for one conditional access or call.
  std::string of_flagged(const Loop& loop, unsigned bit, const Samples& samples) const;
  /// Goes after each strip, for the conditional accesses of the loop's callee.
  std::string of_flagging_call(const Loop& loop) const;
  /// The samples with the locals that they need, in their order in the source.
  std::string of_statements(const Regular& regular, const Samples& samples, bool sweeps_rows = false,
                            std::span<const Bump> bumps = {}) const;

 private:
  std::string locals_before(const Loop& loop, const Regular& around) const;
  std::string level(const Nest& nest, std::size_t index) const;
  std::string range_level(const Loop& loop, unsigned index, bool names_element,
                          const std::string& inside) const;
  std::string counted_level(const Loop& loop, unsigned index, const Sweeps& sweeps,
                            const std::string& inside) const;
  std::string start(const Loop& loop, std::span<const Bump> bumps) const;
  std::string sample(const Sample& sample, const std::string& probe, std::span<const Bump> bumps) const;

  const Speller& speller_;
};

/// Declares the loop's variables again, since a copy of a header must not change the program's.
std::string own_variables(const Loop& loop, std::span<const Bump> bumps = {});

}  // namespace opcount
