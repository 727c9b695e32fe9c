#include <algorithm>

#include "instrument/lowering.h"

namespace opcount {
namespace {

using Form = Access::Form;

/// Numbers the distinct values in the order in which they are first seen.
template <class T>
unsigned class_of(std::vector<T>& known, const T& value) {
  const auto found = std::ranges::find(known, value);
  if (found != known.end()) return found - known.begin();
  known.push_back(value);
  return known.size() - 1;
}

bool is_whole_object(const Access& access) {
  return access.form == Form::Object || access.form == Form::ObjectAsIs;
}

}  // namespace

std::vector<std::string> Lowering::count(const Node& node, const Flow& flow) {
  const auto entered = table_.remarks().enter(node, flow);
  std::vector<std::string> probes;
  const Tally common = common_tally(node.visits);
  table_.add(common, flow);

  std::vector<Tally> remainders;
  std::vector<unsigned> classes;
  classes.reserve(node.visits.size());
  for (const Visit& visit : node.visits)
    classes.push_back(class_of(remainders, without(visit.tally, common)));
  const Where where = source_.tokens[node.range.first].where;
  if (remainders.size() > 1) {
    std::map<unsigned, unsigned> counters;
    const auto counter_of = [&](unsigned index) {
      if (remainders[index].empty()) return none;
      const auto [entry, is_new] = counters.try_emplace(index);
      if (is_new) table_.add(remainders[index], std::vector{entry->second = table_.add_counter()});
      return entry->second;
    };
    const unsigned unknown = table_.add_counter();
    table_.add_gap(where, {"operations that differ between instantiations which cannot be told apart"},
                   unknown);
    probes.push_back("__opcount_hit(__opcount_pick" +
                     pick(select_by_features(node.visits, classes), unknown, counter_of) + "())");
  }
  if (node.reads_volatile || node.writes_volatile) probes.push_back(call_of("yield", node.writes_volatile));
  if (node.may_allocate) probes.push_back(call_of("may_allocate", table_.place_of(where)));

  test_arms(node);
  statement_expressions(node, flow);
  for (const auto& [key, child] : node.children)
    if (child->entry == Node::Entry::Operand) expression(*child);
  accesses(node, flow);
  for (const BlockCopy& copy : node.block_copies) block_copy(copy);
  return probes;
}

/// The template arguments of `__opcount_pick`.
std::string Lowering::pick(const Selector& selector, unsigned otherwise,
                           const std::function<unsigned(unsigned)>& number_of) const {
  std::string types;
  for (const auto& [feature, in_detail] : selector.looks) {
    std::string type =
        feature.kind == Feature::Kind::Parameter ? feature.parameter : speller_.copy(feature.range);
    if (feature.kind == Feature::Kind::Expression) type = "decltype(" + type + ")";
    if (in_detail) type = "__opcount_detail<" + type + ">";
    types += (types.empty() ? "" : ", ") + type + (feature.is_pack ? "..." : "");
  }
  std::string text = "<__opcount_key<" + types + ">(), " + operand(otherwise);
  for (const auto& [key, index] : selector.classes)
    text += ", " + std::to_string(key) + ", " + operand(number_of(index));
  return text + ">";
}

void Lowering::accesses(const Node& node, const Flow& flow) {
  // Of two probes around the same tokens, the pointee's is the outer, and must be added first.
  std::map<AccessKey, const Access*, std::greater<>> ranges;
  for (const Visit& visit : node.visits)
    for (const auto& [key, access] : visit.accesses) ranges.try_emplace(key, &access);
  for (const auto& [key, access] : ranges) {
    if (node.is_uniform(key, *access))
      uniform_access(node, key, *access);
    else
      mixed_access(node, key, flow);
  }
}

unsigned Lowering::add_site(Where where, AccessMode mode) {
  ++probed_accesses_;
  return table_.add_site(options_.footprints_by_line() ? std::optional(where) : std::nullopt, mode);
}

std::pair<std::string, std::string> Lowering::probe_of(const Access& access, unsigned site) const {
  const std::string number = operand(site) + ", ", as_is = access.keeps_text ? "_as_is(" : "(";
  const std::string bytes =
      number + std::to_string(access.offset) + ", " + std::to_string(access.size) + ", ";
  if (access.form == Form::ObjectAsIs || (access.form == Form::Object && access.keeps_text))
    return {"__opcount_touch_as_is(" + number + std::to_string(std::max<std::uint64_t>(access.alignment, 1)) +
                ", ",
            ")"};
  switch (access.form) {
    case Form::Part: return {"__opcount_part" + as_is + bytes, ")"};
    case Form::Pointer: return {"__opcount_through" + as_is + bytes, ")"};
    case Form::Arrow: return {"__opcount_through(" + bytes, ".operator->())"};
    case Form::Member: return {"__opcount_through(" + bytes + "this)->", ""};
    default: return {"__opcount_touch(" + number, ")"};
  }
}

void Lowering::uniform_access(const Node& node, AccessKey key, const Access& access) {
  const Shortcut* const shortcut = root_->shortcuts.of(key);
  const unsigned site = shortcut ? none : add_site(access.where, access.mode);
  if (options_.traces() && access.form != Form::Element) table_.labels.name_site(site, source_, key.range);
  const auto [before, after] = shortcut ? covers_of(key, access, *shortcut) : probe_of(access, site);
  if (before.empty()) return;
  if (access.form == Form::Element) return element_access(node, before, after);
  keep_aliasing(key.range, access);
  add_edit(key.range, before, after, /*is_statement=*/false);
}

void Lowering::keep_aliasing(TokenRange range, const Access& access) {
  if (access.aliasing == Access::Aliasing::None) return;
  add_edit(range,
           access.aliasing == Access::Aliasing::Scalar ? "__opcount_aliased(" : "__opcount_aliased_record(",
           ")",
           /*is_statement=*/false);
}

void Lowering::mixed_access(const Node& node, AccessKey key, const Flow& flow) {
  std::vector<std::optional<AccessMode>> modes;
  std::vector<unsigned> classes;
  Access any;
  bool is_simple = true;
  for (const Visit& visit : node.visits) {
    const auto found = visit.accesses.find(key);
    if (found != visit.accesses.end()) {
      any = found->second;
      is_simple &= is_whole_object(any) || any.form == Form::Element;
    }
    classes.push_back(
        class_of(modes, found == visit.accesses.end() ? std::nullopt : std::optional(any.mode)));
  }
  const Selector selector = select_by_features(node.visits, classes);
  const Gap unrecorded{"the footprint of an access that differs between instantiations"};
  if (!is_simple) {
    for (const unsigned counter : flow) table_.add_gap(any.where, unrecorded, counter);
    return;
  }
  std::string before = "(";
  if (selector.is_partial) {
    const unsigned unknown = table_.add_counter();
    table_.add_gap(any.where, unrecorded, unknown);
    before += "(void)__opcount_hit(__opcount_pick" + pick(selector, unknown, [](unsigned) { return none; }) +
              "()), ";
  }
  std::map<unsigned, unsigned> sites;
  const auto site_of = [&](unsigned index) {
    if (!modes[index]) return none;
    if (!sites.contains(index)) sites[index] = add_site(any.where, *modes[index]);
    if (options_.traces()) table_.labels.name_site(sites[index], source_, key.range);
    return sites[index];
  };
  before += "__opcount_site<__opcount_pick" + pick(selector, none, site_of) + "()>(), ";
  if (any.form == Form::Element)
    element_access(node, before, ")");
  else
    add_edit(key.range, before, ")", /*is_statement=*/false);
}

/// A range-for's element has no text to probe, so the loop gets a reference to it, and its body the variable.
void Lowering::element_access(const Node& node, const std::string& opening, const std::string& closing) {
  const std::string name = "__opcount_element_" + std::to_string(node.range.first);
  element_declaration_ = speller_.copy(node.range) + " = " + opening + "static_cast<decltype(" + name +
                         ")&&>(" + name + ")" + closing + "; ";
  probes_.edits.push_back({node.range, "auto&& " + name, "", false, true});
}

void Lowering::block_copy(const BlockCopy& copy) {
  const std::vector<unsigned> bytes = {table_.add_counter()};
  const auto site = [&](AccessMode mode) {
    return operand(options_.footprints() ? add_site(copy.where, mode) : none);
  };
  std::string arguments = operand(bytes.front()) + ", " + site(AccessMode::Write) + ", ";
  table_.add(copy.where, Quantity::BytesStored, bytes);
  if (copy.name != "memset") {
    arguments += site(AccessMode::Read) + ", ";
    table_.add(copy.where, Quantity::BytesLoaded, bytes);
  }
  probes_.edits.push_back({copy.callee, "__opcount_" + copy.name + "(" + arguments, "", false, true});
}

}  // namespace opcount
