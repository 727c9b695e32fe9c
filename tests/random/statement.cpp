#include "tests/random/statement.h"

#include <algorithm>

namespace opcount::test {

Statement hit(int line, const Statement& statement) {
  return [=](Machine& machine) {
    if (--machine.statements_left < 0) throw Rejected("runs too long");
    if (line != 0) machine.count_hit(line);
    return statement(machine);
  };
}

Statement discard(const Expression& expression) {
  return [evaluate = expression.evaluate](Machine& machine) {
    evaluate(machine);
    return Flow::Next;
  };
}

Statement jump(Flow flow) {
  return [flow](Machine&) { return flow; };
}

Statement go_to(const std::string& label) {
  return [label](Machine& machine) {
    machine.goto_label = label;
    return Flow::Goto;
  };
}

Statement return_value(const Expression& value) {
  return [evaluate = value.evaluate](Machine& machine) {
    machine.returned = evaluate(machine);
    return Flow::Return;
  };
}

Statement sequence(const std::vector<Statement>& statements) {
  return [statements](Machine& machine) {
    for (const Statement& statement : statements) {
      if (const Flow flow = statement(machine); flow != Flow::Next) return flow;
    }
    return Flow::Next;
  };
}

Statement branch(const Expression& condition, const Statement& yes, const Statement& no) {
  return [test = condition.evaluate, yes, no](Machine& machine) {
    return test(machine).is_true() ? yes(machine) : no(machine);
  };
}

Statement try_catch(const Statement& body, const Statement& handler) {
  return [=](Machine& machine) {
    try {
      return body(machine);
    } catch (const Thrown&) {
      return handler(machine);
    }
  };
}

Statement kernel(const std::string& name, const Statement& body) {
  return [=](Machine& machine) {
    machine.begin_rep(name);
    try {
      const Flow flow = body(machine);
      machine.end_rep();
      return flow;
    } catch (const Thrown&) {
      machine.end_rep();
      throw;
    }
  };
}

Statement labelled(const Statement& before, const std::string& label, const Statement& after) {
  return [=](Machine& machine) {
    const auto comes_here = [&](Flow flow) { return flow == Flow::Goto && machine.goto_label == label; };
    Flow flow = before(machine);
    if (flow != Flow::Next && !comes_here(flow)) return flow;
    do flow = after(machine);
    while (comes_here(flow));
    return flow;
  };
}

Statement loop(Test test, const Expression& condition, const Statement& body, const Statement& increment) {
  return [test, holds = condition.evaluate, body, increment](Machine& machine) {
    for (bool untested = test == Test::AfterBody; untested || holds(machine).is_true(); untested = false) {
      const Flow flow = body(machine);
      if (flow == Flow::Break) break;
      if (flow == Flow::Return || flow == Flow::Goto) return flow;
      increment(machine);
    }
    return Flow::Next;
  };
}

Statement switch_on(const Expression& selector, const std::vector<Case>& cases) {
  return [select = selector.evaluate, cases](Machine& machine) {
    auto entry = std::ranges::find(cases, static_cast<int>(select(machine).whole), &Case::value);
    if (entry == cases.end()) entry = std::ranges::find(cases, default_case, &Case::value);
    Flow flow = Flow::Next;
    for (; entry != cases.end() && flow == Flow::Next; ++entry) flow = entry->body(machine);
    return flow == Flow::Break ? Flow::Next : flow;
  };
}

}  // namespace opcount::test
