// An object on the stack that is younger than every open rep is in no footprint, and needs no probe.
#pragma once
#include "analyze/escape/callers.h"
#include "analyze/escape/variables.h"

namespace opcount {

class YoungObjects {
 public:
  YoungObjects(const Unit& unit, const Patterns& patterns, EffectAnalysis& effects, EscapeAnalysis& escapes,
               Callers& callers)
      : unit_(unit), patterns_(patterns), effects_(effects), escapes_(escapes), callers_(callers) {}

  /// Whether the lvalue, in `owner`'s text, is certainly such an object or a part of one. It may be reached
  /// through local pointers, and through the parameters of functions that only this unit can call.
  bool holds(const clang::Expr* object, const clang::FunctionDecl* owner);

 private:
  bool is_pointed_to_by(const clang::Expr* pointer, const clang::FunctionDecl* owner);
  bool is_young_at(const clang::VarDecl& variable, const clang::Expr& use,
                   const clang::FunctionDecl* owner) const;
  /// For a pointer or a reference.
  bool leads_to_one(const clang::VarDecl& variable, const clang::FunctionDecl& owner);
  bool is_given_one(const clang::ParmVarDecl& parameter, const clang::FunctionDecl& function);

  const Unit& unit_;
  const Patterns& patterns_;
  EffectAnalysis& effects_;
  EscapeAnalysis& escapes_;
  Callers& callers_;
  llvm::DenseMap<const clang::VarDecl*, bool> known_;
};

}  // namespace opcount
