/* The probes around an object, for the CPU and the GPU alike. What includes this has defined __opcount_pass.

   `touch` marks an object and `part` some of its bytes; both give it back. `through` does so for a pointer.
   Each has one copy of its operand's text, or a chain of accesses would grow exponentially. */
#pragma GCC system_header

#ifdef __cplusplus
template <class __T>
__OPCOUNT_PROBE auto __opcount_alignment(__T*, int) -> decltype(sizeof(__T)) {
  return __alignof__(__T);
}
__OPCOUNT_PROBE __SIZE_TYPE__ __opcount_alignment(const volatile void*, long) { return 1; }

template <class __T>
__OPCOUNT_PROBE __T* __opcount_through(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                       __T* __pointer) {
  return (void)__OPCOUNT_AT_RUN_TIME(__opcount_pass(
             __site, __offset, __size, __opcount_alignment(__pointer, 0), (const volatile void*)__pointer)),
         __pointer;
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_part(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                     __T&& __object) {
  return (void)__opcount_through(__site, __offset, __size, __builtin_addressof(__object)),
         static_cast<__T&&>(__object);
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_touch(unsigned __site, __T&& __object) {
  return (void)__opcount_through(__site, 0, sizeof(__T), __builtin_addressof(__object)),
         static_cast<__T&&>(__object);
}
#endif

/* This also keeps a type's attributes, such as may_alias and a lowered alignment, which deduction loses. */
#define __opcount_touch_as_is(__site, __alignment, ...)                                                 \
  (*(__typeof__(&(__VA_ARGS__)))__opcount_pass(__site, 0, sizeof(__typeof__(__VA_ARGS__)), __alignment, \
                                               (const volatile void*)&(__VA_ARGS__)))
