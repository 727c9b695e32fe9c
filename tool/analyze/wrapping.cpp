#include "analyze/wrapping.h"
namespace opcount {
Wrapping wrap_locals(const clang::FunctionDecl&, const Unit&, const Patterns&, std::vector<Edit>&) {
  return {};
}
}  // namespace opcount
