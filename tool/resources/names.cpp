#include <cstdlib>
#include <map>
#include <regex>
#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "resources/resources.h"

namespace opcount {
namespace {

constexpr std::size_t comfortable_length = 44;

std::string taken(char* text) {
  const std::string copy = text ? text : "";
  std::free(text);
  return copy;
}

/// What follows the base: template arguments, then parameters, all without their scopes.
std::string details_of(const KernelResources& kernel) {
  static const std::regex scope(R"((\w+|\(anonymous namespace\))::)");
  const std::string plain = std::regex_replace(kernel.name, scope, "");
  const std::string own = kernel.base.substr(kernel.base.rfind(':') + 1);
  const std::size_t start = std::min(plain.find(own + "<"), plain.find(own + "("));
  return start == std::string::npos ? "" : plain.substr(start + own.size());
}

std::string template_arguments(const std::string& details) {
  int depth = 0;
  for (std::size_t at = 0; details.starts_with('<') && at < details.size(); ++at)
    if ((depth += (details[at] == '<') - (details[at] == '>')) == 0) return details.substr(0, at + 1);
  return "";
}

std::vector<std::string> words_of(const std::string& name) {
  static const std::regex word(R"('?\w+'?|[*&])");
  return {std::sregex_token_iterator(name.begin(), name.end(), word), {}};
}

/// For each of the others, the first word in which `name` differs from it.
std::string distinction_of(const std::string& name, const std::set<std::string>& others) {
  const std::vector<std::string> own = words_of(name);
  std::set<std::size_t> positions;
  for (const std::string& other : others)
    if (const std::size_t at = std::ranges::mismatch(own, words_of(other)).in1 - own.begin(); at < own.size())
      positions.insert(at);
  std::string text = "<...";
  for (const std::size_t at : positions) text += own[at] + "...";
  return text + ">";
}

}  // namespace

void demangle(KernelResources& kernel) {
  // With -rdc, the symbol of a static kernel has a prefix.
  const std::size_t start = kernel.symbol.starts_with("__nv_static_") ? kernel.symbol.find("__Z") + 1 : 0;
  const std::string symbol = kernel.symbol.substr(start);
  kernel.name = kernel.base = kernel.symbol;
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction()) return;
  kernel.name = taken(demangler.finishDemangle(nullptr, nullptr));
  static const std::regex unnamed(R"(\(anonymous namespace\)::)");
  const std::string scope = taken(demangler.getFunctionDeclContextName(nullptr, nullptr));
  kernel.base = std::regex_replace((scope.empty() ? "" : scope + "::"), unnamed, "") +
                taken(demangler.getFunctionBaseName(nullptr, nullptr));
}

std::vector<std::string> short_names(const Resources& kernels) {
  const auto last_part = [](const KernelResources& kernel) {
    return kernel.base.substr(kernel.base.rfind(':') + 1);
  };
  std::map<std::string, std::set<std::string>> namesakes;
  std::map<std::string, std::set<std::string>> holders;
  const auto head_of = [&](const KernelResources& kernel) {
    return kernel.base.size() > comfortable_length / 2 ? last_part(kernel) : kernel.base;
  };
  const auto plain_name = [&](const KernelResources& kernel) {
    return head_of(kernel) + template_arguments(details_of(kernel));
  };
  for (const KernelResources& kernel : kernels) {
    namesakes[head_of(kernel)].insert(kernel.name);
    holders[plain_name(kernel)].insert(kernel.name);
  }
  std::vector<std::string> names;
  for (const KernelResources& kernel : kernels) {
    const std::string plain = plain_name(kernel), head = head_of(kernel);
    const bool suits = (plain.size() <= comfortable_length || plain == head) && holders[plain].size() == 1;
    names.push_back(suits ? plain : head + distinction_of(kernel.name, namesakes[head]));
  }
  return names;
}

}  // namespace opcount
