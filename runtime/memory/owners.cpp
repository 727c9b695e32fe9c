// The probes and hooks that tell where blocks are allocated and arrays declared.
#include <algorithm>

#include "counters/process.h"
#include "hooks/hooks.h"

using namespace opcount;
using namespace opcount::runtime;

namespace {

constinit thread_local int open_requests = 0;

bool is_watching() { return runtime_depth == 0 && process().footprints; }

}  // namespace

void __opcount_allocating(__opcount_unit* code, unsigned place) {
  if (runtime_depth > 0) return;
  Thread& thread = this_thread ? *this_thread : Entry().thread();
  thread.allocating = {Owner::Kind::Heap, &unit_of(code), place};
}

void __opcount_begin_request() { ++open_requests; }

void* __opcount_end_request(void* block, size_t size) {
  if (--open_requests > 0 || !block || !is_watching()) return block;
  Entry entry;
  const Owner owner = entry.thread().allocating;
  Requests& requests = process().allocations[owner];
  ++requests.count;
  requests.bytes += size;
  raise_allocation(owner, block, size);
  const auto begin = reinterpret_cast<Address>(block);
  process().blocks.add({{begin, begin + size}, owner});
  return block;
}

void __opcount_release(void* block) {
  if (!block || !is_watching()) return;
  const Entry entry;
  const auto begin = reinterpret_cast<Address>(block);
  process().open_reps == 0 ? process().blocks.remove(begin) : process().blocks.release(begin);
}

void __opcount_name_static(__opcount_unit* code, unsigned array, Address at, Address size) {
  if (runtime_depth > 0) return;
  const Entry entry;
  process().blocks.add({{at, at + size}, {Owner::Kind::Static, &unit_of(code), array}});
}

unsigned __opcount_name_local(__opcount_unit* code, unsigned array, Address at, Address size) {
  if (runtime_depth > 0) return 0;
  Entry entry;
  std::vector<Block>& arrays = entry.thread().local_arrays;
  const unsigned scope = arrays.size() + 1;
  const Block block{{at, at + size}, {Owner::Kind::Local, &unit_of(code), array}};
  const auto is_same = [&](const Block& other) {
    return other.range.begin == at && other.owner == block.owner;
  };
  // An array without a scope of its own comes here again on each trip of a loop.
  if (array != none && std::ranges::none_of(arrays, is_same)) arrays.push_back(block);
  ++process().stacks_version;
  return scope;
}

void __opcount_drop_local(unsigned scope) {
  if (scope == 0) return;
  Entry entry;
  std::vector<Block>& arrays = entry.thread().local_arrays;
  if (arrays.size() >= scope) arrays.resize(scope - 1);
  ++process().stacks_version;
}
