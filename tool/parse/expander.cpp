#include "parse/expander.h"

#include <deque>
#include <set>

#include "support/error.h"

namespace opcount {
namespace {

using clang::MacroInfo;
using TokenKind = ExpandedToken::Kind;

struct Item : ExpandedToken {
  unsigned pair = 0;                   ///< The same for a bracket and its partner.
  const MacroInfo* enables = nullptr;  ///< Marks the end of a macro's rescan, and is never output.
};
using Items = std::vector<Item>;

bool is_token(const Item& item) { return item.kind == TokenKind::Token && !item.enables; }

Item token_of(std::string text, bool spaced) {
  Item item;
  item.text = std::move(text);
  item.spaced = spaced;
  return item;
}

class Expander {
 public:
  Expander(const ExpansionScope& scope, unsigned begin, unsigned counter)
      : scope_(scope),
        sources_(scope.preprocessor.getSourceManager()),
        file_(scope.source.files[scope.source.tokens[begin].where.file]),
        begin_(scope.source.tokens[begin].begin),
        location_(sources_.getComposedLoc(scope.file, begin_)),
        next_written_(llvm::lower_bound(file_.written_tokens, begin_) - file_.written_tokens.begin()),
        counter_(counter) {}

  Expansion run() && {
    std::deque<Item> input{read_written()};
    const Items output = expand(input, /*may_read_file=*/true);
    for (const Item& item : output)
      if (!broken_.contains(item.pair)) result_.pieces.push_back(item);
    for (MacroCall& call : result_.calls) call.arguments.resize(call.used_as_text.size());
    for (const auto& [key, items] : received_)
      for (const Item& item : items)
        if (!broken_.contains(item.pair)) result_.calls[key.first].arguments[key.second].push_back(item);
    pin_place_dependent_calls();
    return std::move(result_);
  }

 private:
  // Reading the file.

  std::string written_text(std::size_t index) const {
    llvm::SmallString<32> buffer;
    return clang::Lexer::getSpelling(sources_.getComposedLoc(scope_.file, file_.written_tokens[index]),
                                     buffer, sources_, scope_.preprocessor.getLangOpts())
        .str();
  }

  Item read_written() {
    const unsigned offset = file_.written_tokens[next_written_];
    Item item = token_of(written_text(next_written_++), offset > 0 && file_.text[offset - 1] <= ' ');
    item.spaced |= offset != begin_ && offset != result_.end;
    item.offset = offset;
    item.previous_end = result_.end;
    result_.end = offset + clang::Lexer::MeasureTokenLength(sources_.getComposedLoc(scope_.file, offset),
                                                            sources_, scope_.preprocessor.getLangOpts());
    return item;
  }

  bool file_has_more() const { return next_written_ < file_.written_tokens.size(); }

  // Brackets.

  Item bracket(TokenKind kind, unsigned pair, unsigned call, unsigned argument = none) {
    Item item;
    item.kind = kind;
    item.pair = pair;
    item.call = call;
    item.argument = argument;
    return item;
  }

  /// What the bracket encloses is no longer a whole that could be written by its name.
  void break_pair(const Item& item) {
    if (item.pair == 0) return;
    broken_.insert(item.pair);
    if (item.argument != none) result_.calls[item.call].used_as_text[item.argument] = true;
  }

  void break_unbalanced(const Items& items) {
    std::map<unsigned, int> seen;
    for (const Item& item : items) ++seen[item.pair];
    for (const Item& item : items)
      if (seen[item.pair] == 1) break_pair(item);
  }

  /// A copy with brackets of its own, since one use of an argument may be broken and another not.
  Items copy_of(const Items& items) {
    Items copy;
    std::map<unsigned, unsigned> pairs;
    for (const Item& item : items) {
      if (broken_.contains(item.pair)) continue;
      copy.push_back(item);
      if (item.pair != 0) copy.back().pair = pairs.try_emplace(item.pair, ++pairs_).first->second;
    }
    return copy;
  }

  Items as_text(unsigned call, unsigned argument) {
    result_.calls[call].used_as_text[argument] = true;
    Items tokens;
    for (const Item& item : received_[{call, argument}]) {
      break_pair(item);
      if (is_token(item)) tokens.push_back(item);
    }
    return tokens;
  }

  // Rescanning.

  Item take(std::deque<Item>& input) {
    Item item = std::move(input.front());
    input.pop_front();
    if (item.enables) disabled_.erase(item.enables);
    if (const MacroInfo* macro = is_token(item) ? macro_named(item.text) : nullptr;
        disabled_.contains(macro)) {
      item.painted = true;
      item.stands_for_itself = macro->isFunctionLike() || macro->getNumTokens() == 1;
    }
    return item;
  }

  const MacroInfo* macro_named(const std::string& name) const {
    const auto& names = scope_.preprocessor.getIdentifierTable();
    const auto found = names.find(name);
    return found == names.end()
               ? nullptr
               : scope_.preprocessor.getMacroDefinitionAtLoc(found->getValue(), location_).getMacroInfo();
  }

  bool parenthesis_follows(const std::deque<Item>& input, bool may_read_file) const {
    const auto next = llvm::find_if(input, is_token);
    if (next != input.end()) return next->text == "(";
    return may_read_file && file_has_more() && written_text(next_written_) == "(";
  }

  /// Takes `( ... )` and splits it at its commas, into `most` parts at most.
  std::vector<Items> take_arguments(std::deque<Item>& input, bool may_read_file, std::size_t most,
                                    std::vector<ExpandedToken>& punctuation) {
    std::vector<Items> arguments;
    for (int depth = 0; !input.empty() || (may_read_file && file_has_more());) {
      if (input.empty()) input.push_back(read_written());
      Item item = take(input);
      if (item.enables) continue;
      const bool ends_argument = is_token(item) && item.text == "," && depth == 1 && arguments.size() < most;
      if (depth == 0 && !is_token(item)) {
        break_pair(item);
      } else if (is_token(item) && item.text == ")" && --depth == 0) {
        punctuation.push_back(item);
        break;
      } else if ((is_token(item) && item.text == "(" && depth++ == 0) || ends_argument) {
        punctuation.push_back(item);
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(item));
      }
    }
    for (const Items& argument : arguments) break_unbalanced(argument);
    return arguments;
  }

  Items expand(std::deque<Item>& input, bool may_read_file) {
    Items output;
    while (!input.empty()) {
      Item item = take(input);
      if (item.enables) continue;
      const MacroInfo* macro = is_token(item) && !item.painted ? macro_named(item.text) : nullptr;
      if (macro && item.text == "_Pragma") {
        if (may_read_file && input.empty())
          for (int part = 0; part < 3 && file_has_more(); ++part) input.push_back(read_written());
        macro = nullptr;
      }
      if (!macro || (macro->isFunctionLike() && !parenthesis_follows(input, may_read_file))) {
        output.push_back(std::move(item));
        continue;
      }
      const unsigned call = begin_call(item, *macro, input, may_read_file), pair = ++pairs_;
      Items body =
          macro->isBuiltinMacro() ? Items{builtin_value(item)} : substitute(*macro, macro->tokens(), call);
      if (const auto first = llvm::find_if(body, is_token); first != body.end()) first->spaced = item.spaced;
      body.insert(body.begin(), bracket(TokenKind::BeginCall, pair, call));
      body.emplace_back().enables = macro;
      body.push_back(bracket(TokenKind::EndCall, pair, call));
      input.insert(input.begin(), body.begin(), body.end());
      disabled_.insert(macro);
    }
    return output;
  }

  unsigned begin_call(const Item& name, const MacroInfo& macro, std::deque<Item>& input, bool may_read_file) {
    std::vector<Items> arguments;
    std::vector<ExpandedToken> punctuation;
    if (macro.isFunctionLike())
      arguments =
          take_arguments(input, may_read_file, macro.isVariadic() ? macro.getNumParams() : none, punctuation);
    const unsigned call = result_.calls.size();
    const unsigned home = macro.isBuiltinMacro() ? none : scope_.index.file_of(macro.getDefinitionLoc());
    const bool is_compilers = home != none && scope_.source.files[home].is_compilers;
    result_.calls.push_back({name,
                             macro.isFunctionLike(),
                             macro.isVariadic(),
                             is_compilers,
                             false,
                             {},
                             punctuation,
                             std::vector<bool>(arguments.size())});
    for (unsigned index = 0; index < arguments.size(); ++index)
      received_[{call, index}] = std::move(arguments[index]);
    return call;
  }

  Item builtin_value(const Item& name) {
    std::string value = "\"" + clang::Lexer::Stringify(file_.spelling) + "\"";
    if (name.text == "__LINE__")
      value = std::to_string(file_.presumed_line_at(name.offset != none ? name.offset : result_.end - 1));
    if (name.text == "__COUNTER__") value = std::to_string(counter_ + result_.counters++);
    return token_of(value, name.spaced);
  }

  // Substitution.

  Items use_of(unsigned call, unsigned argument) {
    if (argument >= result_.calls[call].used_as_text.size()) return {};
    if (!expanded_.contains({call, argument})) {
      const Items raw = copy_of(received_[{call, argument}]);
      std::deque<Item> input(raw.begin(), raw.end());
      Items expanded = expand(input, /*may_read_file=*/false);
      expanded_[{call, argument}] = std::move(expanded);
    }
    Items use = copy_of(expanded_[{call, argument}]);
    use.insert(use.begin(), bracket(TokenKind::BeginArgument, ++pairs_, call, argument));
    use.push_back(bracket(TokenKind::EndArgument, pairs_, call, argument));
    return use;
  }

  static Item stringified(const Items& tokens) {
    std::string text;
    for (const Item& token : tokens) {
      if (token.spaced && !text.empty()) text += ' ';
      text += token.text.find_first_of("\"'") == std::string::npos ? token.text
                                                                   : clang::Lexer::Stringify(token.text);
    }
    return token_of('"' + text + '"', false);
  }

  /// What the front of `body` stands for; `body` moves past it.
  Items next_operand(const MacroInfo& macro, llvm::ArrayRef<clang::Token>& body, unsigned call,
                     bool after_paste) {
    const auto parameter_of = [&](const clang::Token& token) {
      return token.getIdentifierInfo() ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
    };
    const auto text_of = [&](int parameter) {
      return std::cmp_less(parameter, result_.calls[call].used_as_text.size()) ? as_text(call, parameter)
                                                                               : Items{};
    };
    const clang::Token& token = body.consume_front();
    const std::string text = scope_.preprocessor.getSpelling(token);
    Items items;
    if (macro.isFunctionLike() && token.is(clang::tok::hash) && !body.empty() &&
        parameter_of(body.front()) >= 0) {
      items = {stringified(text_of(parameter_of(body.consume_front())))};
    } else if (macro.isVariadic() && text == "__VA_OPT__") {
      std::size_t close = 0;
      for (int depth = 1; depth > 0 && ++close < body.size();)
        depth += body[close].is(clang::tok::l_paren) - body[close].is(clang::tok::r_paren);
      if (llvm::any_of(use_of(call, macro.getNumParams() - 1), is_token))
        items = substitute(macro, body.slice(1, close - 1), call);
      body = body.drop_front(close + 1);
    } else if (const int parameter = parameter_of(token); parameter >= 0) {
      const bool pasted = after_paste || (!body.empty() && body.front().is(clang::tok::hashhash));
      items = pasted ? text_of(parameter) : use_of(call, parameter);
    } else {
      items = {token_of(text, false)};
    }
    if (const auto first = llvm::find_if(items, is_token); first != items.end())
      first->spaced = token.hasLeadingSpace();
    return items;
  }

  Items substitute(const MacroInfo& macro, llvm::ArrayRef<clang::Token> body, unsigned call) {
    Items output;
    for (bool left_is_empty = true; !body.empty();) {
      bool pastes = body.front().is(clang::tok::hashhash);
      if (pastes) body = body.drop_front();
      // GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma if there are no such arguments.
      if (pastes && !left_is_empty && output.back().text == "," && macro.isVariadic()) {
        pastes = false;
        if (llvm::none_of(received_[{call, macro.getNumParams() - 1}], is_token)) output.pop_back();
      }
      Items operand = next_operand(macro, body, call, pastes);
      const bool is_empty = operand.empty();
      if (pastes && !left_is_empty && !is_empty) {
        output.back() = token_of(output.back().text + operand.front().text, output.back().spaced);
        operand.erase(operand.begin());
      }
      left_is_empty = is_empty && (left_is_empty || !pastes);
      output.insert(output.end(), operand.begin(), operand.end());
    }
    return output;
  }

  /// __COUNTER__ must not advance twice, and compilers disagree on __LINE__ in an invocation of several
  /// lines.
  void pin_place_dependent_calls() {
    const unsigned first_line = file_.presumed_line_at(begin_),
                   last_line = file_.presumed_line_at(result_.end - 1);
    std::vector<unsigned> open;
    for (ExpandedToken& piece : result_.pieces) {
      if (piece.kind == TokenKind::BeginCall) open.push_back(piece.call);
      if (piece.kind == TokenKind::EndCall) open.pop_back();
      if (piece.kind != TokenKind::Token || open.empty()) continue;
      const ExpandedToken& name = result_.calls[open.back()].name;
      if (name.text != "__LINE__" || name.offset != none || first_line == last_line) continue;
      piece.text = "__opcount_line(" + std::to_string(first_line) + ", " + std::to_string(last_line) + ")";
      for (const unsigned call : llvm::drop_begin(open)) result_.calls[call].depends_on_place = true;
    }
    if (result_.counters == 0) return;
    for (MacroCall& call : result_.calls) {
      // `builtin_value` has only a stand-in for __DATE__ and its kin, so they keep their names.
      const bool has_value = !macro_named(call.name.text)->isBuiltinMacro() ||
                             llvm::is_contained({"__COUNTER__", "__LINE__"}, call.name.text);
      call.depends_on_place = has_value && !call.owned_by_compiler;
    }
  }

  const ExpansionScope& scope_;
  const clang::SourceManager& sources_;
  const SourceFile& file_;
  const unsigned begin_;
  const clang::SourceLocation location_;
  std::size_t next_written_;
  const unsigned counter_;

  Expansion result_;
  std::map<std::pair<unsigned, unsigned>, Items> received_, expanded_;  ///< By call and argument.
  std::set<const MacroInfo*> disabled_;
  std::set<unsigned> broken_;
  unsigned pairs_ = 0;
};

/// Numbers the pieces that Clang's parser got, and tells whether those are exactly `tokens`.
bool align(Expansion& expansion, const Source& source, TokenRange tokens) {
  std::vector<ExpandedToken*> pieces;
  std::vector<bool> is_builtin;
  for (std::size_t at = 0; at < expansion.pieces.size(); ++at) {
    if (expansion.pieces[at].kind != TokenKind::Token) continue;
    pieces.push_back(&expansion.pieces[at]);
    const ExpandedToken& before = expansion.pieces[at > 0 ? at - 1 : 0];
    is_builtin.push_back(before.kind == TokenKind::BeginCall && !expansion.calls[before.call].function_like &&
                         expansion.calls[before.call].name.text.starts_with("__"));
  }
  unsigned next = tokens.first;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    if (pieces[at]->text == "_Pragma" && at + 3 < pieces.size()) {
      const llvm::StringRef pragma = llvm::StringRef(pieces[at + 2]->text).ltrim("L\" ");
      if ((pragma.starts_with("omp") || pragma.starts_with("acc")) && next <= tokens.last &&
          source.tokens[next].is_pragma()) {
        for (std::size_t part = at; part <= at + 3; ++part) pieces[part]->token = next;
        ++next;
      }
      at += 3;
      continue;
    }
    if (next > tokens.last) return false;
    const std::string_view text = source.tokens[next].text;
    // A token that a backslash continues on the next line is spelt differently.
    if (pieces[at]->text != text && !is_builtin[at] && text.find('\n') == std::string_view::npos)
      return false;
    pieces[at]->token = next++;
  }
  return next == tokens.last + 1;
}

}  // namespace

Expansion expand_invocation(const ExpansionScope& scope, TokenRange tokens, unsigned counter) {
  Expansion expansion = Expander(scope, tokens.first, counter).run();
  if (align(expansion, scope.source, tokens)) return expansion;
  const Token& first = scope.source.tokens[tokens.first];
  throw InputError(scope.source.name_of(first.where) + ": cannot reproduce the expansion of this macro; " +
                   "leave its file out with --exclude");
}

}  // namespace opcount
