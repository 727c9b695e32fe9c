// A source file with the profile's counts, advice and gaps put beside its lines, for any format to lay out.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "profile/profile.h"
#include "render/findings.h"

namespace opcount {

/// Where sources are now that were elsewhere during the run.
class PathMap {
 public:
  PathMap() = default;
  /// Each rule is OLD=NEW, and the first that fits applies. Throws InputError.
  explicit PathMap(const std::vector<std::string>& rules);

  std::string operator()(const std::string& path) const;

 private:
  std::vector<std::pair<std::string, std::string>> rules_;
};

struct SourceText {
  std::string text;    ///< Empty if it cannot be read.
  std::string notice;  ///< Why the text may not be what was counted. Empty if it is.
};

SourceText read_source(const FileCounts& file, const PathMap& moved);

struct Listing {
  struct Row {
    enum class Kind { Source, Unreached, Statement, Advice, Uncounted, Modelled };

    Kind kind = Kind::Source;
    unsigned line = 0;
    std::string text;                ///< Printable, with tabs expanded.
    const Counts* counts = nullptr;  ///< In the profile. Null where nothing ran.
    Count hits = 0, accessor_bytes = 0;

    /// The other kinds explain the line above them.
    bool is_source() const { return kind == Kind::Source || kind == Kind::Unreached; }
  };

  std::string notice;
  std::vector<Row> rows;
};

class Lister {
 public:
  /// The profile must outlive this and its listings.
  Lister(const Profile& profile, PathMap moved);

  Listing operator()(const FileCounts& file) const;

 private:
  PathMap moved_;
  std::map<std::string, std::multimap<unsigned, Listing::Row>> remarks_;  ///< By path and line.
};

}  // namespace opcount
