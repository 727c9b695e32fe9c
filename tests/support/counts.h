// The figures of a counts.json, under flat names: "hits", "fp64.add", "by_rep.read".
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

namespace opcount::test {

using Figures = std::map<std::string, std::uint64_t>;

/// Only the figures named <type>.<operation>.
Figures operations_in(Figures figures);

/// What the run never reached has no figures.
class Counts {
 public:
  explicit Counts(nlohmann::json counts) : json(std::move(counts)) {}

  /// With "allocations.count" and "allocations.bytes", and the number of "uncounted" entries.
  Figures totals() const;
  /// "uncounted" is 1 if the line is listed there.
  Figures line(const std::filesystem::path& file, unsigned number) const;
  /// "uncounted" is the number of entries that the kernel reached.
  Figures kernel(const std::string& name) const;
  /// Summed over overloads.
  Figures function(const std::string& name) const;

  nlohmann::json json;
};

}  // namespace opcount::test
