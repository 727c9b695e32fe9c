#include "trace/file.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <dlfcn.h>
#include <fcntl.h>
#include <zstd.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "base/destination.h"

namespace opcount::trace {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int compression_level = 1;
constexpr std::size_t longest_text = 4096;

// What a killed process loses at most, besides each thread's open chunk.
constexpr std::size_t most_unwritten_bytes = 1 << 16;
constexpr unsigned most_unwritten_chunks = 32;

template <class Plain>
std::string_view bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// The runtime keeps out of malloc.
constexpr ZSTD_customMem own_heap = {[](void*, std::size_t size) { return operator new(size); },
                                     [](void*, void* block) { operator delete(block); }, nullptr};

/// It is loaded only for a trace, so that other programs link and run without it.
void* zstd_library() {
  static void* const library = dlopen("libzstd.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

struct Zstd {
#define OPCOUNT_FIND(name) \
  decltype(&ZSTD_##name) name = reinterpret_cast<decltype(name)>(dlsym(zstd_library(), "ZSTD_" #name))
  OPCOUNT_FIND(createCCtx_advanced);
  OPCOUNT_FIND(freeCCtx);
  OPCOUNT_FIND(CCtx_setParameter);
  OPCOUNT_FIND(compress2);
  OPCOUNT_FIND(isError);
#undef OPCOUNT_FIND
};

const Zstd& zstd() {
  static const Zstd functions;
  return functions;
}

bool has_zstd() { return zstd_library() && zstd().compress2; }

}  // namespace

void Compressor::Free::operator()(ZSTD_CCtx* context) const { zstd().freeCCtx(context); }

std::span<const char> Compressor::chunk(Chunk kind, std::uint32_t detail,
                                        std::span<const std::uint8_t> bytes) {
  if (!context_ && has_zstd()) context_.reset(zstd().createCCtx_advanced(own_heap));
  if (!context_) return {};
  zstd().CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, compression_level);
  zstd().CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  ChunkHeader header{.kind = kind, .detail = detail};
  const std::size_t room = ZSTD_COMPRESSBOUND(bytes.size());
  output_.resize(std::max(output_.size(), sizeof header + room));
  const std::size_t size =
      zstd().compress2(context_.get(), output_.data() + sizeof header, room, bytes.data(), bytes.size());
  if (zstd().isError(size)) return {};
  header.compressed_bytes = size;
  std::memcpy(output_.data(), &header, sizeof header);
  return {output_.data(), sizeof header + size};
}

File::File(std::filesystem::path path, std::uint64_t most_bytes)
    : path_(std::move(path)), most_bytes_(most_bytes) {
  unwritten_ = preamble();
  size_ = unwritten_.size();
  // At once, so that an earlier run's trace is never taken for this one's.
  write_out();
  if (!has_zstd()) stop("a trace needs libzstd.so.1, of version 1.4 or later, which was not found");
}

unsigned File::define(const Definition& definition) {
  const std::lock_guard lock(mutex_);
  const auto add_number = [&](std::uint64_t value) {
    std::uint8_t bytes[10];
    definitions_.insert(definitions_.end(), bytes, put_number(bytes, value));
  };
  add_number(static_cast<unsigned>(definition.kind));
  for (std::string_view text : {std::string_view(definition.name), std::string_view(definition.file)}) {
    text = text.substr(0, longest_text);
    add_number(text.size());
    definitions_.insert(definitions_.end(), text.begin(), text.end());
  }
  add_number(definition.line);
  add_number(definition.detail);
  if (definitions_.size() > most_chunk_bytes / 2) add_definitions();
  return definition_count_++;
}

void File::add_definitions() {
  if (!definitions_.empty()) add(compressor_.chunk(Chunk::Definitions, 0, definitions_));
  definitions_.clear();
}

void File::add_events(std::span<const char> chunk) {
  const std::lock_guard lock(mutex_);
  add_definitions();
  add(chunk);
  if (unwritten_.size() >= most_unwritten_bytes || unwritten_chunks_ >= most_unwritten_chunks) write_out();
}

void File::add(std::span<const char> chunk) {
  if (stopped_) return;
  if (chunk.empty()) {
    failed_ = true;
    return stop("there is no memory to compress the trace, so it ends early");
  }
  if (size_ + chunk.size() + sizeof(ChunkHeader) > most_bytes_)
    return stop("the trace reached its limit of " + std::to_string(most_bytes_) +
                " bytes and ends early; raise OPCOUNT_TRACE_SIZE, or record less with OPCOUNT_TRACE_KERNELS "
                "or OPCOUNT_TRACE_REPS");
  unwritten_.append(chunk.data(), chunk.size());
  size_ += chunk.size();
  ++unwritten_chunks_;
}

void File::end(Ending ending) {
  const std::lock_guard lock(mutex_);
  add_definitions();
  if (stopped_) ending = Ending::SizeLimit;
  unwritten_ += bytes_of(ChunkHeader{.kind = Chunk::End, .detail = static_cast<std::uint32_t>(ending)});
  size_ += sizeof(ChunkHeader);
  write_out();
}

// No descriptor is kept, since the program may close it and get its number for a file of its own.
void File::write_out() {
  if (!failed_) {
    failed_ = !runtime::write_file(path_, O_CREAT | (created_ ? O_APPEND : O_TRUNC), unwritten_);
    if (failed_) stop("cannot write " + path_.string() + ": " + std::strerror(errno));
  }
  created_ = true;
  unwritten_.clear();
  unwritten_chunks_ = 0;
}

void File::stop(const std::string& trouble) {
  stopped_ = true;
  trouble_ = trouble + ". The counts are not affected";
}

std::string File::trouble() {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

}  // namespace opcount::trace
