// The scopes of kernels, and of the OpenMP tasks that work for them.
#include <algorithm>

#include "instrument/lowering.h"
#include "llvm/ADT/STLExtras.h"

namespace opcount {

namespace {

/// Where a call is made. For `Unknown`, only the run can tell.
enum class Place { OutsideLaunches, InLaunch, Unknown };

Place place_of(TokenRange call, const Node& code) {
  if (!code.range.contains(call)) return Place::OutsideLaunches;
  if (code.loop && code.loop->guarded && code.loop->role != LoopRole::Steps)
    return code.loop->role == LoopRole::Launch ? Place::InLaunch : Place::Unknown;
  Place place = Place::OutsideLaunches;
  for (const auto& [key, child] : code.children) place = std::max(place, place_of(call, *child));
  return place;
}

/// Adds the callees that run loops. False unless each is always called in a launch, or never.
bool add_places(const Node& kernel, TokenRange caller, const Plan& plan,
                std::map<TokenRange, Place>& places) {
  const Node& code = caller ? plan.roots.at(caller).node : kernel;
  const bool is_in_launch = caller && places.at(caller) == Place::InLaunch;
  return std::ranges::all_of(kernel.kernel_calls, [&](const KernelCall& call) {
    if (call.caller != caller || !call.runs_loop) return true;
    const Place place = is_in_launch ? Place::InLaunch : place_of(call.range, code);
    const auto [entry, is_new] = places.try_emplace(call.callee, place);
    return place != Place::Unknown && entry->second == place &&
           (!is_new || add_places(kernel, call.callee, plan, places));
  });
}

}  // namespace

std::optional<Lowering::Watched> Lowering::watched_by(const Node& kernel) const {
  // Each costs a few instructions in every rep.
  constexpr std::size_t most_counters = 32;
  if (!kernel.kernel_is_closed.value_or(false)) return std::nullopt;
  std::set<TokenRange> bodies;
  for (const KernelCall& call : kernel.kernel_calls) bodies.insert(call.callee);
  Watched all;
  for (const TokenRange body : bodies) {
    const auto found = watched_.find(body);
    if (found == watched_.end() || !may_force_inlining_ || kernel.is_declaration) return std::nullopt;
    llvm::append_range(all.counters, found->second.counters);
  }
  std::map<TokenRange, Place> places;
  if (all.counters.size() > most_counters || !add_places(kernel, {}, plan_, places)) return std::nullopt;
  for (const auto& [body, place] : places)
    if (place == Place::OutsideLaunches) llvm::append_range(all.launches, watched_.at(body).launches);
  const auto is_launch = [&](unsigned loop) { return table_.table().loops[loop].role == LoopRole::Launch; };
  return std::ranges::all_of(all.launches, is_launch) ? std::optional(all) : std::nullopt;
}

unsigned Lowering::open_kernel(const Node& node, std::string& probes) {
  const unsigned index = table_.add_kernel(node.kernel, node.kernel_line, node.kernel_is_shared);
  if (!function_.loops.empty()) ++function_.loops.back().kernels;
  const std::optional<Watched> watched = watched_by(node);
  if (!watched) {
    probes += call_statement(node.kernel_is_global ? Probe::Global : Probe::Kernel, {index});
    return index;
  }
  // The first counter is of all its reps, and the second of those that the runtime was not told of.
  const unsigned reps = table_.add_counter();
  table_.kernel(index).first_counter = table_.add_counter();
  probes += call_statement(Probe::ClosedKernel, {index, reps});
  table_.kernel(index).callee_counters = watched->counters;
  table_.kernel(index).launches = watched->launches;
  for (const unsigned counter : watched->counters)
    probes += call_statement(Probe::Watch, {counter, table_.add_counter()});
  function_.closed_kernel = index;
  return index;
}

void Lowering::close_kernel(unsigned index) {
  if (!function_.loops.empty()) --function_.loops.back().kernels;
  if (function_.closed_kernel != index) return;
  table_.kernel(index).end_counter = table_.counters();
  function_.closed_kernel = none;
}

std::string Lowering::spawn(const Node& node) {
  const Token& pragma = source_.tokens[node.range.first];
  const std::string_view text =
      source_.files[pragma.where.file].text.substr(pragma.begin, pragma.end - pragma.begin);
  const std::string name = own_variable("spawner", node.range.first);
  // Without a default clause, the task takes a copy of the variable unasked.
  if (node.has_default_clause) {
    const std::size_t clause = pragma.from_macro ? std::string_view::npos : text.find("default");
    if (clause == std::string_view::npos) {
      table_.add_gap(pragma.where, {"which kernel the tasks of this macro work for"}, none);
      return "";
    }
    probes_.insertions.push_back(
        {pragma.where.file, static_cast<unsigned>(pragma.begin + clause), "firstprivate(" + name + ") "});
  }
  function_.task_probe = call_statement(Probe::Task, {name, !node.loop});
  return call_statement(node.loop ? Probe::TaskLoop : Probe::Spawner, {name});
}

}  // namespace opcount
