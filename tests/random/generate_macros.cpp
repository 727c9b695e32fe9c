// Function-like macros, which hold an expression or a whole loop, and may use earlier ones.
#include "tests/random/generator.h"

namespace opcount::test {
namespace {

Expression placeholder(const std::string& text) {
  Expression parameter = spelled(text, literal(0));
  parameter.is_constant = false;
  return parameter;
}

}  // namespace

void Generator::define_fixed_macros() {
  source_.write_line("#define FOR(i, n) for (int i = 0; i < (n); ++i)");
  source_.write_line("#define BLEND(a, b) (((a) + (b)) / 4 - (b))");
}

// A body has a handful of leaves for its three parameters, so some go unused and some are repeated.
Expression Generator::expand_expression(const Macro& macro, const std::vector<Expression>& arguments) {
  const llvm::SaveAndRestore scope(scope_);
  const llvm::SaveAndRestore random(random_);
  scope_ = *macro.scope;
  random_.seed(macro.seed);
  scope_.macro_parameters = {
      {arguments[0], macro.is_integer}, {arguments[1], macro.is_integer}, {arguments[2], true}};
  const Kind kind = macro.is_integer ? Kind::Integer : Kind::Any;
  if (const auto inner =
          pick(scope_.expression_macros, [&](const Macro& m) { return m.is_integer == macro.is_integer; })) {
    const Expression use = use_macro(*inner, 0);
    return binary(use, "+", operand(kind, 1));
  }
  return arithmetic(kind, 1);
}

void Generator::define_expression_macro() {
  auto scope = std::make_shared<Scope>();
  scope->constants = scope_.constants;
  scope->expression_macros = scope_.expression_macros;
  const Macro macro{new_name("MIX"), random_(), scope, chance(35)};
  const Expression body =
      expand_expression(macro, {placeholder("(a)"), placeholder("(b)"), placeholder("(n)")});
  source_.write_line("#define " + macro.name + "(a, b, n) (" + body.text + ")");
  scope_.expression_macros.push_back(macro);
}

Expression Generator::use_macro(const Macro& macro, int depth) {
  const Kind kind = macro.is_integer ? Kind::Integer : Kind::Any;
  const std::vector<Expression> arguments = {number(kind, depth), number(kind, depth), leaf(Kind::Integer)};
  return spelled(
      macro.name + "(" + arguments[0].text + ", " + arguments[1].text + ", " + arguments[2].text + ")",
      expand_expression(macro, arguments));
}

Statement Generator::expand_loop(const Macro& macro, const Array& array, const Expression& value) {
  const llvm::SaveAndRestore scope(scope_);
  const llvm::SaveAndRestore random(random_);
  const llvm::SaveAndRestore flat(source_.is_flat);
  scope_ = *macro.scope;
  random_.seed(macro.seed);
  source_.is_flat = true;
  scope_.arrays.push_back({array.start, Type::Double, passed_length});
  scope_.macro_parameters = {{value, false}};
  return some_loop(between(1, 2));
}

void Generator::define_loop_macro() {
  const Macro macro{new_name("SWEEP"), random_(), std::make_shared<Scope>(scope_), false, chance(50)};
  source_.write("#define " + macro.name + "(array, x) " + (macro.needs_semicolon ? "do { " : ""));
  expand_loop(macro, {placeholder("array"), Type::Double, passed_length}, placeholder("(x)"));
  source_.write_line(macro.needs_semicolon ? " } while (0)" : "");
  scope_.loop_macros.push_back(macro);
}

Statement Generator::use_loop_macro(const Macro& macro) {
  const int line = source_.start_statement();
  const Array array = *pick(scope_.arrays, [](const Array& a) {
    return a.element.spelling == "double" && a.length >= passed_length;
  });
  const Expression value = number(Kind::Any, 1);
  source_.write(macro.name + "(" + array.start.text + ", " + value.text +
                (macro.needs_semicolon ? ");" : ")"));
  const llvm::SaveAndRestore unexpanded(source_);
  return hit(line, expand_loop(macro, array, value));
}

}  // namespace opcount::test
