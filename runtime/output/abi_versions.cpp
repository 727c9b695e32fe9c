// Lets a unit and a runtime of different ABI versions refuse each other by name.
#include "output/abi_versions.h"

#include <dlfcn.h>
#include <unistd.h>

#include "base/destination.h"

const char __opcount_runtime_of_abi_version_4 = 0;

// A unit of version 1 must link and load to be refused. It is, before it uses any of these.
extern "C" {
#pragma GCC visibility push(default)
[[gnu::tls_model("initial-exec")]] __thread char __opcount_phase, __opcount_offered, __opcount_offer_note,
    __opcount_bits_of_callee;
void __opcount_begin_short_rep() {}
void __opcount_turn() {}
void __opcount_strided() {}
void __opcount_add_sample() {}
void __opcount_end_samples() {}
void __opcount_begin_inner_samples() {}
void __opcount_end_inner_samples() {}
void __opcount_next_flagged() {}
#pragma GCC visibility pop
}

namespace opcount::runtime {

void require_own_abi(const __opcount_unit& code) {
  if (code.__version == __opcount_abi_version) return;
  Dl_info object{};
  dladdr(&code, &object);
  say(std::string(object.dli_fname ? object.dli_fname : "the program") + " holds a unit of ABI version " +
      std::to_string(code.__version) + ", but libopcount has ABI version " +
      std::to_string(__opcount_abi_version) + "; instrument and build it again with one release");
  _exit(2);
}

}  // namespace opcount::runtime
