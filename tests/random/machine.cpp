#include "tests/random/machine.h"

namespace opcount::test {

Value Machine::peek(Address address) const {
  const auto found = memory_.find(address);
  if (found == memory_.end()) throw Rejected("read of memory that holds no value");
  return found->second;
}

void Machine::add(const std::string& key, int amount) {
  prediction_.totals[key] += amount;
  prediction_.lines[line][key] += amount;
  for (const Rep& rep : open_reps_) prediction_.kernels[rep.kernel][key] += amount;
}

void Machine::count(Type type, std::string_view operation) {
  add(std::string(traits(type).counted_as).append(".").append(operation), 1);
  const bool is_flop = operation == "add" || operation == "sub" || operation == "mult" || operation == "div";
  if (is_floating(type) && is_flop) add("flops", 1);
}

void Machine::count_access(Access access, Type type, Address address) {
  const bool is_load = access == Access::Load;
  const int size = traits(type).size;
  count(type, is_load ? "load" : "store");
  add(is_load ? "bytes_loaded" : "bytes_stored", size);

  const auto birth = born_at_.find(address - address % object_spacing);
  if (birth == born_at_.end()) return;
  for (Rep& rep : open_reps_) {
    if (birth->second > rep.began_at) continue;
    for (int byte = 0; byte < size; ++byte) (is_load ? rep.read : rep.written).insert(address + byte);
  }
}

void Machine::begin_rep(const std::string& kernel) { open_reps_.push_back({kernel, ++clock_, {}, {}}); }

void Machine::end_rep() {
  Rep& rep = open_reps_.back();
  Figures& figures = prediction_.kernels[rep.kernel];
  ++figures["reps"];
  figures["by_rep.read"] += rep.read.size();
  figures["by_rep.written"] += rep.written.size();
  rep.read.merge(rep.written);
  figures["by_rep.touched"] += rep.read.size();
  open_reps_.pop_back();
}

}  // namespace opcount::test
