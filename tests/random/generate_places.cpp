// Subscripts that stay in bounds, and the lvalues that they lead to.
#include <bit>

#include "tests/random/generator.h"

namespace opcount::test {

Index Generator::index_below(int length) {
  const auto first = pick(scope_.indices, [&](const Index& index) { return index.highest < length; });
  if (!first || chance(15)) {
    const int mask = static_cast<int>(std::bit_floor(static_cast<unsigned>(length))) - 1;
    if (chance(45)) return {masked(mask, 0), mask};
    const int position = between(0, length - 1);
    return {literal(position), position};
  }
  Index index{first->value, first->highest};
  if (const int stride = between(2, 7); chance(35) && index.highest * stride < length) {
    index.value =
        chance(50) ? binary(index.value, "*", literal(stride)) : binary(literal(stride), "*", index.value);
    index.highest *= stride;
  }
  const auto second =
      pick(scope_.indices, [&](const Index& i) { return index.highest + i.highest < length; });
  if (second && chance(30))
    index = {binary(index.value, "+", second->value), index.highest + second->highest};
  if (chance(40)) return index;
  const int highest = between(index.highest, length - 1);
  if (chance(30)) return {binary(literal(highest), "-", index.value), highest};
  return {binary(index.value, "+", literal(highest - index.highest)), highest};
}

Expression Generator::pointer_into(const Array& array, int length) {
  if (array.length == length || chance(25)) return array.start;
  const int spare = array.length - length;
  const int size = traits(array.element.type).size;
  const Expression distance = index_below(spare + 1).value;
  if (chance(30)) return address_of(subscript(array.start, distance, array.element.type));
  if (chance(25)) return offset(offset(array.start, "+", literal(spare), size), "-", distance, size);
  return offset(array.start, "+", distance, size);
}

Place Generator::element_of(const Array& array) {
  if (chance(15)) return dereference(pointer_into(array, 1), array.element.type);
  return subscript(array.start, index_below(array.length).value, array.element.type);
}

Place Generator::record() { return element_of({cells_, Type::Record, global_length}); }

Array Generator::grid_row() {
  const int row_size = grid_columns * traits(Type::Float).size;
  return {row(grid_, index_below(grid_rows).value, row_size), Type::Float, grid_columns, !scope_.is_pure};
}

Variable Generator::memory(Kind kind) {
  const bool any = kind == Kind::Any;
  if (chance(12)) {
    const Member& field = record_members[between(any ? 0 : 2, 3)];
    return {member(record(), field), field.type, Origin::Member, !scope_.is_pure};
  }
  const Array array =
      any && chance(10) ? grid_row()
                        : *pick(scope_.arrays, [&](const Array& a) { return any || a.element.is_integer(); });
  return {element_of(array), array.element, Origin::Member, array.is_writable};
}

Variable Generator::target() {
  if (chance(55)) {
    if (Variable element = memory(Kind::Any); element.is_writable) return element;
  }
  return *pick(scope_.variables, [](const Variable& variable) { return variable.is_writable; });
}

}  // namespace opcount::test
