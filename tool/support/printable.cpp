#include "support/printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace opcount {

std::string printable(std::string_view text) {
  std::string shown;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const llvm::StringRef character = rest.take_front(llvm::getNumBytesForUTF8(rest.front()));
    if (llvm::sys::unicode::columnWidthUTF8(character) >= 0) {
      shown += character;
      rest = rest.drop_front(character.size());
    } else {
      shown += "\\x" + llvm::toHex(rest.take_front(), /*LowerCase=*/true);
      rest = rest.drop_front();
    }
  }
  return shown;
}

}  // namespace opcount
