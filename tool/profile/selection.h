// Narrowing a profile to what the user asked about, and ordering it.
#pragma once
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "profile/profile.h"

namespace opcount {

enum class Measure { Operations, Flops, Bytes, Hits };

constexpr auto measure_names = std::to_array<std::string_view>({"operations", "flops", "bytes", "hits"});
constexpr std::string_view name_of(Measure by) { return measure_names[static_cast<std::size_t>(by)]; }

/// The `hits` of a function are its calls, and those of a kernel its reps.
WideCount measure(Measure by, const Counts& counts, Count hits);

/// The largest first, over all reps. Ties are in order of name.
void sort_kernels(Profile& profile, Measure by);

/// Globs, of which an entry must match one. An empty list keeps everything.
struct Selection {
  std::vector<std::string> kernels, functions, files;

  bool is_empty() const { return kernels.empty() && functions.empty() && files.empty(); }
};

/// Leaves the totals, the warnings and what was uncounted as they are. Throws InputError for a glob that
/// matches nothing.
void narrow(Profile& profile, const Selection& selection);

/// Finds the function that a line lies in: the innermost, where one lies in another.
class FunctionsByLine {
 public:
  /// The profile must outlive this.
  explicit FunctionsByLine(const Profile& profile);

  /// Null outside every function.
  const FunctionCounts* at(std::string_view file, unsigned line) const;

 private:
  struct Entry {
    const FunctionCounts* function;
    std::ptrdiff_t outer;  ///< The entry that holds its first line, or -1.
  };

  std::ptrdiff_t holder(std::ptrdiff_t from, std::string_view file, unsigned line) const;

  std::vector<Entry> entries_;  ///< By place.
};

}  // namespace opcount
