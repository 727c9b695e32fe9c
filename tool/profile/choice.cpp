#include "profile/choice.h"

#include <algorithm>
#include <map>
#include <set>

namespace opcount {
namespace {

// Shares of the run's time.
constexpr double least_share = 0.002, least_nested_share = 0.01, least_share_to_hold_others = 0.1;
// What may lie outside the kernels: of all the time, and of one kernel's when its parts take its place.
constexpr double most_lost = 0.03, most_lost_of_one = 0.2;
// Of one kernel's time. So much may be lost even when no more of all the time may be.
constexpr double negligible = 0.02;

/// All the nodes of one place. A kernel there has the reps of them all.
struct Site {
  Place place;
  double time = 0;
  Count entries = 0;
  std::set<Site*> children = {};
};
using Sites = std::vector<Site*>;

void sort_by_time(Sites& sites) {
  std::ranges::sort(sites, [](const Site* a, const Site* b) {
    return a->time != b->time ? a->time > b->time : a->place < b->place;
  });
}

class Chooser {
 public:
  explicit Chooser(const Profile& survey) {
    std::set<const Site*> open;
    add(*survey.tree, open);
    // The tree leaves out the entries at which a node was folded into its parent. Of all that begin on one
    // line, the kernel would be the outermost.
    std::map<Place, Count> fewest;
    const auto note_entries = [&](const Place& place, Count entries) {
      if (entries != 0) fewest[place] = std::min(fewest.try_emplace(place, entries).first->second, entries);
    };
    for (const LoopCounts& loop : survey.loops) note_entries(loop, loop.entries);
    for (const FunctionCounts& function : survey.functions) note_entries(function, function.calls);
    for (auto& [place, site] : sites_) site.entries = std::max(site.entries, fewest[place]);
    for (const Site* each : nodes_.front().site->children) whole_ += each->time;
  }

  std::vector<Place> choose() const {
    Sites chosen = refined(*nodes_.front().site, most_chosen_kernels, least_share);
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      if (chosen[at]->time < least_share_to_hold_others * whole_) continue;
      for (Site* inner : refined(*chosen[at], most_chosen_kernels - chosen.size(), least_nested_share))
        if (std::ranges::count(chosen, inner) == 0) chosen.push_back(inner);
    }
    sort_by_time(chosen);
    std::vector<Place> places;
    for (const Site* site : chosen) places.push_back(site->place);
    return places;
  }

 private:
  struct Node {
    Site* site;
    double time;
    std::size_t end = 0;  ///< The position after its last descendant.
  };

  Site* add(const TreeNode& node, std::set<const Site*>& open) {
    Site& site = sites_.try_emplace(node, Site{node}).first->second;
    const std::size_t at = nodes_.size();
    nodes_.push_back({&site, static_cast<double>(node.nanoseconds)});
    const bool is_outermost = open.insert(&site).second;
    if (is_outermost) site.time += nodes_[at].time, site.entries += node.entries;
    for (const TreeNode& child : node.children) site.children.insert(add(child, open));
    if (is_outermost) open.erase(&site);
    nodes_[at].end = nodes_.size();
    return &site;
  }

  /// Among the nodes from `first` up to `end`.
  double time_in(const Sites& sites, std::size_t first, std::size_t end) const {
    double time = 0;
    for (std::size_t at = first; at < end;) {
      const bool is_in = std::ranges::count(sites, nodes_[at].site) != 0;
      time += is_in ? nodes_[at].time : 0;
      at = is_in ? nodes_[at].end : at + 1;
    }
    return time;
  }
  double time_in(const Sites& sites) const { return time_in(sites, 0, nodes_.size()); }

  /// That of `outer` which lies in none of the sites inside it.
  double own_time_of(const Site& outer, const Sites& sites) const {
    double time = outer.time;
    for (std::size_t at = 0; at < nodes_.size(); at = nodes_[at].site == &outer ? nodes_[at].end : at + 1)
      if (nodes_[at].site == &outer) time -= time_in(sites, at + 1, nodes_[at].end);
    return time;
  }

  bool can_be_timed(const Site& site) const {
    constexpr double nanoseconds_to_time_a_rep = 200, most_of_own = 0.01, most_of_run = 0.001;
    return nanoseconds_to_time_a_rep * static_cast<double>(site.entries) <=
           std::max(most_of_own * site.time, most_of_run * whole_);
  }

  /// `sites`, with the children of those that are `opened` in their place.
  Sites with_parts(Sites sites, const std::set<const Site*>& opened, std::size_t room, double least) const {
    for (const Site* outer : opened)
      for (Site* child : outer->children)
        if (std::ranges::count(sites, child) == 0) sites.push_back(child);
    std::erase_if(sites, [&](const Site* each) {
      return opened.contains(each) || each->time <= least * whole_ || !can_be_timed(*each);
    });
    sort_by_time(sites);
    sites.resize(std::min(sites.size(), room));
    return sites;
  }

  /// Begins with the children of `outer`, and opens the longest that can be opened, again and again.
  Sites refined(const Site& outer, std::size_t room, double least) const {
    std::set<const Site*> opened = {&outer};
    Sites sites = with_parts({}, opened, room, least);
    double time = time_in(sites);
    const double needed = time - most_lost * whole_;
    for (std::size_t at = 0; at < sites.size();) {
      const Site* tried = sites[at];
      opened.insert(tried);
      const Sites parts = with_parts(sites, opened, room, least);
      // Its own time is lost even where a site around it still holds that, as that one may be opened next.
      const double left = time_in(parts), lost = std::max(time - left, own_time_of(*tried, parts));
      if (lost <= (left >= needed ? most_lost_of_one : negligible) * tried->time) {
        sites = parts, time = left, at = 0;
      } else {
        opened.erase(tried), ++at;
      }
    }
    return sites;
  }

  std::map<Place, Site> sites_;
  std::vector<Node> nodes_;  ///< Each before its children.
  double whole_ = 0;
};

}  // namespace

std::vector<Place> choose_kernels(const Profile& survey) {
  return survey.tree ? Chooser(survey).choose() : std::vector<Place>();
}

}  // namespace opcount
