// The evaluator's state: the memory of a generated program, and the counts that it has earned.
#pragma once
#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "tests/random/prediction.h"
#include "tests/random/value.h"

namespace opcount::test {

/// Generated programs do not recurse, so each object has one address, a multiple of `object_spacing`.
using Address = std::int64_t;
constexpr Address object_spacing = 1 << 16;

enum class Access { Load, Store };

class Machine {
 public:
  /// Throws Rejected if nothing was stored there.
  Value peek(Address address) const;
  void poke(Address address, const Value& value) { memory_[address] = value; }

  // Only objects announced by one of these can be part of a footprint.
  void add_static_object(Address object) { born_at_[object] = 0; }
  void add_local_array(Address object) { born_at_[object] = ++clock_; }

  /// Counts on `line`, in the totals and in every open kernel.
  void count(Type type, std::string_view operation);
  void count_access(Access access, Type type, Address address);
  void count_hit(int hit_line) { ++prediction_.lines[hit_line]["hits"]; }

  void begin_rep(const std::string& kernel);
  void end_rep();

  void print(const std::string& text) { prediction_.output += text; }
  const Prediction& prediction() const { return prediction_; }

  int line = 0;
  int statements_left = 0;  ///< Keeps a program short: running out rejects the code.
  Value returned;
  std::string goto_label;

 private:
  struct Rep {
    std::string kernel;
    long began_at;
    std::set<Address> read, written;
  };

  void add(const std::string& key, int amount);

  std::map<Address, Value> memory_;
  std::map<Address, long> born_at_;
  long clock_ = 0;
  std::vector<Rep> open_reps_;
  Prediction prediction_;
};

/// What a piece of a program does when it runs. Copies share one closure, as closures nest deeply.
template <class Result>
class Behaviour {
 public:
  Behaviour() = default;
  template <std::invocable<Machine&> Closure>
    requires(!std::same_as<Closure, Behaviour>)
  Behaviour(Closure closure) : closure_(std::make_shared<Function>(std::move(closure))) {}

  Result operator()(Machine& machine) const { return (*closure_)(machine); }

 private:
  using Function = std::function<Result(Machine&)>;
  std::shared_ptr<const Function> closure_;
};

}  // namespace opcount::test
