// Local declarations. Each adds what it declares to the scope.
#include "tests/random/generator.h"

namespace opcount::test {

Statement Generator::declaration(int depth) {
  switch (between(0, 12)) {
    case 0: return declare_constant();
    case 1:
    case 2: return declare_index();
    case 3:
    case 4: return declare_pointer();
    case 5: return is_cxx_ ? declare_reference() : declare_pointer();
    case 6: return declare_array();
    case 7: return declare_record();
    case 8: return source_.is_flat ? declare_scalar() : declare_across_lines();
    case 9: return is_cxx_ && depth > 0 && !source_.is_flat ? declare_lambda(depth - 1) : declare_scalar();
    default: return declare_scalar();
  }
}

Statement Generator::declare_scalar() {
  const WrittenType type = some_type(Kind::Any);
  const Place place = new_variable("v", type.type);
  const Expression value = chance(15) ? literal(between(1, 9)) : chance(15) ? effect(2) : value_for(type, 3);
  scope_.variables.push_back({place, type});
  return evaluated(initialise(place, value), type.spelling + " ");
}

Statement Generator::declare_constant() {
  const WrittenType type = one_of({Type::Int, Type::Long, Type::Float, Type::Double});
  const Place place = new_variable("c", type.type);
  const bool is_constexpr = is_cxx_ && chance(40);
  // A constexpr initialiser may not read a floating variable that is only const.
  const Expression value = implicitly(type.type, constant(is_constexpr ? Kind::Integer : kind_of(type)));
  scope_.constants.push_back({spelled(place.text, value), type.is_integer()});
  const Expression copy = initialise(place, value);
  if (is_constexpr) return simple("constexpr " + type.spelling + " " + copy.text, jump(Flow::Next));
  return evaluated(copy, "const " + type.spelling + " ");
}

Statement Generator::declare_index() {
  const WrittenType type = some_type(Kind::Integer);
  const Place place = new_variable("k", type.type);
  const bool is_reassignable = chance(35);
  const Index index = is_reassignable ? Index{masked(7, 1), 7} : index_below(passed_length);
  scope_.indices.push_back(
      {read(place), index.highest, is_reassignable ? std::optional(place) : std::nullopt});
  const bool is_const = !is_reassignable && !index.value.is_constant && chance(50);
  return evaluated(initialise(place, index.value), (is_const ? "const " : "") + type.spelling + " ");
}

Statement Generator::declare_pointer() {
  const Place pointer = new_variable("p", Type::Pointer);
  if (chance(20)) {
    Variable pointee = target();
    const Expression copy = initialise(pointer, address_of(pointee.place));
    scope_.variables.push_back({dereference(read(pointer), pointee.type.type), pointee.type, Origin::Member});
    return evaluated(copy, pointee.type.spelling + "* ");
  }
  const Array array = chance(10) ? grid_row() : *pick(scope_.arrays);
  const bool is_long = array.length >= passed_length;
  const int length = is_long ? passed_length : (array.length + 1) / 2;
  const Expression copy = initialise(pointer, pointer_into(array, length));
  scope_.arrays.push_back({read(pointer), array.element, length, array.is_writable,
                           is_long && chance(50) ? std::optional(pointer) : std::nullopt});
  return evaluated(copy, array.element.spelling + "* ");
}

namespace {

// Binding a reference counts only what finding the object does.
Statement binding(Address reference, const Expression& address) {
  return [=](Machine& machine) {
    machine.poke(reference, address.evaluate(machine));
    return Flow::Next;
  };
}

}  // namespace

Statement Generator::declare_reference() {
  const Variable bound = chance(50) ? target() : memory(Kind::Any);
  const std::string name = new_name("r");
  const Address reference = new_object();
  const bool is_writable = bound.is_writable && chance(75);
  scope_.variables.push_back(
      {referent(name, bound.type.type, reference), bound.type, Origin::Reference, is_writable});
  return simple((is_writable ? "" : "const ") + bound.type.spelling + "& " + name + " = " + bound.place.text,
                binding(reference, here(address_of(bound.place))));
}

Statement Generator::declare_array() {
  const WrittenType type = some_type(Kind::Any);
  const std::string name = new_name("w");
  const Address address = new_object();
  const int length = between(2, 9);
  std::vector<Expression> elements;
  std::string list;
  for (int i = 0; i < length; ++i) {
    // The cast keeps C++ from refusing a narrowing conversion.
    const Expression element = chance(60) ? implicitly(type.type, literal(between(1, 9)))
                                          : cast(type.spelling, type.type, value_for(type, 1));
    elements.push_back(here(element));
    list += (i == 0 ? "" : ", ") + element.text;
  }
  scope_.arrays.push_back({array_name(name, address), type, length});
  return simple(type.spelling + " " + name + "[" + std::to_string(length) + "] = {" + list + "}",
                [=, size = traits(type.type).size](Machine& machine) {
                  machine.add_local_array(address);
                  for (int i = 0; i < length; ++i)
                    machine.poke(address + i * size, elements[i].evaluate(machine));
                  return Flow::Next;
                });
}

Statement Generator::declare_record() {
  const Place source = record();
  if (chance(40)) {
    const Place pointer = new_variable("q", Type::Pointer);
    for (const Member& field : record_members) {
      scope_.variables.push_back({arrow(read(pointer), field), field.type, Origin::Member, !scope_.is_pure});
    }
    return evaluated(initialise(pointer, address_of(source)), "struct Cell* ");
  }
  const Place local = new_variable("s", Type::Record);
  std::vector<Writer> writers = {[&] { return evaluated(copy_record(local, source), "struct Cell "); }};
  if (!scope_.is_pure && chance(50)) {
    writers.emplace_back(
        [&] { return evaluated(update({member(local, record_members[0]), record_members[0].type})); });
    writers.emplace_back([&] { return evaluated(copy_record(record(), local)); });
  }
  for (const Member& field : record_members) {
    scope_.variables.push_back({member(local, field), field.type, Origin::Member});
  }
  return lines(writers);
}

// Every piece is cast to double, since the line of an implicit conversion between pieces is left open.
Statement Generator::declare_across_lines() {
  const auto piece = [&] { return here(cast("double", Type::Double, number(Kind::Any, 2))); };
  const Place place = new_variable("v", Type::Double);
  const int first_line = source_.line();
  const int line = source_.start_statement();
  const Expression a = piece();
  source_.write_line("double " + place.text + " = BLEND(" + a.text + ",");
  const Expression b = [&] {
    // So is the line of a macro that is named on a later line of another's argument.
    const llvm::SaveAndRestore macros(scope_.expression_macros);
    scope_.expression_macros.clear();
    return piece();
  }();
  source_.write_line("    " + b.text + ")");
  const Expression c = piece();
  source_.write("    - " + c.text + ";");
  const Expression blend = binary(binary(binary(a, "+", b), "/", literal(4)), "-", b);
  const Expression value = here(binary(on_line(first_line, blend), "-", c));
  scope_.variables.push_back({place, Type::Double});
  return hit(line, discard(on_line(first_line, initialise(place, value))));
}

}  // namespace opcount::test
