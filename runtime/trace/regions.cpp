#include "trace/regions.h"

#include <ranges>

#include "trace/hooks.h"

namespace opcount::trace {

using namespace runtime;

namespace {

struct GpuMemory {
  Range range;
  Space space;
};

/// By where each ends.
std::map<Address, GpuMemory>& gpu_memory() { return immortal<std::map<Address, GpuMemory>>(); }

/// The addresses around one that lie on the same side of every range that it has met.
struct Neighbourhood {
  Address address;
  Range range = {0, ~Address{0}};

  bool is_in(Range other) {
    for (const Address edge : {other.begin, other.end}) {
      if (edge <= address)
        range.begin = std::max(range.begin, edge);
      else
        range.end = std::min(range.end, edge);
    }
    return other.begin <= address && address < other.end;
  }
};

Array array_of(Space space, const Block& block) {
  return {recording().define_memory(space, block.owner), block.range.begin,
          block.range.end - block.range.begin};
}

Array array_around(Neighbourhood& near, const ScopeTree& thread) {
  const Block block = blocks().around(near.address);
  const bool is_owned = block.owner.kind != Owner::Kind::Other;
  near.is_in(block.range);

  const auto& gpu = gpu_memory();
  const auto next = gpu.upper_bound(near.address);
  if (next != gpu.begin()) near.is_in(std::prev(next)->second.range);
  if (next != gpu.end() && near.is_in(next->second.range)) {
    const auto [range, space] = next->second;
    if (space == Space::GpuLocal) return array_of(space, {});
    return array_of(space, block.owner.kind == Owner::Kind::Static ? block : Block{range, {}});
  }

  for (const Thread& each : process().threads) {
    if (!near.is_in(each.stack->range)) continue;
    LocalArrays arrays;
    if (thread.rep()) each.stack->find_arrays(each.stack->range, thread.nesting(), arrays);
    for (const LocalArray& array : arrays)
      if (near.is_in(array.block.range)) return array_of(Space::Local, array.block);
    return array_of(Space::Stack, {});
  }
  if (!is_owned) return array_of(Space::Other, {});
  return array_of(block.owner.kind == Owner::Kind::Heap ? Space::Heap : Space::Static, block);
}

}  // namespace

Region region_around(Address address, const ScopeTree& thread) {
  Neighbourhood near{address};
  const Array array = array_around(near, thread);
  return {near.range.begin, near.range.end - near.range.begin, layout_version, array};
}

}  // namespace opcount::trace

void __opcount_trace_gpu_memory(unsigned space, __opcount_address at, __opcount_address size) {
  using namespace opcount::trace;
  if (!is_on() || size == 0 || runtime_depth > 0) return;
  const Entry entry;
  auto& ranges = gpu_memory();
  auto overlap = ranges.upper_bound(at);
  while (overlap != ranges.end() && overlap->second.range.begin < at + size) overlap = ranges.erase(overlap);
  if (space != __opcount_global_memory)
    ranges[at + size] = {{at, at + size},
                         space == __opcount_shared_memory ? Space::GpuShared : Space::GpuLocal};
  layout_changed();
}
