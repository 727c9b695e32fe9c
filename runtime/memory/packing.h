// Flags in memory -> bits, 64 at a time.
#pragma once
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "memory/page.h"

namespace opcount::runtime {

/// Bit `bit` of each of 64 flags.
template <class Flag>
Word packed(const Flag* flags, unsigned bit) {
  Word word = 0;
#ifdef __SSE2__
  // Compilers do not find this form, which is several times as fast.
  // NOLINTBEGIN(portability-simd-intrinsics)
  const __m128i to_sign = _mm_cvtsi32_si128(8 * sizeof(Flag) - 1 - bit);
  const auto signs = [&](unsigned at) {
    return _mm_sll_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(flags + at)), to_sign);
  };
  for (unsigned at = 0; at < 64; at += 16)
    word |= Word(_mm_movemask_epi8(sizeof(Flag) == 1 ? signs(at) : _mm_packs_epi16(signs(at), signs(at + 8))))
            << at;
  // NOLINTEND(portability-simd-intrinsics)
#else
  for (unsigned at = 0; at < 64; ++at) word |= Word(flags[at] >> bit & 1) << at;
#endif
  return word;
}

}  // namespace opcount::runtime
