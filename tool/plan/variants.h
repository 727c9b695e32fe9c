// Telling a node's visits apart, where a template's instantiations count differently.
#pragma once
#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "plan/plan.h"

namespace opcount {

/// The arithmetic of keys, as in template_probes.h.
constexpr unsigned mix_keys(unsigned a, unsigned b) { return (a * 1021U + b + 1U) % 1000003U; }
unsigned key_of_list(std::span<const unsigned> keys);

/// What every visit counts.
Tally common_tally(const std::vector<Visit>& visits);
Tally without(Tally tally, const Tally& part);

/// Numbers the distinct values in the order in which they are first seen.
template <class T>
unsigned class_of(std::vector<T>& known, const T& value) {
  const auto found = std::ranges::find(known, value);
  if (found != known.end()) return found - known.begin();
  known.push_back(value);
  return known.size() - 1;
}

struct Selector {
  struct Look {
    Feature feature;
    bool in_detail = false;
  };

  std::vector<Look> looks;
  /// From the key of the looks to a class. A key that visits of different classes share is left out.
  std::map<unsigned, unsigned> classes;
  bool is_partial = false;  ///< Some key was left out.
};

/// Finds few features that separate the visits of different classes; `classes` has one for each visit.
Selector select_by_features(const std::vector<Visit>& visits, const std::vector<unsigned>& classes);

}  // namespace opcount
