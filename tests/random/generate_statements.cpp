// Blocks, branches, jumps and expression statements.
#include <array>
#include <cstdio>

#include "tests/random/generator.h"

namespace opcount::test {

Statement Generator::simple(const std::string& text, const Statement& behaviour) {
  source_.write(text + ";");
  return hit(source_.start_statement(), behaviour);
}

Statement Generator::evaluated(const Expression& expression, const std::string& prefix) {
  return simple(prefix + expression.text, discard(here(expression)));
}

Statement Generator::braced(const Writer& contents) {
  const llvm::SaveAndRestore scope(scope_);
  const int line = source_.start_statement();
  source_.write("{");
  ++source_.indent;
  source_.new_line();
  const Statement inside = contents();
  --source_.indent;
  source_.new_line();
  source_.write("}");
  return hit(line, inside);
}

Statement Generator::lines(const std::vector<Writer>& writers) {
  std::vector<Statement> statements;
  for (const Writer& writer : writers) {
    if (!statements.empty()) chance(8) ? source_.write(" ") : source_.new_line();
    statements.push_back(writer());
  }
  return sequence(statements);
}

Statement Generator::marked(const Writer& writer) {
  if (source_.is_flat) return writer();
  const std::string& text = source_.text();
  if (text[text.find_last_not_of(' ')] != '\n') source_.new_line();
  const std::string name = new_name("kernel");
  source_.write_line("// opcount: kernel " + name);
  return kernel(name, writer());
}

Statement Generator::block_items(int depth) {
  return lines(std::vector<Writer>(between(1, 3), [&] { return block_item(depth); }));
}

Statement Generator::block_item(int depth) {
  if (chance(28)) return declaration(depth);
  if (depth > 0 && chance(15))
    return marked([&] { return chance(70) ? some_loop(depth) : statement(depth); });
  return statement(depth);
}

Statement Generator::block(int depth) {
  return braced([&] { return block_items(depth); });
}

Statement Generator::body(int depth) {
  if (chance(60)) {
    chance(10) ? source_.new_line() : source_.write(" ");
    return block(depth);
  }
  const llvm::SaveAndRestore indent(source_.indent);
  ++source_.indent;
  chance(65) ? source_.new_line() : source_.write(" ");
  return statement(depth);
}

Statement Generator::statement(int depth) {
  if (chance(12)) return guarded([&] { return jump_statement(); });
  if ((scope_.jumps.can_continue || scope_.jumps.can_break) && chance(5)) return abandoned_update();
  if (depth <= 0 || chance(25)) return expression_statement();
  switch (between(0, 11)) {
    case 0:
    case 1:
    case 2: return if_statement(depth - 1);
    case 3: return switch_statement(depth - 1);
    case 4: return source_.is_flat ? block(depth - 1) : forward_goto(depth - 1);
    case 5: return is_cxx_ ? try_statement([&] { return block_items(depth - 1); }) : block(depth - 1);
    case 6:
      if (const auto macro = pick(scope_.loop_macros)) return use_loop_macro(*macro);
      [[fallthrough]];
    default: return some_loop(depth);
  }
}

Statement Generator::expression_statement() {
  const auto is_callable = [&](const Function& function) {
    return function.effects == Effects::Writes ||
           (function.effects == Effects::Throws && scope_.jumps.can_throw);
  };
  switch (between(0, 15)) {
    case 0:
    case 1:
      if (const auto function = pick(scope_.functions, is_callable)) return evaluated(call(*function, 1));
      break;
    case 2: {
      const Expression test = condition(1);
      const Expression first = update_with_value();
      if (chance(50)) return evaluated(logical(test, one_of({"&&", "||"}), first));
      return evaluated(conditional(test, first, update_with_value()));
    }
    case 3: {
      const Expression first = update(target());
      return evaluated(comma(first, update(target())));
    }
    case 4:
      if (!scope_.is_pure) {
        const Place to = record();
        return evaluated(copy_record(to, record()));
      }
      break;
    case 5:
      if (!scope_.is_pure) {
        const Kind kind = one_of({Kind::Any, Kind::Integer});
        return print(number(kind, 1), kind == Kind::Integer);
      }
      break;
    // What a loop's subscripts depend on must sometimes change under them.
    case 6:
    case 7:
      if (const auto index =
              pick(scope_.indices, [](const Index& i) { return i.reassignable.has_value(); })) {
        return evaluated(assign(*index->reassignable, masked(index->highest, 1)));
      }
      break;
    case 8:
    case 9:
      if (const auto pointer =
              pick(scope_.arrays, [](const Array& a) { return a.reassignable.has_value(); })) {
        const Array array = *pick(scope_.arrays, [&](const Array& a) {
          return a.element.spelling == pointer->element.spelling && a.length >= passed_length;
        });
        return evaluated(assign(*pointer->reassignable, pointer_into(array, passed_length)));
      }
      break;
    default: break;
  }
  return evaluated(update(target()));
}

Statement Generator::print(const Expression& value, bool is_integer) {
  const WrittenType type = is_integer ? Type::Long : Type::Double;
  const Expression shown = here(cast(type.spelling, type.type, value));
  const std::string format = is_integer ? "%ld" : "%.17g";
  return simple("printf(\"" + format + "\\n\", " + shown.text + ")", [shown](Machine& machine) {
    const Value result = shown.evaluate(machine);
    std::array<char, 32> real{};
    std::snprintf(real.data(), real.size(), "%.17g", result.real);
    machine.print((is_floating(result.type) ? real.data() : std::to_string(static_cast<long>(result.whole))) +
                  "\n");
    return Flow::Next;
  });
}

Statement Generator::jump_statement() {
  const Jumps& jumps = scope_.jumps;
  if (jumps.can_throw && chance(40)) return simple("throw 1", [](Machine&) -> Flow { throw Thrown{}; });
  if (const auto label = pick(jumps.labels); label && chance(50))
    return simple("goto " + *label, go_to(*label));
  if (jumps.can_continue && chance(35)) return simple("continue", jump(Flow::Continue));
  if (jumps.can_break && chance(65)) return simple("break", jump(Flow::Break));
  if (!jumps.result) return expression_statement();
  const Expression value = implicitly(jumps.result->type, value_for(*jumps.result, 2));
  return simple("return " + value.text, return_value(here(value)));
}

// Nothing of the assignment runs before the statement expression on its right, so a jump skips all of it.
Statement Generator::abandoned_update() {
  const bool continues = scope_.jumps.can_continue && (!scope_.jumps.can_break || chance(65));
  const Variable variable = target();
  const Expression test = here(condition(1));
  Expression value = value_for(variable.type, 1);
  value.text = "({ if (" + test.text + ") " + (continues ? "continue; " : "break; ") + value.text + "; })";
  value.precedence = precedence::primary;
  value.is_constant = false;
  const Expression change =
      here(chance(50) ? assign(variable.place, value) : compound_assign(variable.place, "+", value));
  return simple(change.text, branch(test, jump(continues ? Flow::Continue : Flow::Break), discard(change)));
}

Statement Generator::guarded(const Writer& writer) {
  const int line = source_.start_statement();
  const Expression test = here(condition(1));
  source_.write("if (" + test.text + ")");
  const llvm::SaveAndRestore indent(source_.indent);
  ++source_.indent;
  chance(50) ? source_.new_line() : source_.write(" ");
  return hit(line, branch(test, writer(), jump(Flow::Next)));
}

Statement Generator::if_statement(int depth) {
  const int line = source_.start_statement();
  const Expression test = here(chance(25) ? effect(1) : condition(2));
  source_.write("if (" + test.text + ")");
  if (chance(35)) return hit(line, branch(test, body(depth), jump(Flow::Next)));

  // Any other unbraced statement could end in an `if` and take the `else` for itself.
  source_.write(" ");
  const Statement yes = chance(60) ? block(depth) : chance(25) ? jump_statement() : expression_statement();
  chance(50) ? source_.new_line() : source_.write(" ");
  source_.write("else");
  if (!chance(25)) return hit(line, branch(test, yes, body(depth)));
  source_.write(" ");
  return hit(line, branch(test, yes, if_statement(depth)));
}

Statement Generator::switch_statement(int depth) {
  const llvm::SaveAndRestore jumps(scope_.jumps);
  scope_.jumps.can_break = true;
  const int line = source_.start_statement();
  const Expression selector = here(masked(3, 1));
  source_.write("switch (" + selector.text + ") {");
  std::vector<Case> cases;
  const int count = between(2, 4);
  const int default_position = between(0, count);
  for (int position = 0; position < count; ++position) {
    source_.new_line();
    const bool is_default = position == default_position;
    source_.write(is_default ? "default:" : "case " + std::to_string(position) + ":");
    std::vector<Writer> writers;
    if (position == count - 1 || chance(85)) writers.emplace_back([&] { return statement(depth); });
    if (chance(50)) writers.emplace_back([&] { return simple("break", jump(Flow::Break)); });
    const llvm::SaveAndRestore indent(source_.indent);
    ++source_.indent;
    if (!writers.empty()) chance(60) ? source_.new_line() : source_.write(" ");
    cases.push_back({is_default ? default_case : position, lines(writers)});
  }
  source_.new_line();
  source_.write("}");
  return hit(line, switch_on(selector, cases));
}

Statement Generator::try_statement(const Writer& contents) {
  const int line = source_.start_statement();
  source_.write("try ");
  const Statement attempt = braced([&] {
    scope_.jumps.can_throw = true;
    return lines({contents, [&] { return guarded([&] { return jump_statement(); }); },
                  [&] { return expression_statement(); }});
  });
  source_.write(one_of({" catch (int) ", " catch (...) "}));
  return hit(line, try_catch(attempt, block(0)));
}

// What the goto skips is a block of its own, so that it passes no initialisation.
Statement Generator::forward_goto(int depth) {
  return braced([&] {
    const std::string label = new_name("done");
    const Statement before = braced([&] {
      scope_.jumps.labels.push_back(label);
      const Writer items = [&] { return block_items(depth); };
      return lines(
          {items, [&] { return guarded([&] { return simple("goto " + label, go_to(label)); }); }, items});
    });
    source_.new_line();
    source_.write(label + ":");
    chance(50) ? source_.new_line() : source_.write(" ");
    return labelled(before, label, statement(0));
  });
}

}  // namespace opcount::test
