// A counts.trace opened for reading: what its events refer to, and where each thread's chunks lie.
#pragma once
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "trace/format.h"

namespace opcount::trace {

/// One block of memory, or the rest of those that have one owner.
struct ArrayInfo {
  std::string name;
  Space space{};
  std::string file = {};
  unsigned line = 0;
  std::uint64_t size = 0;  ///< 0 unless it is one block.

  /// On a GPU it would be in a thread's registers or local memory.
  bool is_private() const { return space == Space::Stack || space == Space::GpuLocal; }
};

std::string_view name_of(Space space);

/// "transpose.cpp:12", or nothing where the place is unknown.
std::string short_place(const std::string& file, unsigned line);
inline std::string short_place(const Definition& each) { return short_place(each.file, each.line); }

/// A GPU launch is a loop that is on no line.
inline bool is_gpu_launch(const Definition& loop) { return loop.line == 0; }

class Archive {
 public:
  struct Extent {
    std::uint64_t offset = 0, size = 0;
  };

  /// Throws InputError if it is no trace, or one of a newer version. Whatever it lacks is in `warnings`.
  explicit Archive(const std::filesystem::path& path);

  /// The chunk's bytes, followed by zeros for the longest event, and valid until the next call.
  /// Empty, with a warning, if it is damaged.
  std::span<const std::uint8_t> unpack(Extent chunk);

  /// The position in its own list of the definition that the file numbers so. Throws unless it is a `kind`.
  unsigned resolve(std::uint64_t number, Definition::Kind kind) const;
  bool is_site(std::uint64_t number) const;
  /// Heap blocks have no names, so they take one from `site`, the first to touch them.
  std::uint16_t array_of(unsigned memory, std::uint64_t begin, std::uint64_t size, unsigned site);
  /// `loop`, and the loops inside it that nest perfectly.
  std::vector<unsigned> nest_of(unsigned loop) const;

  [[noreturn]] void refuse(const std::string& fault) const;

  std::vector<Definition> kernels, sites, loops, operations;
  std::vector<ArrayInfo> arrays;       ///< Grows as events are decoded.
  std::set<std::uint64_t> step_loops;  ///< By launch number.
  std::map<unsigned, std::vector<Extent>> threads;
  std::vector<std::string> warnings;
  std::uint64_t file_bytes = 0;
  bool complete = false;  ///< It has every selected rep, whole.

 private:
  bool read(std::uint64_t offset, void* to, std::size_t size);
  std::uint64_t read_preamble();
  void read_chunks(std::uint64_t offset);
  void add(Definition definition);
  void lacks(const std::string& warning);
  std::uint16_t add_array(ArrayInfo array);

  std::filesystem::path path_;
  std::ifstream file_;
  std::vector<char> packed_;
  std::vector<std::uint8_t> unpacked_;
  std::vector<std::pair<Definition::Kind, unsigned>> positions_;
  std::vector<Definition> memories_;
  /// By memory, then by beginning and size.
  std::vector<std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint16_t>> blocks_;
  std::map<std::string, unsigned> name_uses_;
};

}  // namespace opcount::trace
