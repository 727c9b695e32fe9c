#include "analyze/advice/advice.h"
#include "analyze/effects/library.h"
#include "analyze/types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

namespace {

/// An expression without side effects, in a form that can be compared.
struct Term {
  std::string text;
  std::string array;                 ///< Of an element: the text of what it is a part of.
  std::set<const ValueDecl*> names;  ///< The variables that it uses,
  std::set<std::string> arrays;      ///< and the arrays that it loads from.
  TypeSet reachable;                 ///< The types of what it uses that a callee could change.
};

struct Change {
  const ValueDecl* variable = nullptr;
  std::string array = {}, element = {};
  TypeSet types = {};  ///< What a callee may store.

  bool alters(const Term& term) const {
    return term.names.contains(variable) || term.arrays.contains(array) || types.meets(term.reachable);
  }
  /// Whether, after it, the element is another, or may have been stored under another name.
  bool hides(const Term& of, TypeSet type) const {
    return alters(of) || types.meets(type) || (array == of.array && element != of.text);
  }
};

class NeedlessAccesses {
 public:
  NeedlessAccesses(const Unit& unit, EffectAnalysis& effects, std::vector<Advice>& found)
      : unit_(unit), effects_(effects), found_(found) {}

  void walk(const Stmt* code) {
    if (!code || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(code)) return;
    if (const auto* choice = dyn_cast<IfStmt>(code)) {
      walk(choice->getInit()), walk(choice->getConditionVariableDeclStmt()), walk(choice->getCond());
      return either(choice->getThen(), choice->getElse());
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(code))
      return walk(choice->getCond()), either(choice->getTrueExpr(), choice->getFalseExpr());
    if (const auto* both = dyn_cast<BinaryOperator>(code); both && both->isLogicalOp())
      return walk(both->getLHS()), either(both->getRHS(), nullptr);
    if (is_real_loop(*code, unit_.context)) return loop(*code);
    if (const auto* lambda = dyn_cast<LambdaExpr>(code))
      return llvm::for_each(lambda->capture_inits(), [&](const Expr* each) { walk(each); }), void();
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(code)) {
      change({.types = TypeSet::all()});
      if (!isa<OMPAtomicDirective>(directive)) walk(statement_under(*directive));
      return change({.types = TypeSet::all()});
    }
    if (const auto* declarations = dyn_cast<DeclStmt>(code)) return declare(*declarations);
    if (const Expr* target = target_of(*code)) return assign(*cast<Expr>(code), *target);
    if (const auto* conversion = dyn_cast<CastExpr>(code); conversion && reads(*conversion))
      return load(*conversion->getSubExpr());
    other(*code);
  }

 private:
  struct Element {
    Term term = {};
    TypeSet type;
    unsigned line = 0;
    bool is_stored = false;
  };
  struct Candidate {
    const Expr* expression;
    Element element;
    enum { Load, Store, Member, Division, Divisor } kind;
  };
  struct Loop {
    std::vector<Change> changes;
    std::vector<Candidate> candidates;
  };

  static bool reads(const CastExpr& cast) {
    return cast.getCastKind() == CK_LValueToRValue ||
           (cast.getCastKind() == CK_NoOp && cast.isGLValue() && cast.getType().isConstQualified());
  }

  /// `v[i]`, `view(i, j)` or `v.at(i)`: a call that only finds an element.
  const Expr* accessed_object(const Expr& expression) {
    const auto* call = dyn_cast<CallExpr>(&expression);
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(call ? call->getDirectCallee() : nullptr);
    if (!method || !call->isLValue()) return nullptr;
    const bool is_standard_accessor =
        is_standard(*method) &&
        (method->getOverloadedOperator() == OO_Subscript || plain_name(*method) == "at");
    const Effects effects = effects_.own(*call);
    if (!is_standard_accessor && (effects.unknown || !effects.stores.empty())) return nullptr;
    const auto* member_call = dyn_cast<CXXMemberCallExpr>(call);
    return member_call ? member_call->getImplicitObjectArgument() : call->getArg(0);
  }

  /// What an element is a part of, or null for anything but an element.
  const Expr* holder_of(const Expr& expression) {
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression)) return subscript->getBase();
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression))
      return unary->getOpcode() == UO_Deref ? unary->getSubExpr() : nullptr;
    return accessed_object(expression);
  }

  /// `a` for `a[i][j]` and `*(a + i)`, and `p.x` for `p[i].x`. A variable or member is its own array.
  std::string array_of(const Expr& written) {
    const Expr& expression = *written.IgnoreParenCasts();
    if (const Expr* holder = holder_of(expression)) return array_of(*holder);
    if (const auto* member = dyn_cast<MemberExpr>(&expression))
      return array_of(*member->getBase()) + "." + member->getMemberDecl()->getNameAsString();
    if (const auto* sum = dyn_cast<BinaryOperator>(&expression); sum && sum->isAdditiveOp())
      return array_of(*(sum->getRHS()->getType()->isPointerType() ? sum->getRHS() : sum->getLHS()));
    if (const Expr* target = target_of(expression)) return array_of(*target);
    const auto* name = dyn_cast<DeclRefExpr>(&expression);
    return name ? name->getDecl()->getNameAsString() : "this";
  }

  /// The variable `a`, its rows and their elements are different places.
  std::string place_of(const Expr& object) {
    const QualType type = object.getType().getCanonicalType().getUnqualifiedType();
    return array_of(object) + (holder_of(object) ? "[]" + type.getAsString() : "");
  }

  bool describe(const Expr& written, Term& term, bool is_outermost = false) {
    const Expr& expression = *written.IgnoreParenImpCasts();
    if (expression.getType().isVolatileQualified() || target_of(expression)) return false;
    const auto* name = dyn_cast<DeclRefExpr>(&expression);
    const auto* member = dyn_cast<MemberExpr>(&expression);
    const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    const bool is_memory =
        (member && isa<FieldDecl>(member->getMemberDecl())) || holder_of(expression) ||
        (variable && (!variable->hasLocalStorage() || variable->getType()->isReferenceType() ||
                      name->refersToEnclosingVariableOrCapture()));
    if (is_memory && !is_outermost) {
      term.arrays.insert(place_of(expression));
      term.reachable |= TypeSet::of(expression.getType(), unit_.context);
    }
    if (name) {
      term.names.insert(name->getDecl());
      term.text += std::to_string(reinterpret_cast<std::uintptr_t>(name->getDecl()));
    } else if (member) {
      term.text += "." + member->getMemberDecl()->getNameAsString();
    } else if (const auto* number = dyn_cast<IntegerLiteral>(&expression)) {
      term.text += "#" + llvm::toString(number->getValue(), 10, /*Signed=*/false);
    } else if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
      term.text += binary->getOpcodeStr();
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
      term.text += UnaryOperator::getOpcodeStr(unary->getOpcode());
    } else if (isa<ExplicitCastExpr>(expression)) {
      term.text += expression.getType().getAsString();
    } else if (isa<FloatingLiteral>(expression)) {
      term.text += quoted(expression, unit_);
    } else if (!isa<ArraySubscriptExpr, CXXThisExpr>(expression) && !accessed_object(expression)) {
      return false;
    }
    term.text += '(';
    for (const Stmt* child : expression.children())
      if (!describe(*cast<Expr>(child), term)) return false;
    term.text += ')';
    return true;
  }

  static bool is_writing_reference(const Expr& object) {
    const auto* name = dyn_cast<DeclRefExpr>(&object);
    return name && isa<VarDecl>(name->getDecl()) && name->getDecl()->getType()->isLValueReferenceType() &&
           !object.getType().isConstQualified();
  }

  /// Numbers in arrays, and floating values behind a pointer's member or a reference that may write.
  std::optional<Element> element_of(const Expr& object) {
    bool is_through_pointer = is_writing_reference(object);
    const Expr* at = &object;
    for (const MemberExpr* member; (member = dyn_cast<MemberExpr>(at)) && !is_through_pointer;) {
      is_through_pointer = member->isArrow();
      at = member->getBase()->IgnoreParenImpCasts();
    }
    const bool is_in_array = !is_through_pointer && holder_of(*at);
    const QualType type = object.getType();
    const unsigned token = unit_.range_of(object).first;
    Element element;
    if (token == none ||
        !(is_in_array ? type->isArithmeticType() : is_through_pointer && type->isFloatingType()) ||
        !describe(object, element.term, /*is_outermost=*/true))
      return std::nullopt;
    element.term.array = place_of(object);
    element.type = TypeSet::of(type, unit_.context);
    element.line = unit_.source.tokens[token].where.line;
    return element;
  }

  /// Visits what finds the object, which is itself neither read nor handed out.
  void locate(const Expr& written) {
    const Expr& object = *written.IgnoreParens();
    const Expr* holder = accessed_object(object);
    if (const auto* member = dyn_cast<MemberExpr>(&object); member && !member->isArrow()) {
      locate(*member->getBase());
    } else if (holder) {
      locate(*holder->IgnoreImpCasts());
      for (const Expr* argument : cast<CallExpr>(object).arguments())
        if (argument != holder) walk(argument);
    } else if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&object)) {
      const Expr* base = subscript->getBase()->IgnoreImpCasts();
      base->getType()->isArrayType() ? locate(*base) : walk(subscript->getBase());
      walk(subscript->getIdx());
    } else if (isa<MemberExpr>(object) || holder_of(object)) {
      for (const Stmt* child : object.children()) walk(child);
    } else if (!isa<DeclRefExpr>(object)) {
      walk(&object);
    }
  }

  void load(const Expr& written, bool is_located = false) {
    const Expr& object = *written.IgnoreParens();
    if (!is_located) locate(object);
    std::optional<Element> element = element_of(object);
    if (!element) return note_member(object);
    const auto [known, is_new] = known_.try_emplace(element->term.text, *element);
    if (!is_new) {
      advise(object, "repeated_load",
             std::string("is loaded again after its ") + (known->second.is_stored ? "store" : "load") +
                 on_line(known->second, *element) + "; keep it in a local");
    } else if (!loops_.empty() && !in_header_) {
      loops_.back().candidates.push_back({&object, std::move(*element), Candidate::Load});
    }
  }

  void note_member(const Expr& object) {
    const auto* member = dyn_cast<MemberExpr>(&object);
    if (loops_.empty() || !member || !isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())) return;
    Element element{.type = TypeSet::of(object.getType(), unit_.context)};
    if (!describe(object, element.term, /*is_outermost=*/true)) return;
    element.term.array = place_of(object);
    loops_.back().candidates.push_back({&object, std::move(element), Candidate::Member});
  }

  void assign(const Expr& assignment, const Expr& written) {
    const Expr& object = *written.IgnoreParens();
    const auto* binary = dyn_cast<BinaryOperator>(&assignment);
    if (binary) walk(binary->getRHS());
    locate(object);
    if (!binary || binary->isCompoundAssignmentOp()) load(object, /*is_located=*/true);
    if (binary && binary->getOpcode() == BO_DivAssign) divide(*binary);

    std::optional<Element> element = element_of(object);
    if (!element) return hand_out(object);
    const auto known = known_.find(element->term.text);
    if (known != known_.end() && known->second.is_stored) {
      advise(object, "repeated_store",
             "is stored again after its store" + on_line(known->second, *element) +
                 "; work in a local, and store it once");
    } else if (!loops_.empty() && !in_header_) {
      loops_.back().candidates.push_back({&object, *element, Candidate::Store});
    }
    change({.array = element->term.array, .element = element->term.text});
    element->is_stored = true;
    known_.insert_or_assign(element->term.text, *element);
  }

  /// The object may change.
  void hand_out(const Expr& object) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&object)) return change({.variable = name->getDecl()});
    // All that lies inside a whole struct may change with it.
    const bool is_whole = !object.getType()->isScalarType() && !object.getType()->isFunctionType();
    change({.array = place_of(object), .types = is_whole ? TypeSet::all() : TypeSet()});
  }

  void divide(const BinaryOperator& division) {
    if (loops_.empty() || in_header_ || division.getRHS()->isEvaluatable(unit_.context)) return;
    if (Element whole; describe(division, whole.term))
      loops_.back().candidates.push_back({&division, std::move(whole), Candidate::Division});
    if (Element divisor;
        division.getType()->isRealFloatingType() && describe(*division.getRHS(), divisor.term))
      loops_.back().candidates.push_back({&division, std::move(divisor), Candidate::Divisor});
  }

  void declare(const DeclStmt& declarations) {
    for (const Decl* each : declarations.decls()) {
      const auto* variable = dyn_cast<VarDecl>(each);
      const Expr* init = variable && variable->hasLocalStorage() ? variable->getInit() : nullptr;
      // Binding a reference is no load.
      if (init && variable->getType()->isReferenceType() &&
          variable->getType()->getPointeeType().isConstQualified())
        locate(*init->IgnoreImpCasts());
      else
        walk(init);
      if (variable) change({.variable = variable});
      if (const auto* parts = dyn_cast<DecompositionDecl>(each))
        for (const BindingDecl* part : parts->bindings()) change({.variable = part});
    }
  }

  void other(const Stmt& code) {
    const auto* expression = dyn_cast<Expr>(&code);
    if (expression && expression->isGLValue() &&
        (isa<DeclRefExpr, MemberExpr>(code) || holder_of(*expression))) {
      locate(*expression);
      if (!expression->getType().isConstQualified()) hand_out(*expression);
      return;
    }
    // Control may arrive at, or leave from, places where nothing is known.
    const bool joins =
        isa<LabelStmt, SwitchCase, CXXCatchStmt, SwitchStmt, CXXTryStmt, DoStmt, BinaryConditionalOperator>(
            code);
    if (joins && !isa<DoStmt>(code)) known_.clear();
    for (const Stmt* child : code.children()) walk(child);
    if (joins) known_.clear();
    if (const auto* division = dyn_cast<BinaryOperator>(&code);
        division && (division->getOpcode() == BO_Div || division->getOpcode() == BO_Rem))
      divide(*division);
    if (const TypeSet stores = effects_.own(code).stores; !stores.empty()) change({.types = stores});
  }

  void either(const Stmt* one, const Stmt* another) {
    std::map<std::string, Element> after_one = known_;
    walk(one);
    std::swap(after_one, known_);
    walk(another);
    std::erase_if(known_, [&](const auto& each) { return !after_one.contains(each.first); });
    for (auto& [text, element] : known_) {
      const Element& same = after_one.at(text);
      element.is_stored &= same.is_stored;
      element.line = std::min(element.line, same.line);
    }
  }

  void loop(const Stmt& code) {
    const auto* counted = dyn_cast<ForStmt>(&code);
    const auto* ranged = dyn_cast<CXXForRangeStmt>(&code);
    const Stmt* body =
        isa<DoStmt>(code) ? *code.child_begin() : *std::next(code.child_begin(), parts_in(code) - 1);
    const Stmt* start = counted ? counted->getInit() : ranged ? ranged->getRangeStmt() : nullptr;
    walk(start);
    std::map<std::string, Element> outside = std::exchange(known_, {});
    loops_.emplace_back();
    for (const Stmt* part : code.children()) {
      // A bound such as `row_start[i + 1]` is an idiom, and no news.
      const llvm::SaveAndRestore header(in_header_, part != body);
      known_.clear();
      if (part != start) walk(part);
    }
    const Loop done = std::move(loops_.back());
    loops_.pop_back();
    known_ = std::move(outside);
    for (const Change& each : done.changes) change(each);
    advise_hoisting(code, done);
  }

  static std::size_t parts_in(const Stmt& code) {
    return std::distance(code.child_begin(), code.child_end());
  }

  void advise_hoisting(const Stmt& code, const Loop& loop) {
    const unsigned first = unit_.token_at(code.getBeginLoc());
    if (first == none) return;
    const std::string the_loop = "the loop on line " + std::to_string(unit_.source.tokens[first].where.line);
    const Expr* hoisted = nullptr;
    for (const auto& [expression, element, kind] : loop.candidates) {
      const bool is_access = kind == Candidate::Load || kind == Candidate::Store || kind == Candidate::Member;
      const auto varies = [&](const Change& each) {
        return is_access ? each.hides(element.term, element.type) : each.alters(element.term);
      };
      if (std::ranges::any_of(loop.changes, varies) || (!is_access && expression == hoisted)) continue;
      hoisted = expression;
      if (kind == Candidate::Load)
        advise(*expression, "invariant_load",
               "is the same element on every trip of " + the_loop + "; load it before the loop", first);
      else if (kind == Candidate::Member)
        advise(*expression, "member_load",
               "is loaded through `this` on every trip of " + the_loop +
                   ", which lowers the flops/byte of its accesses, though an optimiser may hoist it; copy it "
                   "to a local",
               first);
      else if (kind == Candidate::Store)
        advise(
            *expression, "invariant_store",
            "is the same element on every trip of " + the_loop + "; work in a local, and store it afterwards",
            first);
      else if (kind == Candidate::Division)
        advise(*expression, "invariant_division",
               "is the same on every trip of " + the_loop + "; compute it before the loop", first);
      else
        advise(*expression, "invariant_division",
               "has the same divisor on every trip of " + the_loop +
                   "; multiply by its reciprocal, if the rounding may change",
               first);
    }
  }

  void change(const Change& change) {
    std::erase_if(known_, [&](const auto& each) { return change.hides(each.second.term, each.second.type); });
    if (!loops_.empty()) loops_.back().changes.push_back(change);
  }

  static std::string on_line(const Element& earlier, const Element& now) {
    return earlier.line == now.line ? " on this line" : " on line " + std::to_string(earlier.line);
  }

  void advise(const Expr& expression, std::string kind, const std::string& text, unsigned loop = none) {
    const bool is_division = isa<BinaryOperator>(expression);
    const unsigned token =
        is_division ? unit_.token_at(expression.getExprLoc()) : unit_.range_of(expression).first;
    if (token == none) return;
    found_.push_back({token, std::move(kind), quoted(expression, unit_) + " " + text, loop, 1,
                      is_division ? 0 : size_of(expression.getType(), unit_.context).value_or(0)});
  }

  const Unit& unit_;
  EffectAnalysis& effects_;
  std::vector<Advice>& found_;
  std::map<std::string, Element> known_;  ///< Loaded or stored on every path to here, in this iteration.
  std::vector<Loop> loops_;
  bool in_header_ = false;
};

}  // namespace

void find_needless_accesses(const Stmt& body, const Unit& unit, EffectAnalysis& effects,
                            std::vector<Advice>& found) {
  NeedlessAccesses(unit, effects, found).walk(&body);
}

}  // namespace opcount
