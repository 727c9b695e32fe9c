#include "tests/random/expression.h"

#include <llvm/Support/SaveAndRestore.h>

#include <bit>
#include <utility>

namespace opcount::test {
namespace {

Value convert_counting(Machine& machine, const Value& value, Type type) {
  if (value.type != type && (is_floating(value.type) || is_floating(type))) machine.count(type, "convert");
  return converted(value, type);
}

Value load(Machine& machine, const Place& place, Address address) {
  if (place.is_access) machine.count_access(Access::Load, place.type, address);
  return machine.peek(address);
}

Value store(Machine& machine, const Place& place, Address address, const Value& value) {
  if (place.is_access) machine.count_access(Access::Store, place.type, address);
  machine.poke(address, value);
  return value;
}

std::string postfix_operand(const Place& place) {
  return place.precedence < precedence::primary ? "(" + place.text + ")" : place.text;
}

Expression store_counted_as(const char* operation, const Place& place, const Expression& value) {
  return {place.text + " = " + value.operand(precedence::assignment), precedence::assignment, place.type,
          [operation, place, source = implicitly(place.type, value).evaluate](Machine& machine) {
            const Value result = source(machine);
            machine.count(place.type, operation);
            return store(machine, place, place.locate(machine), result);
          }};
}

// A shift converts each operand alone, and never to or from a floating type.
Expression right_operand(const Operator& op, Type type, const Expression& right) {
  return op.family == Family::Shift ? right : implicitly(type, right);
}

}  // namespace

Expression literal(int whole) { return literal(std::to_string(whole), {Type::Int, whole}); }

Expression literal(const std::string& text, const Value& value) {
  return {text, precedence::primary, value.type, [value](Machine&) { return value; }, true};
}

Expression spelled(const std::string& text, Expression expression) {
  expression.text = text;
  expression.precedence = precedence::primary;
  return expression;
}

Expression on_line(int line, Expression expression) {
  expression.evaluate = [line, inner = expression.evaluate](Machine& machine) {
    const llvm::SaveAndRestore outer_line(machine.line, line);
    return inner(machine);
  };
  return expression;
}

Expression implicitly(Type type, const Expression& operand) {
  if (operand.type == type) return operand;
  return {operand.text, operand.precedence, type,
          [type, operand](Machine& machine) {
            const Value value = operand.evaluate(machine);
            return operand.is_constant ? converted(value, type) : convert_counting(machine, value, type);
          },
          operand.is_constant};
}

Expression cast(const std::string& spelling, Type type, const Expression& operand) {
  Expression result = implicitly(type, operand);
  result.text = "(" + spelling + ")" + operand.operand(precedence::unary);
  result.precedence = precedence::unary;
  return result;
}

Expression unary(char op, const Expression& operand) {
  const Type type = op == '!' ? Type::Int : promoted(operand.type);
  return {op + operand.operand(precedence::primary), precedence::unary, type,
          [op, type, operand](Machine& machine) {
            const Value value = operand.evaluate(machine);
            if (op == '!') return Value{type, !value.is_true()};
            if (!operand.is_constant) machine.count(type, op == '-' ? "neg" : "bit_not");
            return op == '-' ? negated(value) : applied(binary_operator("^"), value, {Type::Int, -1});
          },
          operand.is_constant};
}

Expression binary(const Expression& left, std::string_view spelling, const Expression& right) {
  const Operator& op = binary_operator(spelling);
  const Type type = operation_type(op, left.type, right.type);
  const bool is_constant = left.is_constant && right.is_constant;
  const bool compares = op.family == Family::Comparison;
  // Clang refuses `a < b < c`.
  const std::string text = left.operand(op.precedence + compares) + " " + std::string(spelling) + " " +
                           right.operand(op.precedence + 1);
  return {text, op.precedence, compares ? Type::Int : type,
          [&op, type, is_constant, first = implicitly(type, left).evaluate,
           second = right_operand(op, type, right).evaluate](Machine& machine) {
            if (!is_constant) machine.count(type, op.counted_as);
            const Value value = first(machine);
            return applied(op, value, second(machine));
          },
          is_constant};
}

Expression logical(const Expression& left, std::string_view spelling, const Expression& right) {
  const bool deciding = spelling == "||";
  const int level = deciding ? precedence::logical_or : precedence::logical_and;
  return {left.operand(level) + " " + std::string(spelling) + " " + right.operand(level + 1), level,
          Type::Int, [deciding, first = left.evaluate, second = right.evaluate](Machine& machine) {
            return Value{Type::Int,
                         first(machine).is_true() == deciding ? deciding : second(machine).is_true()};
          }};
}

Expression conditional(const Expression& condition, const Expression& yes, const Expression& no) {
  const Type type = common_type(yes.type, no.type);
  return {condition.operand(precedence::logical_or) + " ? " + yes.operand(precedence::conditional) + " : " +
              no.operand(precedence::conditional),
          precedence::conditional, type,
          [test = condition.evaluate, first = implicitly(type, yes).evaluate,
           second = implicitly(type, no).evaluate](Machine& machine) {
            return test(machine).is_true() ? first(machine) : second(machine);
          }};
}

Expression comma(const Expression& left, const Expression& right) {
  return {left.text + ", " + right.operand(precedence::assignment), precedence::comma, right.type,
          [first = left.evaluate, second = right.evaluate](Machine& machine) {
            first(machine);
            return second(machine);
          }};
}

Place named(const std::string& name, Type type, Address address) {
  return {name, precedence::primary, type, [address](Machine&) { return address; }};
}

Place referent(const std::string& name, Type type, Address reference) {
  Place place = dereference(read(named(name, Type::Pointer, reference)), type);
  place.text = name;
  place.precedence = precedence::primary;
  return place;
}

Place dereference(const Expression& pointer, Type type) {
  return {
      "*" + pointer.operand(precedence::unary), precedence::unary, type,
      [address = pointer.evaluate](Machine& machine) { return static_cast<Address>(address(machine).whole); },
      true};
}

Place subscript(const Expression& pointer, const Expression& index, Type type) {
  const Expression element = row(pointer, index, traits(type).size);
  return {element.text, precedence::primary, type, dereference(element, type).locate, true};
}

Place member(const Place& record, const Member& field) {
  return {postfix_operand(record) + "." + field.name, precedence::primary, field.type,
          [start = record.locate, field](Machine& machine) { return start(machine) + field.offset; },
          record.is_access};
}

Place arrow(const Expression& pointer, const Member& field) {
  Place place = member(dereference(pointer, Type::Record), field);
  place.text = pointer.operand(precedence::primary) + "->" + field.name;
  return place;
}

Expression array_name(const std::string& name, Address address) {
  return spelled(name, address_of(named(name, Type::Pointer, address)));
}

Expression address_of(const Place& place) {
  return {"&" + place.text, precedence::unary, Type::Pointer,
          [locate = place.locate](Machine& machine) { return Value{Type::Pointer, locate(machine)}; }};
}

Expression offset(const Expression& pointer, std::string_view spelling, const Expression& index, int size) {
  const Operator& op = binary_operator(spelling);
  return {
      pointer.operand(op.precedence) + " " + std::string(spelling) + " " + index.operand(op.precedence + 1),
      op.precedence, Type::Pointer,
      [&op, size, start = pointer.evaluate, distance = index.evaluate](Machine& machine) {
        machine.count(Type::Pointer, op.counted_as);
        const bool shifts = std::has_single_bit(static_cast<unsigned>(size));
        if (size > 1) machine.count(Type::Pointer, shifts ? "bit_lsh" : "mult");
        const __int128 bytes = distance(machine).whole * (op.spelling == "+" ? size : -size);
        return Value{Type::Pointer, start(machine).whole + bytes};
      }};
}

Expression row(const Expression& matrix, const Expression& index, int row_size) {
  return spelled(matrix.operand(precedence::primary) + "[" + index.text + "]",
                 offset(matrix, "+", index, row_size));
}

Expression read(const Place& place) {
  return {place.text, place.precedence, place.type,
          [place](Machine& machine) { return load(machine, place, place.locate(machine)); }};
}

Expression assign(const Place& place, const Expression& value) {
  return store_counted_as("assign", place, value);
}

Expression initialise(const Place& place, const Expression& value) {
  return store_counted_as("copy", place, value);
}

Expression compound_assign(const Place& place, std::string_view spelling, const Expression& value) {
  const Operator& op = binary_operator(spelling);
  const Type type = operation_type(op, place.type, value.type);
  return {place.text + " " + std::string(spelling) + "= " + value.operand(precedence::assignment),
          precedence::assignment, place.type,
          [&op, type, place, source = right_operand(op, type, value).evaluate](Machine& machine) {
            const Value right = source(machine);
            const Address address = place.locate(machine);
            const Value left = convert_counting(machine, load(machine, place, address), type);
            machine.count(type, op.counted_as);
            return store(machine, place, address,
                         convert_counting(machine, applied(op, left, right), place.type));
          }};
}

Expression advance(const Place& pointer, int step, int size) {
  return {pointer.text + " += " + std::to_string(step), precedence::assignment, Type::Pointer,
          [pointer, next = offset(read(pointer), "+", literal(step), size).evaluate](Machine& machine) {
            return store(machine, pointer, pointer.locate(machine), next(machine));
          }};
}

Expression copy_record(const Place& to, const Place& from) {
  return {to.text + " = " + from.text, precedence::assignment, Type::Record, [to, from](Machine& machine) {
            const Address source = from.locate(machine);
            const Address target = to.locate(machine);
            if (from.is_access) machine.count_access(Access::Load, Type::Record, source);
            if (to.is_access) machine.count_access(Access::Store, Type::Record, target);
            for (const Member& field : record_members) {
              machine.poke(target + field.offset, machine.peek(source + field.offset));
            }
            return Value{};
          }};
}

Expression step(const Place& place, Step kind, int stride) {
  static constexpr const char* names[] = {"preinc", "predec", "postinc", "postdec"};
  const bool is_prefix = kind == Step::PreIncrement || kind == Step::PreDecrement;
  const bool rises = kind == Step::PreIncrement || kind == Step::PostIncrement;
  const std::string sign = rises ? "++" : "--";
  return {is_prefix ? sign + place.text : postfix_operand(place) + sign,
          is_prefix ? precedence::unary : precedence::primary, place.type, [=](Machine& machine) {
            const Address address = place.locate(machine);
            const Value before = load(machine, place, address);
            const Value after = applied(binary_operator(rises ? "+" : "-"), before, {Type::Int, stride});
            machine.count(place.type, names[static_cast<int>(kind)]);
            const Value stored = store(machine, place, address, converted(after, place.type));
            return is_prefix ? stored : before;
          }};
}

}  // namespace opcount::test
