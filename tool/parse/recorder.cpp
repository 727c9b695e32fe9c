#include "parse/recorder.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "parse/directives.h"
#include "parse/expander.h"
#include "parse/marks.h"

namespace opcount {

using namespace clang;

Recorder::Recorder(Preprocessor& preprocessor, const CompileCommand& command, const Options& options)
    : preprocessor_(preprocessor),
      sources_(preprocessor.getSourceManager()),
      directory_(command.directory),
      takes_forced_includes_(!command.forced_includes.empty()),
      hides_neighbours_(command.hides_neighbours()),
      options_(options),
      compilers_folder_(
          real_path(preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().ResourceDir + "/include")),
      index_(sources_) {
  source_.is_cxx = preprocessor.getLangOpts().CPlusPlus;
  source_.is_for_clang = command.is_for_clang();
  preprocessor.addCommentHandler(this);
  preprocessor.setTokenWatcher([this](const clang::Token& token) { add_token(token); });
}

std::string Recorder::real_path(StringRef name) const {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(directory_ / name.str(), ignored);
}

unsigned Recorder::instrumented_file_of(SourceLocation location) const {
  const unsigned file = index_.file_of(location);
  return file != none && source_.files[file].instrumented ? file : none;
}

void Recorder::enter(FileID id, bool is_system) {
  const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(id);
  if (!entry) return;
  const unsigned index = source_.files.size();
  const unsigned parent = index == 0 ? none : index_.file_of(sources_.getIncludeLoc(id));
  SourceFile file;
  file.spelling = file.gcc_spelling = entry->getName();
  file.path = real_path(file.spelling);
  file.text = sources_.getBufferData(id);
  file.is_system = is_system;
  file.is_compilers = file.path.starts_with(compilers_folder_);
  file.is_forced = takes_forced_includes_ && index != 0 && parent == none && !file.is_compilers;
  file.can_be_copied = index == 0 || file.is_forced ||
                       (parent != none && source_.files[parent].can_be_copied && !file.is_compilers);
  const std::string as_found = (directory_ / file.spelling).lexically_normal();
  file.instrumented = file.can_be_copied && options_.instruments({file.path, as_found}, is_system);
  if (parent != none && parent == includer_) {
    HeaderName& header = source_.files[parent].headers.back();
    header.file = index;
    // Clang calls a neighbour of main.c "./a.h", and GCC "a.h".
    const std::string name = header.written.substr(1, header.written.size() - 2);
    const auto beside = std::filesystem::path(source_.files[parent].gcc_spelling).parent_path() / name;
    if (header.written.front() == '"' && real_path(beside.string()) == file.path) file.gcc_spelling = beside;
  }
  index_.add_file(id, index);
  source_.files.push_back(std::move(file));
  entered_.push_back({id, {}, {}});
}

void Recorder::FileChanged(SourceLocation location, FileChangeReason reason, SrcMgr::CharacteristicKind kind,
                           FileID) {
  if (reason == EnterFile && index_.file_of(location) == none) {
    enter(sources_.getFileID(location), SrcMgr::isSystem(kind));
  } else if (const unsigned file = instrumented_file_of(location); file != none && reason != ExitFile) {
    const int shift = sources_.getPresumedLineNumber(location) - sources_.getSpellingLineNumber(location);
    source_.files[file].renumberings.emplace_back(sources_.getFileOffset(location), shift);
  }
  includer_ = none;
}

void Recorder::InclusionDirective(SourceLocation hash, const clang::Token& keyword, StringRef name,
                                  bool is_angled, CharSourceRange name_range, OptionalFileEntryRef found,
                                  StringRef, StringRef, const Module*, bool, SrcMgr::CharacteristicKind) {
  includer_ = index_.file_of(hash);
  if (includer_ == none) return;
  SourceLocation end = name_range.getEnd();
  if (end.isMacroID()) {
    const SourceLocation last = sources_.getExpansionRange(end.getLocWithOffset(-1)).getEnd();
    end = Lexer::getLocForEndOfToken(last, 0, sources_, preprocessor_.getLangOpts());
  }
  HeaderName header{sources_.getFileOffset(keyword.getLocation()), sources_.getFileOffset(end),
                    is_angled ? "<" + name.str() + ">" : '"' + name.str() + '"',
                    found ? real_path(found->getName()) : ""};
  header.is_next = keyword.getIdentifierInfo()->getName() == "include_next";
  header.is_compilers = header.path.starts_with(compilers_folder_);
  if (hides_neighbours_ && !is_angled && found && header.path != on_search_path(name)) {
    DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(
        hash, diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "Clang cannot pass over %0, as -I- asks"))
        << header.path;
  }
  source_.files[includer_].headers.push_back(std::move(header));
}

std::string Recorder::on_search_path(StringRef name) const {
  for (const DirectoryLookup& folder : preprocessor_.getHeaderSearchInfo().search_dir_range())
    if (const std::string path =
            real_path((std::filesystem::path(folder.getName().str()) / name.str()).string());
        std::filesystem::exists(path))
      return path;
  return "";
}

void Recorder::SourceRangeSkipped(SourceRange range, SourceLocation endif) {
  if (const unsigned file = index_.file_of(range.getBegin()); file != none)
    entered_[file].skipped.emplace_back(sources_.getFileOffset(range.getBegin()),
                                        sources_.getFileOffset(endif));
}

void Recorder::MacroExpands(const clang::Token& name, const MacroDefinition&, SourceRange, const MacroArgs*) {
  const StringRef macro = name.getIdentifierInfo()->getName();
  if (!preprocessor_.isParsingIfOrElifDirective() && instrumented_file_of(name.getLocation()) != none)
    source_.used_macros.emplace(macro);
  if (macro != "__COUNTER__") return;
  const auto [id, offset] = sources_.getDecomposedExpansionLoc(name.getLocation());
  if (const unsigned file = instrumented_file_of(name.getLocation()); file != none)
    entered_[file].counter_at.try_emplace(offset, preprocessor_.getCounterValue());
}

bool Recorder::HandleComment(Preprocessor&, SourceRange range) {
  const unsigned file = instrumented_file_of(range.getBegin());
  if (file == none) return false;
  const unsigned begin = sources_.getFileOffset(range.getBegin()),
                 end = sources_.getFileOffset(range.getEnd());
  const Where where{file, sources_.getSpellingLineNumber(range.getBegin())};
  auto mark = read_mark(source_.files[file].text.substr(begin, end - begin));
  if (!mark) {
    source_.warnings.push_back(source_.name_of(where) + ": " + llvm::toString(mark.takeError()));
  } else if (*mark) {
    source_.marks.push_back(
        {(*mark)->kind, (*mark)->name, where, static_cast<unsigned>(source_.tokens.size())});
    mark_offsets_.push_back(begin);
  }
  return false;
}

void Recorder::add_token(const clang::Token& token) {
  const bool is_pragma = token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openacc);
  if (token.isOneOf(tok::annot_pragma_openmp_end, tok::annot_pragma_openacc_end)) in_pragma_ = false;
  source_.has_renaming_pragma |=
      token.isOneOf(tok::annot_pragma_weakalias, tok::annot_pragma_redefine_extname);
  source_.offloads |= token.is(tok::annot_pragma_openacc) ||
                      (in_pragma_ && token.is(tok::identifier) && token.getIdentifierInfo()->isStr("target"));
  if (in_pragma_ || (token.isAnnotation() && !is_pragma) || token.isOneOf(tok::eof, tok::eod)) return;
  in_pragma_ = is_pragma;

  const SourceLocation location = token.getLocation();
  const unsigned file = instrumented_file_of(location);
  if (file == none || !index_.add_token(location, source_.tokens.size())) return;
  const std::string_view text = source_.files[file].text;
  const CharSourceRange span = sources_.getExpansionRange(location);
  const unsigned begin = sources_.getFileOffset(span.getBegin());
  const unsigned length =
      location.isFileID() && !is_pragma
          ? token.getLength()
          : Lexer::MeasureTokenLength(span.getEnd(), sources_, preprocessor_.getLangOpts());
  const SourceLocation written = sources_.getFileLoc(location);
  written_at_.push_back(sources_.getFileOffset(written));
  source_.tokens.push_back(
      {{file, sources_.getSpellingLineNumber(written)},
       begin,
       sources_.getFileOffset(span.getEnd()) + length,
       is_pragma ? "" : std::string_view(sources_.getCharacterData(location), token.getLength()),
       location.isMacroID() || (is_pragma && text[begin] == '_')});
}

Source& Recorder::finish() {
  preprocessor_.setTokenWatcher(nullptr);
  for (std::size_t file = 0; file < source_.files.size(); ++file) {
    if (source_.files[file].can_be_copied &&
        (source_.files[file].instrumented || !source_.files[file].is_system))
      scan_directives(source_.files[file], entered_[file].skipped, preprocessor_.getLangOpts());
  }
  for (opcount::Token& token : source_.tokens) {
    if (token.is_pragma() && !token.from_macro)
      for (const Directive& pragma :
           source_.files[token.where.file].directives_between(token.begin, token.begin + 1))
        token.end = pragma.end;
  }
  // A macro's arguments are read, comments and all, before the parser gets the first of its tokens.
  for (std::size_t index = 0; index < source_.marks.size(); ++index) {
    Mark& mark = source_.marks[index];
    const auto is_before = [&](unsigned token) {
      return source_.tokens[token].where.file == mark.where.file && written_at_[token] < mark_offsets_[index];
    };
    while (mark.token < source_.tokens.size() && is_before(mark.token)) ++mark.token;
    const auto earlier = source_.files[mark.where.file].directives_between(0, mark_offsets_[index]);
    if (!earlier.empty() && earlier.back().kind == Directive::Kind::Other &&
        earlier.back().end > mark_offsets_[index])
      mark.token = none;
  }
  source_.expand = [this](TokenRange tokens) {
    const opcount::Token& first = source_.tokens[tokens.first];
    const Entered& file = entered_[first.where.file];
    const auto counter = file.counter_at.find(first.begin);
    return expand_invocation({preprocessor_, source_, index_, file.id}, tokens,
                             counter == file.counter_at.end() ? 0 : counter->second);
  };
  return source_;
}

}  // namespace opcount
