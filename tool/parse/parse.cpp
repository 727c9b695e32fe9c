#include "parse/parse.h"

#include <exception>

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "parse/clang_flags.h"
#include "parse/compilers_macros.h"
#include "parse/cuda_diagnostics.h"
#include "parse/gcc_dialect.h"
#include "parse/recorder.h"
#include "support/error.h"

namespace opcount {
namespace {

using Use = std::function<void(const ParsedUnit&)>;

bool has_strict_aliasing(const CompileCommand& command, const Source& source) {
  bool is_strict = true;
  for (const std::string& flag : command.flags)
    if (flag.ends_with("strict-aliasing") && flag.starts_with("-f")) is_strict = flag == "-fstrict-aliasing";
  // A pragma or an attribute of GCC's.
  return is_strict && llvm::none_of(source.files, [](const SourceFile& file) {
           return file.instrumented && llvm::StringRef(file.text).contains("no-strict-aliasing\"");
         });
}

/// How to parse. After errors, one of these is changed and the source is parsed again.
struct Approach {
  bool has_compilers_macros = false, folds_math = false, keeps_machine_flags = true;
  ErrorSorter::Revisions revisions;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(const CompileCommand& command, const Options& options, const Approach& approach,
         const ErrorSorter& sorter, const Use& use)
      : command_(command), options_(options), approach_(approach), sorter_(sorter), use_(use) {}

  bool should_fold() const {
    return sorter_.wants_folding && !sorter_.errors.empty() && !approach_.folds_math && is_cxx_;
  }

  bool has_parsed = false, is_used = false;
  std::exception_ptr failure;

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    auto recorder = std::make_unique<Recorder>(preprocessor, command_, options_);
    if (compiler.getLangOpts().CUDA) accept_what_nvcc_does(compiler.getDiagnostics());
    recorder_ = recorder.get();
    preprocessor.addPPCallbacks(std::move(recorder));
    if (approach_.has_compilers_macros) preprocessor.addPPCallbacks(switch_macros(preprocessor));
    is_cxx_ = compiler.getLangOpts().CPlusPlus11;
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::ASTFrontendAction::ExecuteAction();
    has_parsed = true;
    clang::CompilerInstance& compiler = getCompilerInstance();
    // Clang's own frames are not built to be unwound.
    try {
      if (compiler.getDiagnostics().hasErrorOccurred() &&
          (!command_.is_valid() || sorter_.has_stopped || sorter_.has_revised || should_fold()))
        return;
      Source& source = recorder_->finish();
      source.has_strict_aliasing = has_strict_aliasing(command_, source);
      for (SourceFile& file : source.files)
        if (const auto revised = approach_.revisions.find(file.spelling);
            revised != approach_.revisions.end())
          file.text = revised->second.original;
      for (const ErrorSorter::Error& error : sorter_.errors) source.errors.push_back(placed(error));
      use_({source, recorder_->tokens(), compiler.getASTContext()});
      is_used = true;
    } catch (const Unreadable&) {
      return;
    } catch (...) {
      failure = std::current_exception();
    }
  }

  ParseError placed(const ErrorSorter::Error& error) {
    const clang::SourceManager& sources = getCompilerInstance().getSourceManager();
    ParseError result{{}, error.message};
    for (const clang::SourceLocation location : error.places)
      result.places.push_back(
          {recorder_->tokens().file_of(location), sources.getDecomposedExpansionLoc(location).second});
    return result;
  }

  const CompileCommand& command_;
  const Options& options_;
  const Approach& approach_;
  const ErrorSorter& sorter_;
  const Use& use_;
  Recorder* recorder_ = nullptr;
  bool is_cxx_ = false;
};

/// CMake's precompiled header calls itself a system header, which would make the user's headers in it so too.
void force_include(const std::string& header, llvm::vfs::FileSystem& files,
                   clang::PreprocessorOptions& options) {
  options.Includes.push_back(header);
  const auto bytes = files.getBufferForFile(header);
  if (!bytes) return;
  std::string text = (*bytes)->getBuffer().str();
  for (const char* pragma : {"#pragma GCC system_header", "#pragma clang system_header"})
    text = llvm::join(llvm::split(text, pragma), "");
  options.addRemappedFile(header, llvm::MemoryBuffer::getMemBufferCopy(text, header).release());
}

void adapt(clang::CompilerInvocation& invocation, const CompileCommand& command, const Approach& approach,
           llvm::vfs::FileSystem& files) {
  clang::PreprocessorOptions& options = invocation.getPreprocessorOpts();
  invocation.getFrontendOpts().DisableFree = false;
  if (approach.has_compilers_macros) predefine_macros(command.macros, options);
  if (!command.is_for_clang() && !invocation.getLangOpts().CUDA)
    include_stand_ins(invocation.getHeaderSearchOpts().ResourceDir, approach.folds_math, options);
  for (const std::string& header : command.forced_includes) force_include(header, files, options);
  for (const auto& [name, revision] : approach.revisions)
    options.addRemappedFile(name, llvm::MemoryBuffer::getMemBufferCopy(revision.text, name).release());
}

/// Changes `approach` after a parse that failed. False if nothing is left to try.
bool try_otherwise(Approach& approach, const Action& action, const ErrorSorter& sorter) {
  // Clang may not know the processor that a newer compiler does.
  if (!action.has_parsed) return std::exchange(approach.keeps_machine_flags, false);
  if (action.should_fold()) return approach.folds_math = true;
  return sorter.has_revised || std::exchange(approach.has_compilers_macros, false);
}

/// True once `use` has had the unit, and false if `approach` was changed for another attempt.
bool attempt(const CompileCommand& command, const Options& options, const Use& use, Approach& approach) {
  const std::vector<std::string> words = clang_command(command, approach.keeps_machine_flags);
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());

  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files =
      without_gcc_atomics(command.files ? command.files : llvm::vfs::createPhysicalFileSystem().release());
  if (const std::error_code failure = files->setCurrentWorkingDirectory(command.directory))
    throw InputError("cannot enter " + command.directory + ": " + failure.message());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  clang::DiagnosticOptions style;
  ErrorSorter sorter(stream, style, approach.revisions);
  clang::CreateInvocationOptions setup;
  setup.VFS = files;
  setup.Diags = clang::CompilerInstance::createDiagnostics(*files, style, &sorter, /*ShouldOwnClient=*/false);
  setup.Diags->setIgnoreAllWarnings(true);

  Action action(command, options, approach, sorter, use);
  const std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, setup);
  if (invocation && !setup.Diags->hasErrorOccurred()) {
    adapt(*invocation, command, approach, *files);
    clang::CompilerInstance compiler(invocation);
    compiler.setVerboseOutputStream(llvm::nulls());
    compiler.createVirtualFileSystem(files);
    compiler.createDiagnostics(&sorter, /*ShouldOwnClient=*/false);
    compiler.ExecuteAction(action);
  }
  if (action.failure) std::rethrow_exception(action.failure);
  if (!action.is_used && !(command.is_valid() && try_otherwise(approach, action, sorter)))
    throw InputError(command.file + " does not compile:\n" + llvm::StringRef(messages).rtrim().str());
  return action.is_used;
}

}  // namespace

void parse(const CompileCommand& given, const Options& options, const Use& use) {
  CompileCommand command = given;
  command.is_valid = [&given, answer = std::optional<bool>()]() mutable {
    if (!answer) answer = given.is_valid && given.is_valid();
    return *answer;
  };
  Approach approach;
  approach.has_compilers_macros = !command.macros.empty() && options.pass == Options::Pass::Plain;
  while (!attempt(command, options, use, approach)) continue;
}

}  // namespace opcount
