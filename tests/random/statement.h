// The behaviour of statements. Their text is written by the generator, which knows their lines.
#pragma once
#include "tests/random/expression.h"

namespace opcount::test {

/// How a statement ended. A generated `throw` is a real one, of Thrown.
enum class Flow { Next, Break, Continue, Return, Goto };
struct Thrown {};

using Statement = Behaviour<Flow>;

/// Entering `statement` is a hit on `line`, unless that is 0.
Statement hit(int line, const Statement& statement);
Statement discard(const Expression& expression);
Statement jump(Flow flow);
Statement go_to(const std::string& label);
Statement return_value(const Expression& value);
Statement sequence(const std::vector<Statement>& statements);
Statement branch(const Expression& condition, const Statement& yes, const Statement& no);
Statement try_catch(const Statement& body, const Statement& handler);
Statement kernel(const std::string& name, const Statement& body);

/// `before; label: after`, where either may hold a goto to the label.
Statement labelled(const Statement& before, const std::string& label, const Statement& after);

enum class Test { BeforeBody, AfterBody };
Statement loop(Test test, const Expression& condition, const Statement& body, const Statement& increment);

constexpr int default_case = -1;
struct Case {
  int value;
  Statement body;
};
Statement switch_on(const Expression& selector, const std::vector<Case>& cases);

}  // namespace opcount::test
