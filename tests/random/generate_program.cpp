// The outline of a program: globals, macros, functions, and a main that is evaluated as it is written.
#include "tests/random/generator.h"

namespace opcount::test {
namespace {

constexpr int statements_per_attempt = 1500;
constexpr int most_attempts = 100;
constexpr Type heap_types[] = {Type::Int, Type::Float, Type::Double};

std::string heap_name(Type type) { return "heap_" + WrittenType(type).spelling; }

}  // namespace

void Generator::run(const Statement& statement) {
  machine_.statements_left = statements_per_attempt;
  statement(machine_);
}

void Generator::until_defined(const std::function<void()>& attempt) {
  const auto before = std::tuple(source_, scope_, machine_);
  for (int attempts = 1;; ++attempts) {
    try {
      return attempt();
    } catch (const Rejected&) {
      if (attempts == most_attempts) throw;
      std::tie(source_, scope_, machine_) = before;
    }
  }
}

void Generator::define_globals() {
  const auto new_static = [&] {
    const Address address = new_object();
    machine_.add_static_object(address);
    return address;
  };
  const std::string length = "[" + std::to_string(global_length) + "]";
  source_.write("struct Cell {");
  for (const Member& field : record_members)
    source_.write(" " + WrittenType(field.type).spelling + " " + field.name + ";");
  source_.write_line(" };");
  source_.write_line("static struct Cell cells" + length + ";");
  cells_ = array_name("cells", new_static());
  source_.write_line("static float grid[" + std::to_string(grid_rows) + "][" + std::to_string(grid_columns) +
                     "];");
  grid_ = array_name("grid", new_static());
  source_.write_line("static const double ratio = 0.75;");
  scope_.constants.push_back({literal("ratio", {Type::Double, 0, 0.75}), false});

  for (int position = 0; position <= static_cast<int>(Type::Double); ++position) {
    const WrittenType type = static_cast<Type>(position);
    const Place scalar = named(new_name("g"), type.type, new_static());
    const std::string array = new_name("a");
    const int value = between(1, 9);
    source_.write_line("static " + type.spelling + " " + scalar.text + " = " + std::to_string(value) + ", " +
                       array + length + ";");
    machine_.poke(scalar.locate(machine_), converted({Type::Int, value}, type.type));
    scope_.variables.push_back({scalar, type, Origin::Global});
    scope_.arrays.push_back({array_name(array, new_static()), type, global_length});
  }
}

// Heap blocks are reached through global pointers, so that every function can name them.
Statement Generator::define_set_up() {
  std::vector<Writer> writers;
  for (const Type type : heap_types) {
    const std::string spelling = WrittenType(type).spelling;
    const Address block = new_object();
    machine_.add_static_object(block);
    const Place global = named(heap_name(type), Type::Pointer, new_object());
    source_.write_line("static " + spelling + "* " + global.text + ";");
    scope_.arrays.push_back({read(global), type, global_length});
    const std::string request =
        "(" + spelling + "*)malloc(" + std::to_string(global_length) + " * sizeof(" + spelling + "))";
    writers.emplace_back([=, this] { return evaluated(assign(global, array_name(request, block))); });
  }
  const auto fill = [this](const Place& place, const Expression& index) {
    const Expression scattered = binary(index, "*", literal(between(3, 40)));
    return evaluated(assign(place, binary(scattered, "%", literal(one_of({7, 11, 13})))));
  };
  writers.emplace_back([&] {
    return each_index(global_length, [&](const Expression& i) {
      std::vector<Place> places;
      places.reserve(scope_.arrays.size() + std::size(record_members));
      for (const Array& array : scope_.arrays)
        places.push_back(subscript(array.start, i, array.element.type));
      for (const Member& field : record_members)
        places.push_back(member(subscript(cells_, i, Type::Record), field));
      std::size_t next = 0;
      return lines(std::vector<Writer>(places.size(), [&] { return fill(places[next++], i); }));
    });
  });
  writers.emplace_back([&] {
    return each_index(grid_rows, [&](const Expression& i) {
      return each_index(grid_columns, [&](const Expression& j) {
        const Expression start = row(grid_, i, grid_columns * traits(Type::Float).size);
        return fill(subscript(start, j, Type::Float), binary(i, "+", j));
      });
    });
  });
  source_.new_line();
  source_.write("static void set_up(void) ");
  const Statement set_up = braced([&] { return lines(writers); });
  source_.write_line("");
  source_.new_line();
  return set_up;
}

// A function is kept only if a trial call is defined; otherwise main might never manage to call it.
void Generator::define_helpers() {
  const auto define_callable = [&](void (Generator::*define)(Effects), Effects effects) {
    until_defined([&] {
      const auto known = std::ssize(scope_.functions);
      (this->*define)(effects);
      const llvm::SaveAndRestore untouched(machine_);
      for (const Function& function : std::vector(scope_.functions.begin() + known, scope_.functions.end())) {
        run(try_catch(discard(call(function, 0)), jump(Flow::Next)));
      }
    });
  };
  for (int count = 0; count < 3; ++count) define_expression_macro();
  source_.new_line();
  define_callable(&Generator::define_function, Effects::None);
  until_defined([&] {
    define_loop_macro();
    const llvm::SaveAndRestore untouched(machine_);
    const llvm::SaveAndRestore unwritten(source_);
    run(use_loop_macro(*pick(scope_.loop_macros)));
  });
  source_.new_line();
  define_callable(&Generator::define_function, Effects::Writes);
  if (is_cxx_) define_callable(&Generator::define_function, Effects::Throws);
  const auto define_generic = is_cxx_ ? &Generator::define_template : &Generator::define_function;
  define_callable(define_generic, Effects::None);
  define_callable(define_generic, Effects::Writes);
}

Statement Generator::print_state() {
  std::vector<Writer> writers;
  writers.reserve(scope_.variables.size() + 1);
  for (const Variable& variable : scope_.variables) {
    writers.emplace_back([=, this] { return print(read(variable.place), variable.type.is_integer()); });
  }
  writers.emplace_back([&] {
    return each_index(global_length, [&](const Expression& i) {
      std::size_t next = 0;
      return lines(std::vector<Writer>(scope_.arrays.size(), [&] {
        const Array& array = scope_.arrays[next++];
        return print(read(subscript(array.start, i, array.element.type)), array.element.is_integer());
      }));
    });
  });
  return lines(writers);
}

void Generator::define_main(const Statement& set_up) {
  const auto add = [&](const Writer& writer) {
    until_defined([&] {
      source_.new_line();
      run(writer());
    });
  };
  source_.write("int main(void) {");
  machine_.count_hit(source_.start_statement());
  ++source_.indent;
  add([&] { return simple("set_up()", set_up); });
  const std::vector<Array> global_arrays = scope_.arrays;
  for (const Function& function : std::vector(scope_.functions)) {
    add([&] { return declaration(2); });
    add([&] { return block_item(3); });
    add([&] {
      if (function.effects == Effects::Throws)
        return try_statement([&] { return evaluated(call(function, 0)); });
      return print(call(function, 1), function.result.is_integer());
    });
  }
  add([&] { return use_loop_macro(*pick(scope_.loop_macros)); });
  for (int count = 0; count < 4; ++count)
    add([&] { return marked([&] { return some_loop(between(1, 3)); }); });
  scope_.arrays = global_arrays;
  add([&] { return print_state(); });
  for (const Type type : heap_types)
    add([&] { return simple("free(" + heap_name(type) + ")", jump(Flow::Next)); });
  add([&] { return simple("return 0", jump(Flow::Return)); });
  --source_.indent;
  source_.new_line();
  source_.write_line("}");
}

Program Generator::program() {
  source_.write_line("#include <stdio.h>");
  source_.write_line("#include <stdlib.h>");
  source_.new_line();
  define_fixed_macros();
  source_.new_line();
  define_globals();
  const Statement set_up = define_set_up();
  {
    const llvm::SaveAndRestore before_main(machine_);
    run(set_up);
    define_helpers();
  }
  define_main(set_up);
  return {source_.text(), machine_.prediction()};
}

Program generate_program(std::uint64_t seed, Language language) {
  // Memory can reach a state in which a call that main must make is always undefined; then start afresh.
  for (std::mt19937_64 starts(seed);;) {
    try {
      return Generator(starts(), language).program();
    } catch (const Rejected&) {
      continue;
    }
  }
}

}  // namespace opcount::test
