// Draws the parts of a program. A method that returns a Statement writes its text where the source stands.
//
// No call or operator here has two operands that both draw numbers: their order would depend on the
// compiler, and so would the program that a seed stands for. Blocks and macros replace `scope_` for a while,
// so its entries are copied out, never referred to.
#pragma once
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <random>

#include "tests/random/program.h"
#include "tests/random/scope.h"
#include "tests/random/source.h"

namespace opcount::test {

class Generator {
 public:
  Generator(std::uint64_t seed, Language language) : random_(seed), is_cxx_(language == Language::Cxx) {}
  /// Throws Rejected at a dead end.
  Program program();

 private:
  enum class Kind { Any, Integer };
  using Writer = std::function<Statement()>;

  static Kind kind_of(const WrittenType& type) { return type.is_integer() ? Kind::Integer : Kind::Any; }

  int between(int lowest, int highest) {
    return lowest + static_cast<int>(random_() % (highest - lowest + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[random_() % items.size()];
  }
  /// Favours the last few that fit, which are the innermost declarations.
  template <class Item, class Predicate>
  std::optional<Item> pick(const std::vector<Item>& items, Predicate fits) {
    std::vector<const Item*> fitting;
    for (const Item& item : items) {
      if (fits(item)) fitting.push_back(&item);
    }
    if (fitting.empty()) return std::nullopt;
    const int last = static_cast<int>(fitting.size()) - 1;
    return *fitting[between(chance(50) ? std::max(0, last - 2) : 0, last)];
  }
  template <class Item>
  std::optional<Item> pick(const std::vector<Item>& items) {
    return pick(items, [](const Item&) { return true; });
  }

  std::string new_name(const std::string& stem) { return stem + std::to_string(++names_); }
  Address new_object() { return ++objects_ * object_spacing; }
  Place new_variable(const std::string& stem, Type type) { return named(new_name(stem), type, new_object()); }
  Expression here(const Expression& expression) const { return on_line(source_.line(), expression); }

  // generate_expressions.cpp. Only `constant` and `operand` give constants, so no condition is one.
  WrittenType some_type(Kind kind);
  Expression constant(Kind kind);
  Expression leaf(Kind kind);
  Expression operand(Kind kind, int depth);
  Expression number(Kind kind, int depth);
  Expression arithmetic(Kind kind, int depth);
  Expression bitwise(int depth);
  Expression divisor(Kind kind, int depth);
  Expression comparison(int depth);
  Expression condition(int depth);
  Expression masked(int mask, int depth);
  Expression value_for(const WrittenType& type, int depth);
  Expression call(const Function& function, int depth);
  Expression argument(const Function& function, const Parameter& parameter, int depth);
  Expression update(const Variable& target);
  Expression update_with_value();
  Expression effect(int depth);

  // generate_places.cpp
  Index index_below(int length);
  Expression pointer_into(const Array& array, int length);
  Place element_of(const Array& array);
  Place record();
  Array grid_row();
  Variable memory(Kind kind);
  Variable target();

  // generate_statements.cpp
  Statement simple(const std::string& text, const Statement& behaviour);
  Statement evaluated(const Expression& expression, const std::string& prefix = "");
  Statement braced(const Writer& contents);
  Statement lines(const std::vector<Writer>& writers);
  Statement marked(const Writer& writer);
  Statement block_items(int depth);
  Statement block_item(int depth);
  Statement block(int depth);
  Statement body(int depth);
  Statement statement(int depth);
  Statement expression_statement();
  Statement print(const Expression& value, bool is_integer);
  Statement jump_statement();
  Statement abandoned_update();
  Statement if_statement(int depth);
  Statement guarded(const Writer& writer);
  Statement switch_statement(int depth);
  Statement try_statement(const Writer& contents);
  Statement forward_goto(int depth);

  // generate_loops.cpp
  Statement some_loop(int depth);
  Statement loop_body(const Writer& writer);
  Statement for_loop(const std::string& type, const Expression& first, const Expression& test,
                     const Expression& next, const Writer& writer, const std::string& macro_use = "");
  Statement each_index(int length, const std::function<Statement(const Expression&)>& writer);
  Index trip_limit();
  Statement sweep_body(int depth);
  Statement rising_loop(int depth);
  Statement falling_loop(int depth);
  Statement pointer_loop(int depth);
  Statement while_loop(int depth);
  Statement do_loop(int depth);
  Statement goto_loop(int depth);

  // generate_declarations.cpp
  Statement declaration(int depth);
  Statement declare_scalar();
  Statement declare_constant();
  Statement declare_index();
  Statement declare_pointer();
  Statement declare_reference();
  Statement declare_array();
  Statement declare_record();
  Statement declare_across_lines();

  // generate_functions.cpp
  Function signature(const std::string& name, Effects effects);
  std::string declare_parameters(const Function& function);
  Statement function_body(const Function& function, int depth);
  Function function_definition(const std::string& name, Effects effects);
  void define_function(Effects effects);
  void define_template(Effects effects);
  Statement declare_lambda(int depth);

  // generate_macros.cpp
  void define_fixed_macros();
  void define_expression_macro();
  void define_loop_macro();
  Expression expand_expression(const Macro& macro, const std::vector<Expression>& arguments);
  Statement expand_loop(const Macro& macro, const Array& array, const Expression& value);
  Expression use_macro(const Macro& macro, int depth);
  Statement use_loop_macro(const Macro& macro);

  // generate_program.cpp
  void define_globals();
  Statement define_set_up();
  Statement print_state();
  void define_helpers();
  void define_main(const Statement& set_up);
  void until_defined(const std::function<void()>& attempt);
  void run(const Statement& statement);

  std::mt19937_64 random_;
  bool is_cxx_;
  Source source_;
  Scope scope_;
  Machine machine_;
  Expression grid_, cells_;
  int names_ = 0;
  Address objects_ = 0;
};

}  // namespace opcount::test
