// What generated code may name and do at one point of a program.
#pragma once
#include <optional>

#include "tests/random/statement.h"

namespace opcount::test {

/// A type as it is written. Choices depend on the spelling alone, never on what a template's `T` stands
/// for, so that repeating them for each instantiation gives the same text.
struct WrittenType {
  WrittenType(Type type = Type::Int) : spelling(traits(type).spelling), type(type) {}
  WrittenType(std::string spelling, Type type) : spelling(std::move(spelling)), type(type) {}

  bool is_integer() const { return spelling != "T" && !is_floating(type); }

  std::string spelling;
  Type type;
};

enum class Origin { Global, Local, Member, Reference };

struct Variable {
  Place place;
  WrittenType type;
  Origin origin = Origin::Local;
  bool is_writable = true;
};

/// A constant, or a macro's parameter.
struct Operand {
  Expression value;
  bool is_integer;
};

/// An integer known to lie in [0, highest], so that it can go in a subscript.
struct Index {
  Expression value;
  int highest;
  std::optional<Place> reassignable = std::nullopt;  ///< May be given any value in that range.
};

/// An array, or a pointer with at least `length` elements from it onwards.
struct Array {
  Expression start;
  WrittenType element;
  int length;
  bool is_writable = true;
  std::optional<Place> reassignable = std::nullopt;
};

constexpr int global_length = 64;
constexpr int passed_length = 32;  ///< Only static and heap memory is this long, so it never dangles.
constexpr int grid_rows = 8, grid_columns = 12;

enum class Passing { Value, Pointer, Reference };

struct Parameter {
  Passing passing;
  WrittenType type;
  Address address;
};

enum class Effects {
  None,  ///< Writes only its own locals, so it may be called where the order is unspecified.
  Writes,
  Throws,  ///< Writes too.
};

/// A function, one instantiation of a template, or a lambda.
struct Function {
  std::string name;
  WrittenType result;
  Effects effects;
  std::vector<Parameter> parameters;
  Statement body;
};

struct Scope;

/// A macro is expanded by generating its body again, from the same seed, around the actual arguments.
struct Macro {
  std::string name;
  std::uint64_t seed;
  std::shared_ptr<const Scope> scope;
  bool is_integer = false;
  bool needs_semicolon = false;
};

struct Jumps {
  bool can_break = false;
  bool can_continue = false;
  bool can_throw = false;
  std::optional<WrittenType> result;  ///< Set where `return` is allowed.
  std::vector<std::string> labels;
};

struct Scope {
  std::vector<Variable> variables;
  std::vector<Operand> constants;
  std::vector<Operand> macro_parameters;
  std::vector<Index> indices;
  std::vector<Array> arrays;
  std::vector<Function> functions;
  std::vector<Macro> expression_macros;
  std::vector<Macro> loop_macros;
  std::optional<WrittenType> template_parameter;
  Jumps jumps;
  bool is_pure = false;
};

}  // namespace opcount::test
