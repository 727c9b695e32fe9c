// Values. Side effects appear only in `update` and `effect`, under operators that order their operands.
#include "tests/random/generator.h"

namespace opcount::test {

WrittenType Generator::some_type(Kind kind) {
  if (kind == Kind::Any && scope_.template_parameter && chance(50)) return *scope_.template_parameter;
  if (kind == Kind::Any && chance(55)) return one_of({Type::Float, Type::Double});
  if (chance(50)) return one_of({Type::Int, Type::Long});
  return static_cast<Type>(between(0, static_cast<int>(Type::UnsignedLong)));
}

Expression Generator::constant(Kind kind) {
  const auto fits = [&](const Operand& known) { return kind == Kind::Any || known.is_integer; };
  if (const auto known = pick(scope_.constants, fits); known && chance(25)) return known->value;
  if (chance(10)) return unary('-', constant(kind));
  if (chance(10)) {
    const Expression left = constant(kind);
    const char* op = one_of({"+", "*", "/"});
    return binary(left, op, literal(between(2, 5)));
  }
  const int whole = between(1, 9);
  const std::string digits = std::to_string(whole);
  if (kind == Kind::Any && chance(60)) {
    const std::string text = std::to_string(whole / 4) + "." + digits;
    if (chance(40)) return literal(text + "f", {Type::Float, 0, std::stof(text)});
    return literal(text, {Type::Double, 0, std::stod(text)});
  }
  if (chance(10)) return literal(digits + "L", {Type::Long, whole});
  return chance(5) ? literal(digits + "u", {Type::Unsigned, whole}) : literal(whole);
}

Expression Generator::leaf(Kind kind) {
  const bool any = kind == Kind::Any;
  const auto parameter = pick(scope_.macro_parameters, [&](const Operand& o) { return any || o.is_integer; });
  if (parameter && (scope_.arrays.empty() || chance(25))) return parameter->value;
  if (chance(40)) return read(memory(kind).place);
  if (const auto index = pick(scope_.indices); index && chance(25)) return index->value;
  return read(pick(scope_.variables, [&](const Variable& v) { return any || v.type.is_integer(); })->place);
}

Expression Generator::operand(Kind kind, int depth) {
  return chance(35) ? constant(kind) : number(kind, depth);
}

Expression Generator::number(Kind kind, int depth) {
  if (depth <= 0 || chance(12)) return leaf(kind);
  const bool any = kind == Kind::Any;
  switch (between(0, 11)) {
    case 0: return unary('-', number(kind, depth - 1));
    case 1: return bitwise(depth - 1);
    case 2: return any || chance(40) ? condition(depth - 1) : bitwise(depth - 1);
    case 3: {
      const WrittenType type = some_type(kind);
      return cast(type.spelling, type.type, value_for(type, depth - 1));
    }
    case 4: {
      const Expression test = condition(depth - 1);
      const Expression yes = operand(kind, depth - 1);
      return conditional(test, yes, operand(kind, depth - 1));
    }
    case 5:
    case 6: {
      const auto macro = pick(scope_.expression_macros, [&](const Macro& m) { return any || m.is_integer; });
      return macro ? use_macro(*macro, depth - 1) : arithmetic(kind, depth - 1);
    }
    case 7: {
      const auto function = pick(scope_.functions, [&](const Function& f) {
        return f.effects == Effects::None && (any || f.result.is_integer());
      });
      return function ? call(*function, depth - 1) : arithmetic(kind, depth - 1);
    }
    default: return arithmetic(kind, depth - 1);
  }
}

Expression Generator::arithmetic(Kind kind, int depth) {
  const Expression varying = number(kind, depth);
  const std::string_view op = one_of({"+", "+", "-", "*", "/"});
  if (op == "/") return binary(varying, op, divisor(kind, depth));
  const Expression other = operand(kind, depth);
  return chance(25) ? binary(other, op, varying) : binary(varying, op, other);
}

Expression Generator::bitwise(int depth) {
  const std::string_view op = one_of({"&", "|", "^", "~", "%", "<<", ">>"});
  const Expression left = op == "<<" ? masked(255, depth) : number(Kind::Integer, depth);
  if (op == "~") return unary('~', left);
  if (op == "%") return binary(left, op, divisor(Kind::Integer, depth));
  if (op.size() == 1) return binary(left, op, operand(Kind::Integer, depth));
  return binary(left, op, chance(60) ? literal(between(1, 5)) : masked(3, 0));
}

Expression Generator::divisor(Kind kind, int depth) {
  if (chance(50)) return literal(between(2, 9));
  if (kind == Kind::Integer || chance(30)) return binary(masked(7, depth - 1), "+", literal(1));
  const Expression root = leaf(kind);
  return binary(binary(root, "*", root), "+", literal("1.5f", {Type::Float, 0, 1.5}));
}

Expression Generator::comparison(int depth) {
  const Kind kind = one_of({Kind::Any, Kind::Integer});
  const Expression left = number(kind, depth);
  const char* op = one_of({"<", "<=", ">", ">=", "==", "!="});
  return binary(left, op, operand(kind, depth));
}

Expression Generator::condition(int depth) {
  if (depth > 0 && chance(35)) {
    const Expression left = condition(depth - 1);
    const char* op = one_of({"&&", "||"});
    return logical(left, op, condition(depth - 1));
  }
  if (chance(10)) return unary('!', number(Kind::Any, depth - 1));
  return chance(25) ? masked(1, depth - 1) : comparison(depth - 1);
}

Expression Generator::masked(int mask, int depth) {
  return binary(number(Kind::Integer, depth), "&", literal(mask));
}

// Most floating values fit a signed int; few fit the other integer types.
Expression Generator::value_for(const WrittenType& type, int depth) {
  const bool roomy = type.spelling == "int" || type.spelling == "long";
  return number(chance(roomy ? 35 : 8) ? Kind::Any : kind_of(type), depth);
}

Expression Generator::argument(const Function& function, const Parameter& parameter, int depth) {
  const auto is_plain = [&](const Variable& v) {
    return v.type.spelling == parameter.type.spelling && v.is_writable && !v.place.is_access;
  };
  if (parameter.passing == Passing::Value) {
    // How much of a statement counts when it throws is open, so such a call holds no operation.
    if (function.effects == Effects::Throws) return read(pick(scope_.variables, is_plain)->place);
    return implicitly(parameter.type.type,
                      chance(15) ? literal(between(1, 9)) : value_for(parameter.type, depth));
  }
  const Array array = *pick(scope_.arrays, [&](const Array& a) {
    return a.element.spelling == parameter.type.spelling && a.length >= passed_length;
  });
  if (parameter.passing == Passing::Pointer) return pointer_into(array, passed_length);
  const auto variable = pick(scope_.variables, is_plain);
  const Place bound = variable && chance(50) ? variable->place : element_of(array);
  return spelled(bound.text, address_of(bound));
}

Expression Generator::call(const Function& function, int depth) {
  std::vector<Behaviour<Value>> arguments;
  std::string text;
  for (const Parameter& parameter : function.parameters) {
    const Expression value = argument(function, parameter, depth);
    text += (text.empty() ? "" : ", ") + value.operand(precedence::assignment);
    arguments.push_back(value.evaluate);
  }
  return {function.name + "(" + text + ")", precedence::primary, function.result.type,
          [function, arguments](Machine& machine) {
            // An argument may call the same function, so none is stored until all are known.
            std::vector<Value> values(arguments.size());
            for (std::size_t i = 0; i < values.size(); ++i) values[i] = arguments[i](machine);
            for (std::size_t i = 0; i < values.size(); ++i)
              machine.poke(function.parameters[i].address, values[i]);
            function.body(machine);
            return machine.returned;
          }};
}

Expression Generator::update(const Variable& target) {
  const Place& place = target.place;
  switch (between(0, 7)) {
    case 0: return step(place, static_cast<Step>(between(0, 3)));
    case 1: {
      const char* op = one_of({"*", "/"});
      return compound_assign(place, op, divisor(kind_of(target.type), 1));
    }
    case 2:
      if (target.type.is_integer()) {
        const std::string_view op = one_of({"&", "|", "^", "%", "<<", ">>"});
        const bool any_operand = op.size() == 1 && op != "%";
        return compound_assign(place, op, any_operand ? operand(Kind::Integer, 1) : literal(between(2, 4)));
      }
      [[fallthrough]];
    case 3:
    case 4: {
      const char* op = one_of({"+", "-"});
      return compound_assign(place, op,
                             chance(15) ? constant(kind_of(target.type)) : value_for(target.type, 2));
    }
    default: return assign(place, value_for(target.type, between(1, 3)));
  }
}

// Whether using the result of `a[i] = x` is a load is left open; that of `a[i]++` is not.
Expression Generator::update_with_value() {
  const Variable variable = target();
  if (!variable.place.is_access) return update(variable);
  return step(variable.place, one_of({Step::PostIncrement, Step::PostDecrement}));
}

Expression Generator::effect(int depth) {
  if (depth <= 0) return chance(50) ? update_with_value() : condition(1);
  const auto writer = pick(scope_.functions, [](const Function& f) { return f.effects == Effects::Writes; });
  if (writer && chance(25)) return call(*writer, 1);
  const int form = between(0, 3);
  const Expression first = form == 0 ? update(target()) : effect(depth - 1);
  if (form == 1) return binary(first, ">", constant(Kind::Any));
  const Expression second = effect(depth - 1);
  if (form == 0) return comma(first, second);
  if (form == 2) return logical(first, one_of({"&&", "||"}), second);
  return conditional(first, second, effect(depth - 1));
}

}  // namespace opcount::test
