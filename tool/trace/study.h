// Runs the analyses that the user asked for over each kernel of a trace.
#pragma once
#include <optional>
#include <ostream>

#include "trace/reuse.h"
#include "trace/search.h"
#include "trace/warps.h"

namespace opcount::trace {

struct Questions {
  Scope scope;
  std::vector<Geometry> caches;  ///< Not empty if it `reorders`.
  bool reuse = false;
  std::optional<Grouping> grouping;
  Tile tile;
  bool search = false;
  std::vector<std::string> order;

  bool reorders() const { return search || !tile.empty() || !order.empty(); }
};

/// With a `tiler`, `caches`, `reuse` and `warps` are of the new order.
struct KernelFindings {
  Sums sums;
  std::optional<Caches> caches, caches_as_written;
  std::optional<Reuse> reuse;
  std::optional<Warps> warps;
  std::optional<Tiler> tiler;  ///< Has one trial.
  std::vector<Candidate> candidates;
  Fanout written, reordered;
};

struct Study {
  /// Throws InputError.
  Study(Archive& archive, const Questions& questions);

  const Archive& archive;
  CachePool pool;
  std::map<unsigned, KernelFindings> kernels;
  std::vector<std::string> warnings;  ///< The archive's too.
};

/// Accesses, then the misses at each level, for the sites of one line of source.
using MissesByLine = std::map<std::pair<std::string, unsigned>, std::vector<std::uint64_t>>;
MissesByLine misses_by_line(const Archive& archive, const Caches& caches);

/// "load", "store", "update" or "atomic".
const char* name_of_access(Event::Kind kind);

/// `top` limits each ranking; 0 shows all.
void write_text(const Study& study, std::size_t top, std::ostream& out);
void write_json(const Study& study, std::ostream& out);

}  // namespace opcount::trace
