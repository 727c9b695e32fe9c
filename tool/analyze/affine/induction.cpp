#include "analyze/affine/induction.h"

#include <algorithm>

namespace opcount {
namespace {

struct ChangePerTrip {
  Polynomial step;
  unsigned terms = 0;  ///< Those that change.
  bool may_wrap = false;
};

std::optional<ChangePerTrip> change_of(const Polynomial& value, const Induction& loop,
                                       const Symbols& symbols);

std::optional<ChangePerTrip> change_of(Symbol symbol, const Induction& loop, const Symbols& symbols) {
  if (const auto found = loop.variables.find(symbol); found != loop.variables.end())
    return ChangePerTrip{found->second.step};
  const Polynomial* const inside = symbols.unwrapped(symbol);
  std::optional<ChangePerTrip> change = inside ? change_of(*inside, loop, symbols) : std::nullopt;
  // A run can tell where an index has wrapped only if that moves by one.
  const auto step =
      change && !change->may_wrap ? static_cast<std::int32_t>(change->step.as_number().value_or(0)) : 0;
  if (step != 1 && step != -1) return std::nullopt;
  const bool is_stopped =
      std::ranges::any_of(loop.variables, [&](const auto& each) { return each.second.widened == symbol; });
  return ChangePerTrip{Polynomial::of_number(step), 0, !is_stopped};
}

std::optional<ChangePerTrip> change_of(const Polynomial& value, const Induction& loop,
                                       const Symbols& symbols) {
  ChangePerTrip sum;
  for (const auto& [product, coefficient] : value.terms) {
    Polynomial::Product fixed, changing;
    for (const Symbol symbol : product)
      (symbols.birth_of(symbol) < loop.start ? fixed : changing).push_back(symbol);
    if (changing.empty()) continue;
    const std::optional<ChangePerTrip> own =
        changing.size() == 1 ? change_of(changing[0], loop, symbols) : std::nullopt;
    if (!own) return std::nullopt;
    sum = {sum.step + Polynomial{{{fixed, coefficient}}} * own->step, sum.terms + 1,
           sum.may_wrap || own->may_wrap};
  }
  return sum;
}

}  // namespace

std::optional<Stride> Induction::stride_of(const Polynomial& address, const Symbols& symbols) const {
  // Past this, the runtime could not tell a stride from the sum of the addresses, nor scale one safely.
  constexpr std::int64_t largest = std::int64_t{1} << 30;
  const std::optional<ChangePerTrip> change = change_of(address, *this, symbols);
  if (!change) return std::nullopt;
  const std::optional<std::int64_t> bytes = change->step.as_number();
  if ((change->may_wrap && (!bytes || change->terms > 1)) ||
      (bytes && (*bytes > largest || *bytes < -largest)))
    return std::nullopt;
  return Stride{bytes, change->may_wrap};
}

Polynomial Induction::fixed_part_of(Polynomial address, const Symbols& symbols) const {
  std::erase_if(address.terms, [&](const auto& term) {
    return std::ranges::any_of(term.first, [&](Symbol symbol) { return symbols.birth_of(symbol) >= start; });
  });
  return address;
}

}  // namespace opcount
