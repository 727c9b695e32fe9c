// A loop's variable `k` stays below 20, and it has at most four statements that move its movable, which
// therefore stays below 256. Every address is then within `reach` of `row` or `cells`.
#include "tests/footprints/hazards.h"

namespace opcount::test {

const char* const hazards_prelude = R"(#define UNLESS(test, jump, value) ({ if (test) { jump; } value; })
struct Stop {};
inline void stop_if(bool test) { if (test) throw Stop(); }
inline double& slot(double* data, long at) { return data[at]; }
inline int share_of(const int* parts, int at) { return 12 / parts[at]; }
)";

Text Hazards::block(const Setting& setting) {
  setting_ = setting;
  role_ = static_cast<Role>(between(0, 3));
  movable_ = draw_movable(*this, role_ == Role::Base ? Movable::Kind::Pointer : Movable::Kind::Integer,
                          aliasing_, setting.is_in_openmp);
  exit_label_.clear();
  throws_ = false;
  Text loop = header();
  loop += body();
  if (throws_) loop = "try {\n" + loop + "} catch (Stop) {\nsum += 100;\n}\n";
  if (!exit_label_.empty()) loop += exit_label_ + ":\n";
  return filled(R"({
double* const row = p + ($OFFSET);
[[maybe_unused]] Point* const cells = points.data() + ($OFFSET);
[[maybe_unused]] const View view{row, 6, 2};
[[maybe_unused]] const auto mark = [&](long at) { row[at] += 1; };
[[maybe_unused]] const double width = 0;
[[maybe_unused]] int parts[20] = {};
[[maybe_unused]] Word words[2] = {};
)",
                "$OFFSET", setting.offset) +
         movable_.declarations + loop + "sum += " + any(movable_.reads) +
         (role_ == Role::Base ? " - row" : "") + ";\nsum += row[1] > 1;\n}\n";
}

Text Hazards::header() {
  if (role_ == Role::Bound) return "for (int k = 0; k < int(" + any(movable_.reads) + "); ++k) ";
  if (role_ == Role::Stride && one_in(3)) return "for (int k = 0; k < 19; k += " + any(movable_.reads) + ") ";
  return any({"for (int k = 0; k < 19; ++k) ", "for (int k = 0; k < 3 * n; ++k) ",
              "for (int k = 18; k >= n; k -= 2) "});
}

Text Hazards::body() {
  std::vector<Text> statements = {use(), move()};
  if (one_in(2)) std::swap(statements[0], statements[1]);
  for (long left = between(0, 3); left > 0; --left) {
    const Text next = statement();
    statements.insert(statements.begin() + between(0, statements.size()), next);
  }
  Text text = "{\n";
  for (const Text& each : statements) text += each;
  return text + "}\n";
}

Text Hazards::statement() {
  constexpr Text (Hazards::* writers[])() = {
      &Hazards::use,          &Hazards::early_exit,           &Hazards::neighbours, &Hazards::neighbours,
      &Hazards::calls,        &Hazards::statement_expression, &Hazards::macros,     &Hazards::punning,
      &Hazards::hidden_names, &Hazards::passed_arrays};
  if (setting_.other_statement && one_in(8)) return setting_.other_statement();
  return (this->*writers[between(0, std::size(writers) - 1)])();
}

Text Hazards::condition() {
  return any(
      {"q[k] > " + number(2, 7), "k % 3 == 1", "k > " + number(0, 12), "k == " + number(0, 9), "n > 2"});
}

/// An element whose address depends on the movable, unless that is the bound.
Text Hazards::place() {
  const Text read = any(movable_.reads);
  switch (role_) {
    case Role::Index:
      return filled(any({"row[$]", "row[k + $]", "cells[$].y", "view(k, $)", "slot(row, $)"}), "$", read);
    case Role::Bound: return any({"row[k]", "row[3 * k + 1]", "cells[k].x", "view(k, 2)"});
    case Role::Stride: return filled(any({"row[k * $]", "cells[$ * k].x", "slot(row, k * $)"}), "$", read);
    case Role::Base: return filled(any({"$[k]", "$[2]", "*($ + 2 * k)", "slot($, k)"}), "$", read);
  }
  return {};
}

Text Hazards::use() { return filled(any({"$ = k;\n", "$ += 1;\n", "sum += $ > 1;\n"}), "$", place()); }

Text Hazards::move() {
  const Text step = any(movable_.moves) + "\n";
  if (role_ == Role::Bound) return "if (" + any(movable_.reads) + " < 17) {\n" + step + "}\n";
  return one_in(4) ? "if (" + condition() + ") {\n" + step + "}\n" : step;
}

Text Hazards::jump() {
  if (!setting_.is_in_openmp && one_in(8)) return "return";
  if (!one_in(4)) return any({"continue", "continue", "break"});
  if (exit_label_.empty()) exit_label_ = new_name();
  return "goto " + exit_label_;
}

Text Hazards::early_exit() {
  if (!one_in(3)) return "if (" + condition() + ") " + jump() + ";\n";
  throws_ = true;
  return "stop_if(" + condition() + ");\n";
}

/// Accesses that would share a probe, but for what happens between them.
Text Hazards::neighbours() {
  if (one_in(4)) {
    const Text element = place();
    return "sum += " + element + " > 1;\n" + move() + element + " += 1;\n";
  }
  const bool are_members = one_in(3);
  const Text between_them =
      one_in(4) ? early_exit()
                : any({"", "++j;\n", "j += n;\n", "if (" + condition() + ") j += 3;\n",
                       "advance_by_reference(j);\n", "advance_by_pointer(&j);\n", "[&] { ++j; }();\n",
                       "(void)({ j += 2; });\n", "sum += " + condition() + " && ++j != j_first;\n"});
  const Text first = are_members ? any({"sum += j->x > 1;\n", "j->x = k;\n", "j[1].y += 1;\n"})
                                 : any({"sum += row[j] > 1;\n", "row[j] = k;\n", "row[j++] += 1;\n"});
  const Text second = filled(
      any({"$ += 1;\n", "sum += $ > 1;\n", "sum += " + condition() + " && $ > 1;\n",
           "sum += " + condition() + " ? $ > 1 : 2;\n", "++j, $ = 2;\n"}),
      "$", are_members ? any({"j->y", "j->x", "j[1].x"}) : any({"row[j + 1]", "row[j]", "row[j + 3]"}));
  return Text("{\nauto j = ") + (are_members ? "cells + " : "") + any({"k", "8 * k", "40"}) +
         ";\n[[maybe_unused]] const auto j_first = j;\n" + first + between_them + second + "}\n";
}

/// Accessors and lambdas that do not run just once a trip.
Text Hazards::calls() {
  const Text call = any({"mark($)", "view($, 1) += 1", "slot(row, $) = 2", "sum += view(2, $) > 1"});
  const auto at = [&](const Text& index) { return filled(call, "$", index); };
  return any({"if (" + condition() + ") " + at("k") + ";\n", at("k") + ";\n" + at("3 * k + 50") + ";\n",
              "if (" + condition() + ") " + at("k") + ";\nelse " + at("k + 90") + ";\n",
              "for (int j = 0; j < k % 3; ++j) " + at("4 * k + j") + ";\n",
              "(void)(" + condition() + " && (" + at("2 * k") + ", true));\n",
              // Called any earlier, it would divide by zero.
              "parts[k] = k + 1;\n" + at("k + share_of(parts, k)") + ";\n"});
}

Text Hazards::statement_expression() {
  const Text value = "UNLESS(" + condition() + ", " + jump() + ", " + any({"k", "q[k]", "k + 1"}) + ")";
  return filled(
      any({place() + " = $;\n", place() + " += $;\n", "row[$] = 1;\n", "row[k + 30] = $ * 2 + q[k + 9];\n",
           "row[k + 60] = " + condition() + " ? $ : 1;\n", "if ($ > 3) row[k + 90] = 1;\n",
           "{\nconst int before = q[k + 20], at = $, after = q[k + 50];\nrow[at] = before + after;\n}\n",
           "row[k + 120] = ({ row[k + 150] = 1; $; });\n"}),
      "$", value);
}

Text Hazards::macros() {
  const Text name = "STEP_" + new_name();
  const auto defining = [&](const Text& statement) {
    return "#define " + name + " " + any({number(1, 9), "n", "(k % 2)"}) + "\n" + statement + "#undef " +
           name + "\n";
  };
  const Text store = "row[k * " + name + " + 7] += 1;\n";
  return any({defining(store), defining(store) + defining(store),
              "{\nconst int " + name + " = 11;\n" + defining(store) + store + "}\n"});
}

/// Names that mean something else, or nothing, before the loop.
Text Hazards::hidden_names() {
  const Text type = any({"char", "short", "float"});
  return "{\n" +
         any({type + " width = 1;\nrow[k * sizeof width] = width;\n",
              "const int at[4] = {k};\nfor (unsigned j = 0; j < sizeof at / sizeof at[0]; ++j) " +
                  any({"row[4 * k + j] = at[j];\n", "row[at[0] + j] = 1;\n"}),
              "struct Point { " + type + " parts[3]; };\nrow[k * sizeof(Point)] = 1;\n",
              "const int outer_k = k;\n{\nconst int k = outer_k % 4;\nrow[k + 200] += 1;\n}\n",
              "double* const old = row;\n{\ndouble* const row = old + k % 3 * 40;\nrow[k] += 1;\n}\n",
              "enum { n = 7 };\nrow[k * n] += 1;\n"}) +
         "}\n";
}

/// A probe that hid the union from the compiler would change these values.
Text Hazards::punning() {
  const auto member = [&] {
    return any({"word->", "word[k % 2].", "(*word)."}) +
           any({"whole", "halves[0]", "halves[k % 2]", "quarters[1]", "quarters[k % 4]", "part.high"});
  };
  Text text = "{\nWord* const word = hidden(words);\n";
  for (long left = between(2, 4); left > 0; --left)
    text +=
        member() + any({" += 40503u * k;\n", " ^= " + member() + " + 1;\n", " = " + member() + " + 77u;\n"});
  return text + "sum += word->whole % 1000;\nrow[word->quarters[k % 4] % 64] += 1;\n}\n";
}

/// A static function of its own, which may get young local arrays alone, or other memory too.
Text Hazards::passed_arrays() {
  const Text inner = new_name();
  functions_ += "static void " + inner +
                "(double* to, const double* from, [[maybe_unused]] double* other) {\n" +
                any({"", "", "if (from[0] > 1) to = other;\n", "std::swap(to, other);\n"}) +
                "for (int i = 0; i < 4; ++i) to[i] = from[i + 1] < 2;\n}\n";
  Text callee = inner;
  if (one_in(3)) {
    callee = new_name();
    functions_ += "static void " + callee + "(double* to, const double* from, double* other) { " + inner +
                  any({"(to, from, other)", "(to + 1, from, other)", "(other, from, to)"}) + "; }\n";
  }
  const bool are_all_local = one_in(3);
  const auto array = [&] {
    return are_all_local || one_in(2)
               ? any({"left", "right", "left + 2"})
               : any({"row + k", "(" + condition() + " ? left : row)", "hidden(row)", "either"});
  };
  Text text = "{\n[[maybe_unused]] double left[8] = {2, 1}, right[8] = {1, 2, 3}, *either = left;\n";
  if (!are_all_local) text += "if (" + condition() + ") either = row + 300;\n";
  for (long left = between(1, 3); left > 0; --left) {
    // To a kernel that begins here, the local arrays are old.
    if (!setting_.is_in_openmp && one_in(5)) text += "// opcount: kernel " + new_name() + "\n";
    text += (one_in(6) ? "hidden(&" + callee + ")" : callee) + "(" + array() + ", " + array() + ", " +
            array() + ");\n";
  }
  return text + "sum += left[1] + right[2];\n}\n";
}

}  // namespace opcount::test
