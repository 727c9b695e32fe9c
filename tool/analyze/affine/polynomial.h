// Integers and addresses as polynomials, modulo 2^64, in values that are not known until the program runs.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace opcount {

using Symbol = unsigned;

struct Polynomial {
  using Product = std::vector<Symbol>;  ///< Sorted. Empty for the constant term.

  static Polynomial of_number(std::int64_t number);
  static Polynomial of_symbol(Symbol symbol) { return {{{{symbol}, 1}}}; }

  std::int64_t constant_term() const;
  std::optional<std::int64_t> as_number() const;
  Polynomial without_constant() const { return *this - of_number(constant_term()); }

  Polynomial operator+(const Polynomial& other) const;
  Polynomial operator-(const Polynomial& other) const { return *this + other * of_number(-1); }
  Polynomial operator*(const Polynomial& other) const;
  auto operator<=>(const Polynomial&) const = default;

  std::map<Product, std::uint64_t> terms;  ///< None has the coefficient 0.
};

/// A symbol stands for a value from the time of its birth on. So one that was born before a loop began is the
/// same on all its trips.
class Symbols {
 public:
  using Time = unsigned;

  Time now() { return ++clock_; }
  Symbol fresh(Time birth);
  /// The same for the same `what` and operands, and born with the youngest of those.
  Symbol result_of(std::uintptr_t what, const Polynomial& first, const Polynomial& second = {});
  /// What is left of `value` in 32 bits.
  Symbol wrapped(const Polynomial& value, bool is_signed);

  Time birth_of(Symbol symbol) const { return symbols_[symbol].birth; }
  Time birth_of(const Polynomial& value) const;
  /// Null unless the symbol came from `wrapped`.
  const Polynomial* unwrapped(Symbol symbol) const { return symbols_[symbol].unwrapped; }

 private:
  struct Facts {
    Time birth;
    const Polynomial* unwrapped = nullptr;
  };

  Time clock_ = 0;
  std::vector<Facts> symbols_;
  std::map<std::tuple<std::uintptr_t, Polynomial, Polynomial>, Symbol> results_;
  std::map<std::pair<Polynomial, bool>, Symbol> wrapped_;
};

}  // namespace opcount
