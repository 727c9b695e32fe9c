#include "tests/footprints/movables.h"

namespace opcount::test {

const char* const movables_prelude = R"(#include <cstdint>
#include <cstring>
union Word {
  std::uint64_t whole;
  std::uint32_t halves[2];
  std::uint16_t quarters[4];
  struct { std::uint32_t low, high; } part;
};
union Address { double* pointer; std::uintptr_t bits; std::uintptr_t words[1]; };
template <class T> [[gnu::noinline]] T* hidden(T* pointer) { asm("" : "+r"(pointer)); return pointer; }
template <class T> inline void advance_by_reference(T& value) { value += 2; }
template <class T> static void advance_by_pointer(T* value) { ++*value; }
template <class T> struct Holder { T value; void advance() { ++value; } T get() const { return value; } };
template <class T> struct Keeper { T* kept; void advance() const { *kept += 2; } };
template <class T> thread_local T* kept;
template <class T> [[gnu::noinline]] void keep(T* address) { kept<T> = address; }
template <class T> inline void advance_kept() { ++*kept<T>; }
)";

namespace {

// In these patterns $X is the name, $T the type, $FIRST the first value, $STORAGE `static` or nothing, and
// $UNIT the step of the value's bits. `n / 9` is a 0 that no compiler knows. Members alias as on a
// little-endian processor.
const std::vector<Movable> of_either_kind = {
    {"$T $X = $FIRST;\n", {"$X"}, {"++$X;", "(void)({ $X += 2; });", "advance_by_reference($X);"}},
    {"$T $X = $FIRST;\n$T* const $X_at = &$X;\n", {"$X", "(*$X_at)"}, {"++*$X_at;", "$X_at[0] += 2;"}},
    {"$T $X = $FIRST;\n$T& $X_too = $X;\n", {"$X"}, {"++$X_too;", "advance_by_pointer(&$X_too);"}},
    {"$T $X = $FIRST;\n$T const& $X_seen = $X;\n", {"$X_seen"}, {"++$X;", "$X += 2;"}},
    {"$STORAGE $T $X[2];\n$X[0] = $FIRST;\n$T* $X_at = hidden($X);\n$T* $X_too = hidden($X);\n",
     {"(*$X_at)", "$X_at[n / 9]"},
     {"++*$X_too;", "$X_too[n / 9] += 2;"}},
    {"$T $X = $FIRST;\nconst auto $X_move = [&] { ++$X; };\n", {"$X"}, {"$X_move();"}},
    {"$T $X = $FIRST;\nconst auto $X_move = [&it = $X](auto by) { it += by; };\n", {"$X"}, {"$X_move(2);"}},
    {"$T $X = $FIRST;\nconst auto $X_move = [at = &$X] { ++*at; };\n", {"$X"}, {"$X_move();"}},
    {"$T $X = $FIRST;\nconst auto $X_get = [&$X] { return $X; };\n",
     {"$X_get()"},
     {"++$X;", "[&] { ++$X; }();"}},
    {"$T $X = $FIRST;\nconst auto $X_emit = [&](long by) { row[by] += 1; ++$X; };\n",
     {"$X"},
     {"$X_emit(n);"}},
    {"$T $X = $FIRST;\nkeep(&$X);\n", {"$X"}, {"advance_kept<$T>();"}},
    {"$T $X = $FIRST;\nconst Keeper<$T> $X_keeper{&$X};\n", {"$X"}, {"$X_keeper.advance();"}},
    {"Holder<$T> $X{$FIRST};\n",
     {"$X.value", "$X.get()"},
     {"$X.advance();", "advance_by_reference($X.value);"}},
    {"$T $X = $FIRST;\n", {"$X"}, {"{ $T const next = $X + 1; std::memcpy(&$X, &next, sizeof next); }"}},
};

const std::vector<Movable> of_integers = {
    {"Word $X{1};\n",
     {"$X.part.low", "$X.halves[0]", "$X.quarters[n / 9]"},
     {"$X.whole += 1;", "++$X.quarters[0];", "$X.halves[n / 9] += 2;"}},
    {"$STORAGE Word $X_word;\nWord* const $X = hidden(&$X_word);\n$X->whole = 1;\n",
     {"$X->part.low", "$X->halves[n / 9]", "$X->quarters[0]", "$X->whole"},
     {"$X->whole += 1;", "++$X->quarters[n / 9];", "$X->halves[0] += 2;", "++$X->part.low;"}},
    {"Word $X_words[2] = {{1}, {1}};\nWord& $X = *hidden($X_words);\n",
     {"$X.halves[0]", "$X.quarters[n / 9]"},
     {"$X_words[n / 9].whole += 2;", "++$X.whole;"}},
    {"int $X_int = 1;\nint* const $X = hidden(&$X_int);\nauto* const $X_byte = (unsigned "
     "char*)hidden(&$X_int);\n",
     {"(*$X)"},
     {"++*$X_byte;"}},
};

const std::vector<Movable> of_pointers = {
    {"Address $X{row};\n", {"$X.pointer"}, {"$X.bits += 8;", "$X.words[n / 9] += 16;"}},
    {"Address $X_address{row};\nAddress* const $X = hidden(&$X_address);\n",
     {"$X->pointer"},
     {"$X->bits += 8;"}},
    {"View $X{row, 6, 2};\ndouble*& $X_data = $X.data;\n", {"$X.data", "(&$X(0, 0))"}, {"++$X_data;"}},
};

const std::vector<Movable> of_another_width = {
    {"$STORAGE $T $X_own;\n$T* const $X = hidden(&$X_own);\n*$X = $FIRST;\n"
     "auto* const $X_bits = ($BITS*)hidden(&$X_own);\n",
     {"(*$X)", "$X[0]"},
     {"*$X_bits += $UNIT;", "$X_bits[n / 9] += $UNIT;"}},
    {"$T $X = $FIRST;\nauto& $X_bits = *($BITS*)&$X;\n", {"$X"}, {"$X_bits += $UNIT;"}},
};

}  // namespace

Movable draw_movable(Dice& dice, Movable::Kind kind, Aliasing aliasing, bool is_in_openmp) {
  const bool is_pointer = kind == Movable::Kind::Pointer;
  const std::vector<Movable>& patterns = aliasing == Aliasing::Loose && dice.one_in(3) ? of_another_width
                                         : !dice.one_in(3)                             ? of_either_kind
                                         : is_pointer                                  ? of_pointers
                                                                                       : of_integers;
  const std::vector<std::pair<Text, Text>> meanings = {
      {"$X", dice.new_name()},
      {"$T", is_pointer ? "double*" : dice.any({"int", "int", "long", "unsigned"})},
      {"$FIRST", is_pointer ? "row" : "1"},
      {"$STORAGE", is_in_openmp || dice.one_in(2) ? "" : "static"},
      {"$BITS", is_pointer ? "std::uintptr_t" : "short"},
      {"$UNIT", is_pointer ? "8" : "1"}};
  Movable movable = patterns[dice.between(0, patterns.size() - 1)];
  for (const auto& [key, meaning] : meanings) {
    movable.declarations = filled(movable.declarations, key, meaning);
    for (Text& read : movable.reads) read = filled(read, key, meaning);
    for (Text& move : movable.moves) move = filled(move, key, meaning);
  }
  return movable;
}

}  // namespace opcount::test
