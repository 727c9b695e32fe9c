#include "analyze/affine/polynomial.h"

#include <algorithm>

namespace opcount {
namespace {

void add_term(Polynomial& sum, const Polynomial::Product& product, std::uint64_t coefficient) {
  if ((sum.terms[product] += coefficient) == 0) sum.terms.erase(product);
}

}  // namespace

Polynomial Polynomial::of_number(std::int64_t number) {
  Polynomial result;
  add_term(result, {}, number);
  return result;
}

std::int64_t Polynomial::constant_term() const {
  return terms.empty() || !terms.begin()->first.empty() ? 0 : terms.begin()->second;
}

std::optional<std::int64_t> Polynomial::as_number() const {
  return terms.size() == (constant_term() != 0) ? std::optional(constant_term()) : std::nullopt;
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
  Polynomial sum = *this;
  for (const auto& [product, coefficient] : other.terms) add_term(sum, product, coefficient);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial sum;
  for (const auto& [left, left_coefficient] : terms) {
    for (const auto& [right, right_coefficient] : other.terms) {
      Product product;
      std::ranges::merge(left, right, std::back_inserter(product));
      add_term(sum, product, left_coefficient * right_coefficient);
    }
  }
  return sum;
}

Symbol Symbols::fresh(Time birth) {
  symbols_.push_back({birth});
  return symbols_.size() - 1;
}

Symbol Symbols::result_of(std::uintptr_t what, const Polynomial& first, const Polynomial& second) {
  const auto [entry, is_new] = results_.try_emplace({what, first, second});
  if (is_new) entry->second = fresh(std::max(birth_of(first), birth_of(second)));
  return entry->second;
}

Symbol Symbols::wrapped(const Polynomial& value, bool is_signed) {
  const auto [entry, is_new] = wrapped_.try_emplace({value, is_signed});
  if (is_new) symbols_[entry->second = fresh(birth_of(value))].unwrapped = &entry->first.first;
  return entry->second;
}

Symbols::Time Symbols::birth_of(const Polynomial& value) const {
  Time latest = 0;
  for (const auto& [product, coefficient] : value.terms)
    for (const Symbol symbol : product) latest = std::max(latest, birth_of(symbol));
  return latest;
}

}  // namespace opcount
