// The probes of inline PTX, asynchronous copies and tiles, in both CUDA modes.
#include "instrument/lowering.h"

namespace opcount {

std::string Lowering::text_of(const CopiedExpression& expression) const {
  std::string text;
  auto part = expression.parts.begin();
  for (const char c : expression.text) text += c == '$' ? printer_.copy(*part++) : std::string(1, c);
  return text;
}

std::vector<std::string> Lowering::gpu_probes(const Node& node) {
  std::vector<std::string> probes;
  for (const GpuProbe& probe : node.gpu_probes) {
    const std::string amount = text_of(probe.amount);
    if (probe.kind == GpuProbe::Kind::Steps) {
      const unsigned counter = table_.add_counter();
      Tally each;
      for (const auto& [quantity, times] : probe.each) each[{probe.where, quantity}] = times;
      table_.add(each, Flow{counter});
      probes.push_back(gpu_ ? gpu_->add(counter, amount) : call(Probe::Add, {counter, amount}));
      continue;
    }
    const unsigned site = add_site(probe.where, probe.mode);
    if (options_.traces()) table_.labels.name_site(site, source_, probe.range);
    if (probe.kind == GpuProbe::Kind::Bytes) {
      wrap(probe.range, call_around(Probe::BytesAt, {site, probe.offset, amount, probe.unit}));
    } else {
      const Probe tile = probe.mode == AccessMode::Read ? Probe::LoadTile : Probe::StoreTile;
      probes_.edits.push_back({probe.range, call_around(tile, {site}).before, "", false, true});
    }
  }
  return probes;
}

}  // namespace opcount
