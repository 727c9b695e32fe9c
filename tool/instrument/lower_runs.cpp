// The probes that stand for several accesses, and the runs in which they note affine ones.
#include <bit>
#include <ranges>

#include "instrument/lowering.h"

namespace opcount {

std::pair<std::string, std::string> Lowering::covers_of(AccessKey key, const Access& access,
                                                        const Shortcut& shortcut) {
  const Offers::Strides* const taken = offers_.taken_by(root_->node.range);
  const auto in_caller = taken ? taken->find(key) : Offers::Strides::const_iterator();
  std::string before, after;
  for (const Cover& cover : shortcut.covers) {
    const unsigned site = add_site(access.where, cover.mode);
    std::optional<Stride> stride = cover.stride;
    std::string run = stride ? own_run(site, cover, shortcut.scale) : "";
    if (run.empty() && taken && in_caller != taken->end()) {
      stride = in_caller->second;
      run = call_of("taken_run", taken_runs_++);
    }
    after += ")";
    if (run.empty() && cover.is_own) {
      before += probe_of(access, site).first;
      continue;
    }
    if (run.empty()) run = "__opcount_no_run", stride = Stride{0};
    before += (access.is_of_pointee() ? "__opcount_cover_through(" : "__opcount_cover(") + run + ", ";
    for (const std::int64_t number : {std::int64_t{site}, shortcut.scale.nominal, cover.offset, cover.size,
                                      stride->bytes.value_or(0), std::int64_t{stride->needs_sum()}})
      before += std::to_string(number) + ", ";
  }
  return {before, after};
}

std::string Lowering::own_run(unsigned site, const Cover& cover, Scale scale) {
  const auto loops = loops_ | std::views::reverse;
  const auto open = std::ranges::find_if(loops, &OpenLoop::loop);
  if (open == loops.end() || !open->loop->guarded) return "";
  if (open->loop->role == LoopRole::Team) return call_of("team_run", offers_.end() + open->team_runs++);
  const std::string name = "__opcount_run_" + std::to_string(own_runs_++);
  const int likely_shift = std::countr_zero<std::uint64_t>(cover.offset | cover.size | scale.nominal | 8);
  open->own_runs += "__opcount_own_run(" + name + ", " + std::to_string(site) + ", " +
                    std::to_string(likely_shift) + ", " + std::to_string(cover.size) + ", " +
                    std::to_string(cover.stride->bytes.value_or(0)) + "); ";
  return "&" + name;
}

std::string Lowering::runs_before_loop(unsigned index) {
  const OpenLoop& open = loops_.back();
  const Offers::Offer* const offer = offers_.of(*open.loop);
  if (open.loop->role == LoopRole::Team) {
    const unsigned end = open.team_runs != 0 ? offers_.end() + open.team_runs : offer ? offer->end : 0;
    table_.runs = std::max(table_.runs, table_.loop(index).team_runs = end);
    return "";
  }
  if (!offer) return open.own_runs;
  return open.own_runs + "__opcount_offers(" + std::to_string(offer->first) + ", " +
         std::to_string(offer->end) + "); ";
}

std::string Lowering::offer_in_trip() const {
  const Offers::Offer* const offer = offers_.of(*loops_.back().loop);
  return offer ? call_of("offer_in_trip", offer->first_of_body) + "; " : "";
}

std::vector<std::string> Lowering::offer_in_test(const Node& test) const {
  const Offers::Offer* const offer = offers_.of(*loops_.back().loop);
  if (!offer || offer->first == offer->first_of_body || test.anchor != test.range) return {};
  return {call_of("offer_in_test", offer->first)};
}

}  // namespace opcount
