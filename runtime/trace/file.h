// counts.trace as it is being written. Any thread may call it, with or without the process lock.
#pragma once
#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "trace/format.h"

struct ZSTD_CCtx_s;

namespace opcount::trace {

/// For one thread at a time.
class Compressor {
 public:
  /// A chunk's header and zstd frame, valid until the next call. Empty if memory ran out.
  std::span<const char> chunk(Chunk kind, std::uint32_t detail, std::span<const std::uint8_t> bytes);

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };
  std::unique_ptr<ZSTD_CCtx_s, Free> context_;
  std::vector<char> output_;
};

class File {
 public:
  File(std::filesystem::path path, std::uint64_t most_bytes);

  /// Returns its position. It reaches the file before any events that are added later.
  unsigned define(const Definition& definition);
  /// Dropped, like all later ones, if it would take the file past its limit.
  void add_events(std::span<const char> chunk);
  /// More may still be added, and ended again.
  void end(Ending ending);

  bool takes_events() const { return !stopped_.load(std::memory_order_relaxed); }
  /// Why it takes no more, for the user; empty while it does.
  std::string trouble();

 private:
  void add(std::span<const char> chunk);
  void add_definitions();
  void write_out();
  void stop(const std::string& trouble);

  const std::filesystem::path path_;
  const std::uint64_t most_bytes_;
  std::mutex mutex_;
  Compressor compressor_;
  std::vector<std::uint8_t> definitions_;  ///< Those that are in no chunk yet.
  unsigned definition_count_ = 0;
  std::string unwritten_;
  unsigned unwritten_chunks_ = 0;
  std::uint64_t size_ = 0;
  bool created_ = false, failed_ = false;
  std::atomic<bool> stopped_ = false;
  std::string trouble_;
};

}  // namespace opcount::trace
