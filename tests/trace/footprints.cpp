#include "tests/trace/footprints.h"

#include <bitset>
#include <tuple>
#include <unordered_map>

#include "trace/replay.h"

namespace opcount::test {
namespace {

using namespace trace;
using Kind = Event::Kind;

class Bytes {
 public:
  void add(const Event& access) {
    for (std::uint64_t at = access.value, end = at + access.size; at < end;) {
      Page& page = pages_[at / page_bytes];
      do {
        if (access.kind == Kind::Atomic) page.atomic.set(at % page_bytes);
        if (access.kind != Kind::Atomic && access.reads()) page.read.set(at % page_bytes);
        if (access.kind != Kind::Atomic && access.writes()) page.written.set(at % page_bytes);
        ++at;
      } while (at < end && at % page_bytes != 0);
    }
  }

  void add_to(std::map<std::string, std::uint64_t>& figures, const std::string& prefix) const {
    for (const auto& [number, page] : pages_) {
      figures[prefix + "read"] += page.read.count();
      figures[prefix + "written"] += page.written.count();
      figures[prefix + "atomic"] += page.atomic.count();
      figures[prefix + "touched"] += (page.read | page.written | page.atomic).count();
    }
  }

 private:
  static constexpr std::size_t page_bytes = 4096;
  struct Page {
    std::bitset<page_bytes> read, written, atomic;
  };
  std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace

std::map<std::string, std::map<std::string, std::uint64_t>> footprints_in(
    const std::filesystem::path& trace) {
  Archive archive(trace);
  std::map<std::tuple<unsigned, std::string, std::uint64_t>, Bytes> frames;
  std::map<unsigned, std::pair<Bytes*, Bytes*>> open;
  replay(archive, {}, [&](const Batch& batch) {
    auto& [rep, launch] = open[batch.kernel];
    for (const Event& event : batch.events) {
      if (event.is_own(Kind::BeginRep)) rep = &frames[{batch.kernel, "by_rep.", event.value}];
      if (event.is_own(Kind::BeginLaunch)) launch = &frames[{batch.kernel, "by_launch.", event.value}];
      if (event.is_own(Kind::EndLaunch)) launch = nullptr;
      if (!event.is_access()) continue;
      const ArrayInfo& array = archive.arrays[event.array];
      if (array.is_private() || array.space == Space::GpuShared) continue;
      rep->add(event);
      if (launch) launch->add(event);
    }
  });
  std::map<std::string, std::map<std::string, std::uint64_t>> figures;
  for (const auto& [key, bytes] : frames)
    bytes.add_to(figures[archive.kernels[std::get<0>(key)].name], std::get<1>(key));
  return figures;
}

}  // namespace opcount::test
