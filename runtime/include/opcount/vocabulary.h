/* The types and operations that are counted, declared once for the tool and the runtime.
   Each list applies X to an identifier and to the name used in counts.json.
   Instrumented units hold positions in these lists, so new entries go at the end. */
#ifndef OPCOUNT_VOCABULARY_H
#define OPCOUNT_VOCABULARY_H

/* clang-format off */
#define __OPCOUNT_TYPES(X) \
  X(Int8, "int8") X(Int16, "int16") X(Int32, "int32") X(Int64, "int64") X(Int128, "int128") \
  X(Fp16, "fp16") X(Bf16, "bf16") X(Fp32, "fp32") X(Fp64, "fp64") X(Fp80, "fp80") X(Fp128, "fp128") \
  X(Ptr, "ptr") X(Record, "record")

#define __OPCOUNT_OPS(X) \
  X(Add, "add") X(Sub, "sub") X(Mult, "mult") X(Div, "div") X(Rem, "rem") X(Neg, "neg") \
  X(PreInc, "preinc") X(PreDec, "predec") X(PostInc, "postinc") X(PostDec, "postdec") \
  X(BitAnd, "bit_and") X(BitOr, "bit_or") X(BitXor, "bit_xor") X(BitNot, "bit_not") \
  X(BitLsh, "bit_lsh") X(BitRsh, "bit_rsh") \
  X(Eq, "eq") X(Ne, "ne") X(Lt, "lt") X(Le, "le") X(Gt, "gt") X(Ge, "ge") X(Compare, "cmp") \
  X(Assign, "assign") X(Copy, "copy") X(Convert, "convert") \
  X(Load, "load") X(Store, "store") X(Atomic, "atomic") \
  __OPCOUNT_MATH_OPS(X)

/* Standard math calls, by base name. */
#define __OPCOUNT_MATH_OPS(X) \
  X(Abs, "abs") X(Min, "min") X(Max, "max") X(Fma, "fma") X(Sqrt, "sqrt") X(Rsqrt, "rsqrt") X(Rcp, "rcp") \
  X(Cbrt, "cbrt") X(Hypot, "hypot") X(Pow, "pow") \
  X(Exp, "exp") X(Exp2, "exp2") X(Exp10, "exp10") X(Expm1, "expm1") \
  X(Log, "log") X(Log2, "log2") X(Log10, "log10") X(Log1p, "log1p") X(Logb, "logb") X(Ilogb, "ilogb") \
  X(Sin, "sin") X(Cos, "cos") X(Tan, "tan") X(SinCos, "sincos") \
  X(Asin, "asin") X(Acos, "acos") X(Atan, "atan") X(Atan2, "atan2") \
  X(Sinh, "sinh") X(Cosh, "cosh") X(Tanh, "tanh") X(Asinh, "asinh") X(Acosh, "acosh") X(Atanh, "atanh") \
  X(Erf, "erf") X(Erfc, "erfc") X(Tgamma, "tgamma") X(Lgamma, "lgamma") \
  X(J0, "j0") X(J1, "j1") X(Jn, "jn") X(Y0, "y0") X(Y1, "y1") X(Yn, "yn") \
  X(Floor, "floor") X(Ceil, "ceil") X(Trunc, "trunc") X(Round, "round") X(Rint, "rint") \
  X(NearbyInt, "nearbyint") X(Lround, "lround") X(Llround, "llround") X(Lrint, "lrint") X(Llrint, "llrint") \
  X(Fmod, "fmod") X(Remainder, "remainder") X(Remquo, "remquo") X(Fdim, "fdim") X(CopySign, "copysign") \
  X(Ldexp, "ldexp") X(Frexp, "frexp") X(Modf, "modf") X(Scalbn, "scalbn") X(Scalbln, "scalbln") \
  X(NextAfter, "nextafter") X(NextToward, "nexttoward") X(Lerp, "lerp") X(Arg, "arg") X(Polar, "polar")
/* clang-format on */

#endif
