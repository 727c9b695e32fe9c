// The probes that stand for several accesses, and the runs in which they note affine ones.
#include <bit>
#include <ranges>

#include "instrument/lowering.h"

namespace opcount {

Wrapper Lowering::covers_of(AccessKey key, const Access& access, const Shortcut& shortcut) {
  const Offers::Strides* const taken = offers_.taken_by(function_.root->node.range);
  Wrapper all;
  for (const Cover& cover : shortcut.covers) {
    const unsigned site = add_site(access.where, cover.mode);
    std::string run = function_.root->shortcuts.is_run(cover) ? own_run(site, cover, shortcut.scale) : "";
    Stride stride = run.empty() ? Stride{0} : *cover.stride;
    if (run.empty() && taken && taken->contains(key)) {
      stride = taken->at(key);
      run = call(Probe::TakenRun, {function_.taken_runs++});
    }
    all = all.around(
        run.empty() && cover.is_own
            ? probe_of(access, site)
            : call_around(access.is_of_pointee() ? Probe::CoverThrough : Probe::Cover,
                          {run.empty() ? name_of(Probe::NoRun) : run, site, shortcut.scale.nominal,
                           cover.offset, cover.size, stride.bytes.value_or(0), stride.needs_sum()}));
  }
  return all;
}

std::string Lowering::own_run(unsigned site, const Cover& cover, Scale scale) {
  const auto loops = function_.loops | std::views::reverse;
  const auto open = std::ranges::find_if(loops, &OpenLoop::loop);
  if (open == loops.end() || !open->loop->guarded) return "";
  if (cover.arms.empty()) return new_run(*open, site, cover, scale);
  std::string& shared = open->runs_of_arms[{*cover.arms.begin(), cover.mode}];
  return shared.empty() ? shared = new_run(*open, site, cover, scale) : shared;
}

std::string Lowering::new_run(OpenLoop& open, unsigned site, const Cover& cover, Scale scale) {
  if (open.loop->role == LoopRole::Team) return call(Probe::TeamRun, {offers_.end() + open.team_runs++});
  const unsigned number = own_runs_++;
  const unsigned likely_shift =
      std::countr_zero<std::uint64_t>(cover.offset | cover.size | scale.nominal | 8);
  open.own_runs += call_statement(Probe::OwnRun, {number, site, likely_shift, cover.size,
                                                  cover.stride->bytes.value_or(0), cover.makes_rows});
  return call(Probe::InRun, {number});
}

std::string Lowering::runs_before_loop(unsigned index) {
  const OpenLoop& open = function_.loops.back();
  const Offers::Offer* const offer = offers_.of(*open.loop);
  if (open.loop->role == LoopRole::Team) {
    const unsigned end = open.team_runs != 0 ? offers_.end() + open.team_runs : offer ? offer->end : 0;
    table_.runs = std::max(table_.runs, table_.loop(index).team_runs = end);
    return "";
  }
  return open.own_runs + (offer ? call_statement(Probe::Offers, {offer->first, offer->end}) : "");
}

std::string Lowering::offer_in_trip() const {
  const Offers::Offer* const offer = offers_.of(*function_.loops.back().loop);
  return offer ? call_statement(Probe::OfferInTrip, {offer->first_of_body}) : "";
}

std::vector<std::string> Lowering::offer_in_test(const Node& test) const {
  const Offers::Offer* const offer = offers_.of(*function_.loops.back().loop);
  if (!offer || offer->first == offer->first_of_body || test.anchor != test.range) return {};
  return {call(Probe::OfferInTest, {offer->first})};
}

}  // namespace opcount
