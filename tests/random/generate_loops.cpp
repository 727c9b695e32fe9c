// Loops. Each ends whatever its body does, and offers its counter to subscripts with a known range.
#include "tests/random/generator.h"

namespace opcount::test {

Statement Generator::some_loop(int depth) {
  const llvm::SaveAndRestore scope(scope_);
  switch (between(0, 10)) {
    case 0:
    case 1: return falling_loop(depth - 1);
    case 2: return pointer_loop(depth - 1);
    case 3: return while_loop(depth - 1);
    case 4: return do_loop(depth - 1);
    case 5: return source_.is_flat || chance(50) ? while_loop(depth - 1) : goto_loop(depth - 1);
    default: return rising_loop(depth - 1);
  }
}

Statement Generator::loop_body(const Writer& writer) {
  const llvm::SaveAndRestore jumps(scope_.jumps);
  scope_.jumps.can_break = scope_.jumps.can_continue = true;
  return writer();
}

Statement Generator::for_loop(const std::string& type, const Expression& first, const Expression& test,
                              const Expression& next, const Writer& writer, const std::string& macro_use) {
  const int line = source_.start_statement();
  const Statement start = discard(here(first));
  const Expression holds = here(test);
  const Statement increment = discard(here(next));
  source_.write(macro_use.empty()
                    ? "for (" + type + " " + first.text + "; " + test.text + "; " + next.text + ")"
                    : macro_use);
  return hit(line, sequence({start, loop(Test::BeforeBody, holds, loop_body(writer), increment)}));
}

Statement Generator::each_index(int length, const std::function<Statement(const Expression&)>& writer) {
  const Place counter = new_variable("i", Type::Int);
  return for_loop("int", initialise(counter, literal(0)), binary(read(counter), "<", literal(length)),
                  step(counter, Step::PreIncrement), [&] {
                    source_.write(" ");
                    return braced([&] { return writer(read(counter)); });
                  });
}

Index Generator::trip_limit() {
  if (const auto index = pick(scope_.indices); index && chance(35)) return *index;
  if (chance(20)) return {masked(7, 0), 7};
  const int limit = between(0, chance(25) ? 30 : 8);
  return {literal(limit), limit};
}

// Straight-line bodies are the ones whose accesses the tool can mark as ranges, so they must be common.
Statement Generator::sweep_body(int depth) {
  if (chance(55)) return body(depth);
  source_.write(" ");
  return braced([&] {
    std::vector<Writer> writers(between(1, 3), [&] {
      const Variable to = target();
      const Expression first = read(memory(kind_of(to.type)).place);
      const Expression value = binary(first, "-", leaf(kind_of(to.type)));
      return evaluated(chance(30) ? compound_assign(to.place, "+", value) : assign(to.place, value));
    });
    if (chance(40)) writers.insert(writers.begin(), [&] { return declare_index(); });
    if (chance(35)) writers.insert(writers.end() - between(0, 1), [&] { return statement(0); });
    return lines(writers);
  });
}

Statement Generator::rising_loop(int depth) {
  const Index limit = trip_limit();
  const bool by_macro = chance(15);
  const WrittenType type = by_macro ? Type::Int : some_type(Kind::Integer);
  const Place counter = new_variable("i", type.type);
  const Expression first = initialise(counter, literal(by_macro || chance(60) ? 0 : between(1, 3)));
  scope_.indices.push_back({read(counter), limit.highest});
  const Writer sweep = [&] { return sweep_body(depth); };
  if (by_macro) {
    return for_loop(type.spelling, first, binary(read(counter), "<", limit.value),
                    step(counter, Step::PreIncrement), sweep,
                    "FOR(" + counter.text + ", " + limit.value.text + ")");
  }
  const Expression test = chance(15) ? binary(limit.value, ">", read(counter))
                                     : binary(read(counter), one_of({"<", "<", "<="}), limit.value);
  const Expression next = chance(30) ? compound_assign(counter, "+", literal(between(1, 3)))
                                     : step(counter, one_of({Step::PreIncrement, Step::PostIncrement}));
  const Writer skipping = [&] {
    source_.write(" ");
    return braced([&] {
      return lines({[&] { return block_items(depth); },
                    [&] { return guarded([&] { return evaluated(step(counter, Step::PostIncrement)); }); }});
    });
  };
  return for_loop(type.spelling, first, test, next, chance(10) ? skipping : sweep);
}

Statement Generator::falling_loop(int depth) {
  const Index limit = trip_limit();
  const WrittenType type = one_of({Type::Int, Type::Int, Type::Long, Type::Short});
  const Place counter = new_variable("i", type.type);
  const char* op = one_of({">", ">="});
  const Expression test = binary(read(counter), op, literal(between(0, 1)));
  const Expression next = chance(35) ? compound_assign(counter, "-", literal(between(1, 3)))
                                     : step(counter, one_of({Step::PreDecrement, Step::PostDecrement}));
  scope_.indices.push_back({read(counter), limit.highest});
  return for_loop(type.spelling, initialise(counter, limit.value), test, next,
                  [&] { return sweep_body(depth); });
}

Statement Generator::pointer_loop(int depth) {
  constexpr int window = 4;
  const Array array =
      *pick(scope_.arrays, [](const Array& a) { return a.length >= passed_length && !a.reassignable; });
  const int size = traits(array.element.type).size;
  const Place cursor = new_variable("p", Type::Pointer);
  const Expression end = offset(array.start, "+", literal(between(0, 12)), size);
  const bool strides = chance(35);
  const Expression test = binary(read(cursor), strides || chance(50) ? "<" : "!=", end);
  const Expression next = strides ? advance(cursor, between(2, 3), size)
                                  : step(cursor, one_of({Step::PreIncrement, Step::PostIncrement}), size);
  scope_.arrays.push_back({read(cursor), array.element, window, array.is_writable});
  return for_loop(array.element.spelling + "*", initialise(cursor, array.start), test, next,
                  [&] { return sweep_body(depth); });
}

Statement Generator::while_loop(int depth) {
  const Index limit = trip_limit();
  const Place counter = new_variable("n", Type::Int);
  const Writer repeat = [&] {
    const int line = source_.start_statement();
    const Expression any_left = binary(step(counter, Step::PostDecrement), ">", literal(0));
    scope_.indices.push_back({read(counter), limit.highest});
    const Expression test = here(chance(30) ? logical(any_left, "&&", condition(1)) : any_left);
    source_.write("while (" + test.text + ")");
    return hit(line,
               loop(Test::BeforeBody, test, loop_body([&] { return sweep_body(depth); }), jump(Flow::Next)));
  };
  return braced(
      [&] { return lines({[&] { return evaluated(initialise(counter, limit.value), "int "); }, repeat}); });
}

Statement Generator::do_loop(int depth) {
  const Index limit = trip_limit();
  const Place counter = new_variable("n", Type::Int);
  const Writer repeat = [&] {
    const int line = source_.start_statement();
    scope_.indices.push_back({read(counter), limit.highest});
    source_.write("do");
    const Statement inside = loop_body([&] { return sweep_body(depth); });
    chance(50) ? source_.new_line() : source_.write(" ");
    const Expression test = here(binary(step(counter, Step::PreIncrement), "<", limit.value));
    source_.write("while (" + test.text + ");");
    return hit(line, loop(Test::AfterBody, test, inside, jump(Flow::Next)));
  };
  return braced(
      [&] { return lines({[&] { return evaluated(initialise(counter, literal(0)), "int "); }, repeat}); });
}

Statement Generator::goto_loop(int depth) {
  return braced([&] {
    const int trips = between(1, 5);
    const Place counter = new_variable("n", Type::Int);
    const std::string label = new_name("again");
    const Statement start = evaluated(initialise(counter, literal(0)), "int ");
    scope_.indices.push_back({read(counter), trips});
    source_.new_line();
    source_.write_line(label + ":");
    const Statement inside = statement(depth);
    source_.new_line();
    const int line = source_.start_statement();
    const Expression test = here(binary(step(counter, Step::PreIncrement), "<", literal(trips)));
    source_.write("if (" + test.text + ") ");
    const Statement back = branch(test, simple("goto " + label, go_to(label)), jump(Flow::Next));
    return labelled(start, label, sequence({inside, hit(line, back)}));
  });
}

}  // namespace opcount::test
