#include "analyze/affine/covers.h"

namespace opcount {
namespace {

using Form = Access::Form;

/// Adjacent bytes of one base, and the accesses that make them up.
struct Span {
  std::int64_t begin, end;
  std::vector<AccessKey> members;
};

struct Group {
  unsigned stretch, base;
  Where line;
  AccessMode mode;
  auto operator<=>(const Group&) const = default;
};

struct Bytes {
  unsigned base;
  Where line;
  AccessMode mode;
  std::int64_t begin, end;
  auto operator<=>(const Bytes&) const = default;
};

/// A call after a short loop costs more than the probes inside it.
std::optional<Stride> stride_of(const Cover& cover, const Addresses::Fact& fact) {
  const bool needs_call =
      fact.stride && (fact.stride->needs_sum() || std::abs(*fact.stride->bytes) > cover.size);
  return fact.loop_is_short && needs_call ? std::nullopt : fact.stride;
}

bool is_whole(const Access& access) { return access.form == Form::Object || access.form == Form::Element; }

std::vector<Span> joined(std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::begin);
  std::vector<Span> all;
  for (Span& span : spans) {
    if (all.empty() || span.begin > all.back().end) {
      all.push_back(std::move(span));
    } else {
      all.back().end = std::max(all.back().end, span.end);
      llvm::append_range(all.back().members, span.members);
    }
  }
  return all;
}

class Planner {
 public:
  Planner(const std::map<AccessKey, Access>& accesses, const Addresses& addresses)
      : accesses_(accesses), addresses_(addresses) {}

  Shortcuts::ByAccess plan(bool by_line) && {
    for (const auto& [key, access] : accesses_) add(key, access, by_line ? access.where : Where{});
    for (auto& [group, spans] : groups_) spans = joined(std::move(spans));
    std::map<std::tuple<Group, std::int64_t, std::int64_t>, std::pair<AccessMode, Span>> needed;
    for (const auto& [group, spans] : groups_) {
      for (const Span& span : spans) {
        if (is_marked_anyway(group, span)) continue;
        // The same bytes, read and written, are one update.
        Group alike = group;
        if (alike.mode == AccessMode::Write) alike.mode = AccessMode::Read;
        const auto [entry, is_new] = needed.try_emplace({alike, span.begin, span.end}, group.mode, span);
        if (is_new) continue;
        entry->second.first = AccessMode::Update;
        llvm::append_range(entry->second.second.members, span.members);
      }
    }
    for (const auto& [place, each] : needed) cover(std::get<Group>(place), each.first, each.second);
    for (const Addresses::Choice& choice : addresses_.choices) join_arms(choice);
    return std::move(shortcuts_);
  }

 private:
  void add(AccessKey key, const Access& access, Where line) {
    // Beyond this, the sums below could overflow.
    constexpr std::int64_t farthest = std::int64_t{1} << 30;
    std::optional<Shortcut>& shortcut = shortcuts_[key];
    const auto found = addresses_.facts.find(key);
    const bool has_form = is_whole(access) || access.form == Form::Part || access.form == Form::Pointer;
    if (found == addresses_.facts.end() || !has_form || access.keeps_text) return;
    const Addresses::Fact& fact = found->second;
    const std::int64_t size = is_whole(access) ? fact.size : access.size;
    if (size <= 0 || size > farthest || fact.offset > farthest || fact.offset < -farthest) return;
    shortcut = {{is_whole(access) ? size : 0}, {}, {}};
    const std::int64_t begin = fact.offset + access.offset;
    for (const AccessMode mode : {AccessMode::Read, AccessMode::Write, AccessMode::Atomic})
      if (has(access.mode, mode))
        groups_[{fact.stretch, fact.base, line, mode}].push_back({begin, begin + size, {key}});
  }

  bool is_marked_anyway(Group group, const Span& span) const {
    constexpr unsigned most_looks = 32;
    for (unsigned looks = 0;
         looks < most_looks && (group.stretch = addresses_.dominators[group.stretch]) != none; ++looks) {
      const auto found = groups_.find(group);
      if (found != groups_.end() && llvm::any_of(found->second, [&](const Span& other) {
            return other.begin <= span.begin && span.end <= other.end;
          }))
        return true;
    }
    return false;
  }

  /// The first member carries it, so that a statement which has run is marked whatever a later one does.
  void cover(const Group& group, AccessMode mode, const Span& span) {
    const AccessKey carrier = *std::ranges::min_element(
        span.members, {}, [&](AccessKey key) { return addresses_.facts.at(key).order; });
    const Addresses::Fact& fact = addresses_.facts.at(carrier);
    const Access& access = accesses_.at(carrier);
    Cover cover{mode, span.begin - fact.offset, span.end - span.begin};
    if (fact.is_run) cover.stride = stride_of(cover, fact);
    cover.makes_rows = fact.makes_rows;
    if (!fact.is_run) marks_[group.stretch][{group.base, group.line, mode, span.begin, span.end}] = {carrier};
    cover.is_own = cover.size == (is_whole(access) ? fact.size : static_cast<std::int64_t>(access.size));
    for (const AccessKey member : span.members)
      if (member != carrier) shortcuts_[member]->carriers.insert(carrier);
    shortcuts_[carrier]->covers.push_back(cover);
  }

  /// What both arms mark is marked whenever the choice is made, so the arms can share a run.
  void join_arms(const Addresses::Choice& choice) {
    for (auto [bytes, carriers] : marks_[choice.arms[0]]) {
      const auto other = marks_[choice.arms[1]].find(bytes);
      if (other == marks_[choice.arms[1]].end()) continue;
      carriers.insert(other->second.begin(), other->second.end());
      marks_[choice.stretch].try_emplace(bytes, carriers);
      if (!choice.is_on_every_trip) continue;
      for (const AccessKey carrier : carriers) {
        Cover& cover = *std::ranges::find(shortcuts_[carrier]->covers, bytes.mode, &Cover::mode);
        cover.stride = stride_of(cover, addresses_.facts.at(carrier));
        cover.arms = carriers;
      }
    }
  }

  const std::map<AccessKey, Access>& accesses_;
  const Addresses& addresses_;
  std::map<Group, std::vector<Span>> groups_;
  /// By stretch: the bytes that no run has, and the accesses of which just one then marks them.
  std::map<unsigned, std::map<Bytes, std::set<AccessKey>>> marks_;
  Shortcuts::ByAccess shortcuts_;
};

}  // namespace

Shortcuts::ByAccess find_covers(const std::map<AccessKey, Access>& accesses, const Addresses& addresses,
                                bool by_line) {
  return Planner(accesses, addresses).plan(by_line);
}

}  // namespace opcount
