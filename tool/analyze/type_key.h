// A type -> the numbers that the user's compiler will compute for it in template_probes.h.
#pragma once
#include "parse/clang.h"
#include "plan/plan.h"

namespace opcount {

TypeKey key_of(clang::QualType type, const clang::ASTContext& context);

/// Of `decltype(expression)`.
TypeKey key_of(const clang::Expr& expression, const clang::ASTContext& context);

/// By the name of the class that it is or points to, without scopes and template arguments.
TypeKey key_of_name(clang::QualType type);

/// Of `__opcount_keyed<value>`.
TypeKey key_of_value(unsigned value);

}  // namespace opcount
