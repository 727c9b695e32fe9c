#include "rewrite/probes.h"

#include <array>

#include "llvm/ADT/StringExtras.h"

namespace opcount {
namespace {

constexpr const char* prefix = "__opcount_";

std::string listed(const ProbeArguments& arguments) {
  return llvm::join(llvm::map_range(arguments, [](const ProbeArgument& each) { return each.text; }), ", ");
}

}  // namespace

ProbeArgument::ProbeArgument(unsigned position)
    : text(position == none ? prefix + std::string("none") : std::to_string(position)) {}

std::string name_of(Probe probe) {
#define OPCOUNT_NAME(name) #name,
  static constexpr std::array names = {OPCOUNT_PROBES(OPCOUNT_NAME)};
#undef OPCOUNT_NAME
  return prefix + llvm::convertToSnakeFromCamelCase(names[static_cast<unsigned>(probe)]);
}

std::string call(Probe probe, const ProbeArguments& arguments) {
  return name_of(probe) + "(" + listed(arguments) + ")";
}

std::string call_statement(Probe probe, const ProbeArguments& arguments) {
  return call(probe, arguments) + "; ";
}

Wrapper call_around(Probe probe, const ProbeArguments& arguments) {
  return {name_of(probe) + "(" + listed(arguments) + (arguments.empty() ? "" : ", "), ")"};
}

std::string instance(Probe probe, const ProbeArguments& template_arguments) {
  return name_of(probe) + "<" + listed(template_arguments) + ">";
}

std::string as_statements(const std::vector<std::string>& calls) {
  std::string text;
  for (const std::string& each : calls) text += each + "; ";
  return text;
}

std::string as_operands(const std::vector<std::string>& calls) {
  std::string text;
  for (const std::string& each : calls) text += "(void)" + each + ", ";
  return text;
}

std::string own_variable(const std::string& role, const ProbeArgument& distinction) {
  return prefix + role + "_" + distinction.text;
}

}  // namespace opcount
