#include "analyze/advice/strides.h"

#include "analyze/advice/address_steps.h"
#include "analyze/advice/advice.h"
#include "analyze/effects/loop_parts.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;
using StepKind = AddressStep::Kind;

namespace {

constexpr std::int64_t line_bytes = 64;

bool is_short(const AddressStep& step) {
  const std::optional<std::int64_t> bytes = step.number();
  return bytes && -line_bytes < *bytes && *bytes < line_bytes;
}

bool may_be_long(const AddressStep& step) { return step.kind != StepKind::Irregular && !is_short(step); }

std::string variable_name(const Stmt& loop) { return "`" + variable_of_loop(loop)->getName().str() + "`"; }

/// The array's text, without subscripts and arguments.
std::string array_in(const std::string& element) { return element.substr(0, element.find_first_of("[(")); }

struct Elements {
  std::vector<const Expr*> all;
  llvm::DenseMap<const Expr*, unsigned> writes;  ///< 1 for a store, and 2 for a load and a store.
};

Elements elements_in(const Stmt* code, const Unit& unit) {
  Elements found;
  for_each_node(code, false, [&](const Stmt& node) {
    const auto* load = dyn_cast<CastExpr>(&node);
    const auto* call = dyn_cast<CallExpr>(&node);
    const Expr* object = load && load->getCastKind() == CK_LValueToRValue ? load->getSubExpr()
                         : call && call->isPRValue()                      ? call
                                                                          : target_of(node);
    if (!object || !object->getType()->isArithmeticType() || !is_element(*object, unit) ||
        !unit.range_of(*object))
      return;
    found.all.push_back(object);
    if (target_of(node)) found.writes[object] = isa<CompoundAssignOperator, UnaryOperator>(node) ? 2 : 1;
  });
  return found;
}

/// One innermost loop, and those around it.
class Nest {
 public:
  Nest(ArrayRef<const Stmt*> loops, const Unit& unit)
      : loops_(loops),
        unit_(unit),
        elements_(elements_in(body_of(*loops.back()), unit)),
        steps_(loops.size()) {}

  void find(std::vector<StridedAccess>& found) {
    const Stmt& loop = *loops_.back();
    for (std::size_t at = 0; at < elements_.all.size(); ++at) {
      const Expr& element = *elements_.all[at];
      const AddressStep step = steps_in(loops_.size() - 1)[at];
      if (!may_be_long(step)) continue;
      StridedAccess access{unit_.range_of(element).first, unit_.token_at(loop.getBeginLoc()),
                           quoted(element, unit_), variable_name(loop), ""};
      access.times = std::max(elements_.writes.lookup(&element), 1U);
      add_remedy(at, access);
      if (step.number())
        access.bytes = *step.number() < 0 ? -static_cast<std::uint64_t>(*step.number()) : *step.number();
      else
        access.terms = step.terms;
      // A view's stride that is hidden may be a single element, unless another loop has that one.
      if (step.kind != StepKind::Hidden || !access.remedy.empty()) found.push_back(std::move(access));
    }
  }

 private:
  const std::vector<AddressStep>& steps_in(std::size_t depth) {
    if (steps_[depth].empty()) steps_[depth] = steps_of(elements_.all, *loops_[depth], loops_, unit_);
    return steps_[depth];
  }

  void add_remedy(std::size_t at, StridedAccess& access) {
    const std::int64_t size = size_of(elements_.all[at]->getType(), unit_.context).value_or(0);
    for (std::size_t depth = loops_.size() - 1; depth-- > 0;) {
      const std::vector<AddressStep>& steps = steps_in(depth);
      if (!is_short(steps[at]) || steps[at].number() == 0) continue;
      const std::string outer = variable_name(*loops_[depth]);
      const auto worse = llvm::find_if(steps, may_be_long);
      if (worse == steps.end()) {
        access.remedy =
            "interchange the loops, to make the one over " + outer + " innermost" + obstacles_in(depth);
        access.waste = line_bytes - size;
        return;
      }
      access.remedy = "an interchange with the loop over " + outer + " would make " +
                      quoted(*elements_.all[worse - steps.begin()], unit_) +
                      " stride instead, so tile the two";
      // Tiles keep the lines in the cache, but the loop is still no vector's.
      access.waste = (line_bytes - size) / 4;
    }
  }

  std::string obstacles_in(std::size_t depth) const {
    std::string text;
    for (std::size_t outer = depth; outer + 1 < loops_.size() && text.empty(); ++outer)
      if (only_loop_in(body_of(*loops_[outer]), unit_.context) != loops_[outer + 1])
        text = ", once the other statements in it have loops of their own";
    const Elements around = elements_in(body_of(*loops_[depth]), unit_);
    for (const Expr* written : around.all) {
      if (!around.writes.contains(written)) continue;
      const std::string element = quoted(*written, unit_);
      for (const Expr* other : around.all)
        if (const std::string read = quoted(*other, unit_);
            read != element && array_in(read) == array_in(element))
          return text + "; first check that " + element + " and " + read +
                 " keep their order where they meet";
    }
    return text;
  }

  const ArrayRef<const Stmt*> loops_;
  const Unit& unit_;
  const Elements elements_;
  std::vector<std::vector<AddressStep>> steps_;  ///< By loop, and then by element.
};

/// Returns whether the code has a loop.
bool find_strides(const Stmt* code, std::vector<const Stmt*>& loops, const Unit& unit,
                  std::vector<StridedAccess>& found) {
  if (!code || isa<Expr>(code)) return false;
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(code))
    return find_strides(statement_under(*directive), loops, unit, found);
  const bool is_loop = is_real_loop(*code, unit.context);
  const bool is_counted = is_loop && variable_of_loop(*code) && variable_of_loop(*code)->getIdentifier();
  if (is_counted) loops.push_back(code);
  bool holds_loop = false;
  for (const Stmt* child : code->children()) holds_loop |= find_strides(child, loops, unit, found);
  if (is_counted && !holds_loop && !is_unrollable(*code, unit.context)) Nest(loops, unit).find(found);
  if (is_counted) loops.pop_back();
  return is_loop || holds_loop;
}

}  // namespace

void StrideFinder::read(const FunctionDecl& function) {
  const auto [known, is_first] = by_body_.try_emplace(unit_.range_of(*function.getBody()));
  std::vector<StridedAccess>& agreed = known->second;
  if (!is_first && agreed.empty()) return;
  std::vector<StridedAccess> found;
  std::vector<const Stmt*> loops;
  find_strides(function.getBody(), loops, unit_, found);
  std::erase_if(found, [&](const StridedAccess& each) { return patterns_.is_skipped(each.token); });
  if (!is_first) {
    std::erase_if(found, [&](StridedAccess& each) {
      const auto same = llvm::find_if(agreed, [&](const StridedAccess& other) {
        return other.token == each.token && other.access == each.access && other.remedy == each.remedy;
      });
      if (same == agreed.end()) return true;
      if (same->bytes == each.bytes && same->terms == each.terms) return false;
      each.bytes = 0, each.terms = {};
      return each.remedy.empty();
    });
  }
  agreed = std::move(found);
}

std::vector<StridedAccess> StrideFinder::all() const {
  std::vector<StridedAccess> all;
  for (const auto& [body, agreed] : by_body_) llvm::append_range(all, agreed);
  return all;
}

}  // namespace opcount
