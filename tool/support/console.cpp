#include "support/console.h"

#include <iostream>

#include "support/error.h"
#include "support/printable.h"

namespace opcount {

void warn(const std::string& text) { std::cerr << "count-instrument: warning: " + printable(text) + '\n'; }

void warn_of_each(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) warn(text);
}

void flush_output() {
  if (!std::cout.flush()) throw InputError("cannot write to the standard output");
}

}  // namespace opcount
