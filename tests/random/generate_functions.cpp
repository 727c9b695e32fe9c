// Functions, function templates and lambdas.
#include "tests/random/generator.h"

namespace opcount::test {
namespace {

void forbid_side_effects(Scope& scope) {
  scope.is_pure = true;
  for (Variable& variable : scope.variables) variable.is_writable = false;
  for (Index& index : scope.indices) index.reassignable.reset();
  for (Array& array : scope.arrays) {
    array.is_writable = false;
    array.reassignable.reset();
  }
  std::erase_if(scope.functions, [](const Function& function) { return function.effects != Effects::None; });
  scope.loop_macros.clear();
}

// Callers outside the template see the type that `T` stands for.
void substitute(WrittenType& type) { type = type.type; }

}  // namespace

Function Generator::signature(const std::string& name, Effects effects) {
  Function function{name, some_type(Kind::Any), effects, {}, {}};
  const auto add = [&](Passing passing) {
    function.parameters.push_back({passing, some_type(Kind::Any), new_object()});
  };
  if (effects != Effects::Throws && chance(65)) add(Passing::Pointer);
  if (effects == Effects::Writes && is_cxx_ && chance(50)) add(Passing::Reference);
  for (int count = between(1, 2); count > 0; --count) add(Passing::Value);
  return function;
}

std::string Generator::declare_parameters(const Function& function) {
  if (function.effects == Effects::None) forbid_side_effects(scope_);
  scope_.jumps = {};
  scope_.jumps.result = function.result;
  scope_.jumps.can_throw = function.effects == Effects::Throws;
  std::string list;
  for (const auto& [passing, type, address] : function.parameters) {
    const std::string name = new_name("x");
    list += (list.empty() ? "" : ", ") + type.spelling;
    if (passing == Passing::Pointer) {
      list += "*";
      scope_.arrays.push_back(
          {read(named(name, Type::Pointer, address)), type, passed_length, !scope_.is_pure});
    } else if (passing == Passing::Reference) {
      list += "&";
      scope_.variables.push_back({referent(name, type.type, address), type, Origin::Reference});
    } else {
      scope_.variables.push_back({named(name, type.type, address), type});
    }
    list += " " + name;
  }
  return "(" + list + ")";
}

Statement Generator::function_body(const Function& function, int depth) {
  const Writer items = [&] { return block_items(depth); };
  const Writer early_exit = [&] { return guarded([&] { return jump_statement(); }); };
  const Writer last_return = [&] {
    const Expression value = implicitly(function.result.type, value_for(function.result, 2));
    return simple("return " + value.text, return_value(here(value)));
  };
  return braced([&] {
    if (function.effects == Effects::Throws) return lines({items, early_exit, early_exit, last_return});
    return lines({items, last_return});
  });
}

Function Generator::function_definition(const std::string& name, Effects effects) {
  const llvm::SaveAndRestore scope(scope_);
  Function function = signature(name, effects);
  const Writer definition = [&] {
    if (scope_.template_parameter) source_.write_line("template <class T>");
    source_.write("static " + function.result.spelling + " " + name + declare_parameters(function));
    chance(25) ? source_.new_line() : source_.write(" ");
    return function_body(function, 2);
  };
  function.body = chance(35) ? marked(definition) : definition();
  source_.write_line("");
  source_.new_line();
  return function;
}

void Generator::define_function(Effects effects) {
  scope_.functions.push_back(function_definition(new_name("function"), effects));
}

// Each instantiation repeats the same choices over the same lines, with another type behind `T`.
void Generator::define_template(Effects effects) {
  const std::string name = new_name("generic");
  std::vector<Type> types = {one_of({Type::Short, Type::Int, Type::Long}), Type::Float, Type::Double};
  if (chance(40)) types.erase(types.begin() + between(0, 2));
  const auto start = std::tuple(random_, source_, names_);
  std::vector<Function> instances;
  std::string text;
  for (const Type type : types) {
    std::tie(random_, source_, names_) = start;
    const llvm::SaveAndRestore parameter(scope_.template_parameter);
    scope_.template_parameter = WrittenType("T", type);
    Function& instance = instances.emplace_back(function_definition(name, effects));
    instance.name += "<" + WrittenType(type).spelling + ">";
    substitute(instance.result);
    for (Parameter& each : instance.parameters) substitute(each.type);
    if (!text.empty() && text != source_.text()) throw std::logic_error("instantiations differ in text");
    text = source_.text();
  }
  scope_.functions.insert(scope_.functions.end(), instances.begin(), instances.end());
}

Statement Generator::declare_lambda(int depth) {
  const int line = source_.start_statement();
  const Effects effects = scope_.is_pure || chance(50) ? Effects::None : Effects::Writes;
  Function lambda = signature(new_name("lambda"), effects);
  // A caller might have no array of `T` to pass.
  std::erase_if(lambda.parameters,
                [](const Parameter& p) { return p.passing != Passing::Value && p.type.spelling == "T"; });
  Statement capture = jump(Flow::Next);
  {
    const llvm::SaveAndRestore scope(scope_);
    // A captured reference is both "a reference variable" and "a capture", which the rules treat differently.
    std::erase_if(scope_.variables, [](const Variable& v) { return v.origin == Origin::Reference; });
    std::string captures = "&";
    const auto copied = pick(scope_.variables, [](const Variable& v) { return v.origin == Origin::Local; });
    if (copied && chance(50)) {
      const Place& original = copied->place;
      const Place copy = named(original.text, original.type, new_object());
      std::erase_if(scope_.variables, [&](const Variable& v) { return v.place.text == copy.text; });
      scope_.variables.push_back({copy, copied->type, Origin::Local, false});
      captures += ", " + copy.text;
      capture = [original, copy](Machine& machine) {
        machine.poke(copy.locate(machine), machine.peek(original.locate(machine)));
        return Flow::Next;
      };
    }
    source_.write("auto " + lambda.name + " = [" + captures + "]" + declare_parameters(lambda) + " -> " +
                  lambda.result.spelling + " ");
    lambda.body = function_body(lambda, depth);
  }
  source_.write_line(";");
  const Variable result = target();
  const Expression first_call = call(lambda, 1);
  scope_.functions.push_back(lambda);
  const bool keeps_result = effects == Effects::None;
  return sequence(
      {hit(line, capture), evaluated(keeps_result ? assign(result.place, first_call) : first_call)});
}

}  // namespace opcount::test
