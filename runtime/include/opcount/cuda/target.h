/* What --cuda=host puts in place of <nv/target>. Where host and device differ, the choice is made at run
 * time.
 */
#ifndef OPCOUNT_CUDA_TARGET_H
#define OPCOUNT_CUDA_TARGET_H
#pragma GCC system_header

#include "host.h"

/* A branch may or may not be in parentheses. */
#define __OPCOUNT_BARE(...) \
  __OPCOUNT_APPLY(__OPCOUNT_SECOND(__OPCOUNT_IF_OPENED __VA_ARGS__, , ), __VA_ARGS__)
#define __OPCOUNT_APPLY(__macro, ...) __macro __VA_ARGS__
#define __OPCOUNT_IF_OPENED(...) , __OPCOUNT_CONTENTS,
#define __OPCOUNT_CONTENTS(...) __VA_ARGS__
#define __OPCOUNT_SECOND(...) __OPCOUNT_SECOND_OF(__VA_ARGS__)
#define __OPCOUNT_SECOND_OF(__first, __second, ...) __second

/* A condition is the name of one of these four. */
#define __OPCOUNT_IF_DEVICE(__then, ...) \
  if (__opcount_on_device()) {           \
    __OPCOUNT_BARE(__then)               \
  } else {                               \
    __OPCOUNT_BARE(__VA_ARGS__)          \
  }
#define __OPCOUNT_IF_HOST(__then, ...) __OPCOUNT_IF_DEVICE((__OPCOUNT_BARE(__VA_ARGS__)), __then)
#define __OPCOUNT_ALWAYS(__then, ...) __OPCOUNT_BARE(__then)
#define __OPCOUNT_NEVER(__then, ...) __OPCOUNT_BARE(__VA_ARGS__)

#define NV_IF_TARGET(__condition, ...) {__condition(__VA_ARGS__)}
#define NV_IF_ELSE_TARGET NV_IF_TARGET

#define __OPCOUNT_CASES_2(__condition, __code) __condition(__code)
#define __OPCOUNT_CASES_4(__condition, __code, ...) __condition(__code, (__OPCOUNT_CASES_2(__VA_ARGS__)))
#define __OPCOUNT_CASES_6(__condition, __code, ...) __condition(__code, (__OPCOUNT_CASES_4(__VA_ARGS__)))
#define __OPCOUNT_CASES_8(__condition, __code, ...) __condition(__code, (__OPCOUNT_CASES_6(__VA_ARGS__)))
#define __OPCOUNT_CASES_10(__condition, __code, ...) __condition(__code, (__OPCOUNT_CASES_8(__VA_ARGS__)))
#define __OPCOUNT_ELEVENTH(__1, __2, __3, __4, __5, __6, __7, __8, __9, __10, __name, ...) __name
#define NV_DISPATCH_TARGET(...)                                                                    \
  {__OPCOUNT_ELEVENTH(__VA_ARGS__, __OPCOUNT_CASES_10, , __OPCOUNT_CASES_8, , __OPCOUNT_CASES_6, , \
                      __OPCOUNT_CASES_4, , __OPCOUNT_CASES_2, )(__VA_ARGS__)}

#define _NV_TARGET_DISPATCH NV_DISPATCH_TARGET

#define NV_IS_HOST __OPCOUNT_IF_HOST
#define NV_IS_DEVICE __OPCOUNT_IF_DEVICE
#define NV_ANY_TARGET __OPCOUNT_ALWAYS
#define NV_NO_TARGET __OPCOUNT_NEVER
#define NV_PROVIDES_SM_35 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_37 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_50 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_52 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_53 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_60 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_61 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_62 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_70 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_72 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_75 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_80 __OPCOUNT_IF_DEVICE
#define NV_PROVIDES_SM_86 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_87 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_89 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_90 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_100 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_101 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_103 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_110 __OPCOUNT_NEVER
#define NV_PROVIDES_SM_120 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_80 __OPCOUNT_IF_DEVICE
#define NV_IS_EXACTLY_SM_70 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_75 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_86 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_89 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_90 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_100 __OPCOUNT_NEVER
#define NV_IS_EXACTLY_SM_120 __OPCOUNT_NEVER
#define NV_HAS_FEATURE_SM_90a __OPCOUNT_NEVER
#define NV_HAS_FEATURE_SM_100a __OPCOUNT_NEVER
#define NV_HAS_FEATURE_SM_101a __OPCOUNT_NEVER
#define NV_TARGET_MINIMUM_SM_INTEGER 80

#endif
