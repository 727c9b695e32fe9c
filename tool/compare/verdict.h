// What a comparison found, ready to be laid out.
#pragma once
#include "render/document.h"

namespace opcount {

struct Verdict {
  document::Document document;
  bool passed = true;
};

}  // namespace opcount
