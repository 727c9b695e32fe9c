#include "parse/parse.h"

#include <exception>
#include <regex>

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "parse/clang_flags.h"
#include "parse/compilers_headers.h"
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

class Action : public clang::ASTFrontendAction {
 public:
  Action(const CompileCommand& command, const Options& options, const Use& use)
      : command_(command), options_(options), use_(use) {}

  std::exception_ptr failure;

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    auto recorder = std::make_unique<Recorder>(compiler.getPreprocessor(), command_, options_);
    recorder_ = recorder.get();
    compiler.getPreprocessor().addPPCallbacks(std::move(recorder));
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::ASTFrontendAction::ExecuteAction();
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred()) return;
    // Clang's own frames are not built to be unwound.
    try {
      Source& source = recorder_->finish();
      source.has_strict_aliasing = has_strict_aliasing(command_, source);
      use_({source, recorder_->tokens(), compiler.getASTContext()});
    } catch (...) {
      failure = std::current_exception();
    }
  }

  const CompileCommand& command_;
  const Options& options_;
  const Use& use_;
  Recorder* recorder_ = nullptr;
};

/// CMake's precompiled header calls itself a system header, which would make the user's headers in it so too.
void force_include(const std::string& header, llvm::vfs::FileSystem& files,
                   clang::PreprocessorOptions& options) {
  options.Includes.push_back(header);
  const auto bytes = files.getBufferForFile(header);
  if (!bytes) return;
  const std::string text =
      std::regex_replace((*bytes)->getBuffer().str(), std::regex("#pragma (GCC|clang) system_header"), "");
  options.addRemappedFile(header, llvm::MemoryBuffer::getMemBufferCopy(text, header).release());
}

}  // namespace

void parse(const CompileCommand& command, const Options& options, const Use& use) {
  const std::vector<std::string> words = clang_command(command);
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
  clang::TextDiagnosticPrinter printer(stream, style);
  clang::CreateInvocationOptions setup;
  setup.VFS = files;
  setup.Diags =
      clang::CompilerInstance::createDiagnostics(*files, style, &printer, /*ShouldOwnClient=*/false);
  setup.Diags->setIgnoreAllWarnings(true);

  Action action(command, options, use);
  bool compiled = false;
  if (std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, setup)) {
    invocation->getFrontendOpts().DisableFree = false;
    for (const std::string& header : command.forced_includes)
      force_include(header, *files, invocation->getPreprocessorOpts());
    clang::CompilerInstance compiler(invocation);
    compiler.setVerboseOutputStream(llvm::nulls());
    compiler.createVirtualFileSystem(files);
    compiler.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
    compiled = !setup.Diags->hasErrorOccurred() && compiler.ExecuteAction(action);
  }
  if (action.failure) std::rethrow_exception(action.failure);
  if (!compiled)
    throw InputError(command.file + " does not compile:\n" + llvm::StringRef(messages).rtrim().str());
}

}  // namespace opcount
