#include "analyze/types.h"

#include "analyze/effects/cuda_library.h"
#include "analyze/unit.h"

namespace opcount {

using clang::ASTContext;
using clang::QualType;

namespace {

const clang::ClassTemplateSpecializationDecl* standard_template(QualType type, llvm::StringRef name) {
  const auto* record =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() && record->getName() == name ? record : nullptr;
}

Type floating_type(QualType type, const ASTContext& context) {
  using llvm::APFloat;
  switch (APFloat::SemanticsToEnum(context.getFloatTypeSemantics(type))) {
    case APFloat::S_IEEEhalf: return Type::Fp16;
    case APFloat::S_BFloat: return Type::Bf16;
    case APFloat::S_IEEEsingle: return Type::Fp32;
    case APFloat::S_IEEEdouble: return Type::Fp64;
    case APFloat::S_x87DoubleExtended: return Type::Fp80;
    default: return Type::Fp128;
  }
}

bool is_number(QualType type) {
  const bool is_text = type->isCharType() || type->isWideCharType() || type->isChar16Type() ||
                       type->isChar32Type() || type->isChar8Type();
  return (type->isArithmeticType() && !is_text && !type->isEnumeralType() && !type->isBooleanType()) ||
         type->isVectorType();
}

bool holds_numbers(QualType type, const ASTContext& context, int depth);

bool arguments_hold_numbers(llvm::ArrayRef<clang::TemplateArgument> arguments, const ASTContext& context,
                            int depth) {
  return llvm::any_of(arguments, [&](const clang::TemplateArgument& argument) {
    if (argument.getKind() == clang::TemplateArgument::Pack)
      return arguments_hold_numbers(argument.pack_elements(), context, depth);
    return argument.getKind() == clang::TemplateArgument::Type &&
           holds_numbers(argument.getAsType(), context, depth);
  });
}

bool holds_numbers(QualType type, const ASTContext& context, int depth) {
  type = context.getBaseElementType(type.getNonReferenceType());
  if (is_number(type)) return true;
  if (depth == 0) return false;
  if (type->isPointerType()) return holds_numbers(type->getPointeeType(), context, depth - 1);
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (!record) return false;
  if (const auto* special = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
      special && arguments_hold_numbers(special->getTemplateArgs().asArray(), context, depth - 1))
    return true;
  if (const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record); derived && derived->isLambda())
    return false;
  // The integers in a library's own struct, such as a FILE, are its state rather than the user's data.
  const bool is_librarys = context.getSourceManager().isInSystemHeader(record->getLocation());
  return llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) {
    const clang::Type* innermost = field->getType()->getPointeeOrArrayElementType();
    return is_librarys ? innermost->isFloatingType() : holds_numbers(field->getType(), context, depth - 1);
  });
}

}  // namespace

QualType complex_part(QualType type) {
  if (const auto* builtin = type->getAs<clang::ComplexType>()) return builtin->getElementType();
  const auto* standard = standard_template(type, "complex");
  const QualType part = standard ? standard->getTemplateArgs()[0].getAsType() : QualType();
  return !part.isNull() && part->isArithmeticType() ? part : QualType();
}

std::optional<Shape> shape_of(QualType type, const ASTContext& context) {
  if (type.isNull() || type->isDependentType()) return std::nullopt;
  type = type.getAtomicUnqualifiedType();
  if (const QualType part = complex_part(type); !part.isNull())
    return Shape{shape_of(part, context)->type, 2, true};
  if (const auto* vector = type->getAs<clang::VectorType>())
    return Shape{shape_of(vector->getElementType(), context)->type, vector->getNumElements()};
  if (type->isRecordType()) return half_shape(type);
  if (type->isRealFloatingType()) return Shape{floating_type(type, context)};
  if (type->isAnyPointerType() || type->isMemberPointerType() || type->isNullPtrType())
    return Shape{Type::Ptr};
  if (!type->isIntegralOrEnumerationType()) return std::nullopt;
  return Shape{static_cast<Type>(std::min<std::uint64_t>(llvm::Log2_64_Ceil(*size_of(type, context)), 4))};
}

std::optional<std::uint64_t> size_of(QualType type, const ASTContext& context) {
  if (type->isVoidType() || type->isFunctionType()) return 1;
  if (type->isIncompleteType() || type->isDependentType() || !type->isConstantSizeType()) return std::nullopt;
  return context.getTypeSizeInChars(type).getQuantity();
}

bool is_array(QualType type) { return type->isArrayType() || standard_template(type, "array"); }

bool carries_numbers(QualType type, const ASTContext& context) {
  constexpr int deepest = 4;
  return (type->isPointerType() || type->isArrayType() || type->isRecordType()) &&
         holds_numbers(type, context, deepest);
}

bool has_fragile_attributes(QualType type) {
  for (const clang::TypedefType* name; (name = type->getAs<clang::TypedefType>()); type = name->desugar())
    if (name->getDecl()->hasAttr<clang::AlignedAttr>() || name->getDecl()->hasAttr<clang::MayAliasAttr>())
      return true;
  return type->isVectorType();
}

}  // namespace opcount
