// The whole unit, and what goes around each of its functions.
#include <algorithm>
#include <array>

#include "instrument/lowering.h"

namespace opcount {
namespace {

using Entry = Node::Entry;

void find_counting_macros(const Node& node, const Source& source,
                          std::set<std::pair<unsigned, unsigned>>& macros) {
  if (node.range && node.counts() && source.tokens[node.range.first].from_macro)
    macros.insert(source.tokens[node.range.first].invocation());
  for (const auto& [key, child] : node.children) find_counting_macros(*child, source, macros);
}

void find_first_statements(const Node& node, std::map<Where, unsigned>& first) {
  if (node.hit_line) {
    unsigned& token = first.try_emplace(*node.hit_line, node.hit_token).first->second;
    token = std::min(token, node.hit_token);
  }
  for (const auto& [key, child] : node.children) find_first_statements(*child, first);
}

void find_watched(const Node& node, std::set<TokenRange>& bodies) {
  if (node.kernel_is_closed.value_or(false))
    for (const KernelCall& call : node.kernel_calls) bodies.insert(call.callee);
  for (const auto& [key, child] : node.children) find_watched(*child, bodies);
}

}  // namespace

Probes Lowering::run() && {
  // It is an error in GCC to force a function into one that is built for another processor.
  const auto picks_processor = [](const SourceFile& file) {
    return file.instrumented && std::ranges::any_of(std::array{"GCC target", "\"arch=", "\"tune=", "\"no-"},
                                                    [&](const char* words) {
                                                      return file.text.find(words) != std::string_view::npos;
                                                    });
  };
  may_force_inlining_ = options_.sweeps && options_.pass == Options::Pass::Plain &&
                        std::ranges::none_of(source_.files, picks_processor);
  table_.runs = offers_.end();
  for (const auto& [range, each] : plan_.roots) {
    find_first_statements(each.node, first_statement_);
    find_counting_macros(each.node, source_, counting_macros_);
  }
  // A closed kernel names the counters of its callees, so those come first.
  std::set<TokenRange> watched;
  for (const auto& [range, each] : plan_.roots) find_watched(each.node, watched);
  std::set<TokenRange> linked;
  for (const auto& [range, each] : plan_.roots)
    if (each.is_counted_by_callers && (gpu_ || (may_force_inlining_ && !watched.contains(range))))
      linked.insert(range);
  links_ = CallerLinks(std::move(linked));
  for (const auto& [range, each] : plan_.roots) {
    if (!watched.contains(range)) continue;
    Watched& callee = watched_[range];
    const unsigned first = table_.counters();
    root(each);
    for (unsigned counter = first; counter < table_.counters(); ++counter) callee.counters.push_back(counter);
    callee.launches = function_.outermost_loops;
  }
  for (const auto& [range, each] : plan_.roots)
    if (!watched.contains(range)) root(each);
  remaining_branches();
  table_.set_links(links_.in_order());
  probes_.edits.insert(probes_.edits.end(), plan_.wrapper_edits.begin(), plan_.wrapper_edits.end());
  probes_.insertions.insert(probes_.insertions.end(), plan_.insertions.begin(), plan_.insertions.end());
  for (const TokenRange each : plan_.setjmp_calls) wrap(each, call_around(Probe::Setjmp, {each.first}));
  for (const TokenRange each : plan_.untyped_kernels) wrap(each, call_around(Probe::CudaKnown));
  for (const TokenRange each : plan_.constants) wrap(each, call_around(Probe::Constant));
  for (const TokenRange attribute : plan_.purity_attributes)
    probes_.edits.push_back({.range = attribute, .before = " ", .after = "", .replaces = true});
  return std::move(probes_);
}

void Lowering::root(const Root& root) {
  table_.enter(root.function);
  function_ = {&root, inside_launches_.contains(root.node.range)};
  if (root.node.entry == Entry::Operand) return expression(root.node);
  const std::size_t start = add_edit(opening_of(root.node));
  body(root.node, &root_counters_[root.node.range], tree_probe_of(root));
  force_inlining(root);
  // The outer of two edits closes last, so this goes after the function's other opening probes.
  if (function_.has_passed_arrays) probes_.edits[start].after = " " + call(Probe::LocalArrays, {start}) + ";";
  if (const unsigned runs = offers_.count_taken_by(root.node.range))
    probes_.edits[start].after += " " + call(Probe::TakeRuns, {runs}) + ";";
}

void Lowering::force_inlining(const Root& root) {
  constexpr unsigned most_tokens = 120;
  const bool is_watched = watched_.contains(root.node.range);
  table_.trusts_exports |= is_watched && root.can_be_preempted;
  if (!root.inlining || !may_force_inlining_) return;
  const auto [token, last_specifier, is_lambda, is_inline] = *root.inlining;
  const bool must_be_own = is_watched || (is_inline && links_.counts(root.node.range));
  const bool is_small = is_inline && function_.has_sites && root.node.is_short_body.value_or(false) &&
                        root.node.range.last - root.node.range.first <= most_tokens;
  if (!must_be_own && !is_small) return;
  const std::string attribute = !must_be_own ? name_of(Probe::Small)
                                : is_inline  ? name_of(Probe::Inlined)
                                             : "__inline__ " + name_of(Probe::Inlined);
  if (last_specifier == token) {
    add_edit({token, token}, is_lambda ? "" : attribute + " ", is_lambda ? " " + attribute : "",
             /*is_statement=*/false);
  } else {
    add_edit({token, token}, "", " " + call(Probe::ForClang, {attribute}), /*is_statement=*/false);
    add_edit({last_specifier, last_specifier}, "", " " + call(Probe::ForGcc, {attribute}),
             /*is_statement=*/false);
  }
}

}  // namespace opcount
