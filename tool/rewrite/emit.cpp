#include "rewrite/emit.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "rewrite/file_text.h"
#include "rewrite/output_tokens.h"
#include "rewrite/prelude.h"

namespace opcount {
namespace {

constexpr std::string_view first_line =
    "/* Instrumented by count-instrument. Edit the original, not this copy. */\n";

std::string folder_for(std::string name) {
  // A header's name cannot hold these, and has no escapes.
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return name + ".opcount";
}

std::string including(const std::string& header) { return "#include \"" + header + "\"\n"; }

std::string line_directive(const SourceFile& file) {
  const auto naming = [](const std::string& spelling) {
    return "#line 1 " + string_literal(spelling) + "\n";
  };
  if (file.spelling == file.gcc_spelling) return naming(file.spelling);
  return "#ifdef __clang__\n" + naming(file.spelling) + "#else\n" + naming(file.gcc_spelling) +
         "#endif\n#line 1\n";
}

class Emitter {
 public:
  Emitter(const Source& source, const TokenPrinter& printer, const std::string& name)
      : source_(source), name_(name), folder_(folder_for(name)), printer_(printer) {
    for (const SourceFile& file : source.files) texts_.emplace_back(file);
  }

  std::vector<EmittedFile> run(const LoweredUnit& unit, const std::string& identity) && {
    const auto& [source, plan, options, printer, probes, table] = unit;
    const std::string epilogue = options.pass == Options::Pass::DeviceSide
                                     ? device_epilogue_of(table)
                                     : epilogue_of(source_, plan, table);
    for (const auto& [branch, number] : table.branches())
      texts_[branch.first].insert_lines(source_.files[branch.first].directives[branch.second].end,
                                        branch_marker(number));
    for (const Insertion& insertion : probes.insertions)
      texts_[insertion.file].insert(insertion.offset, insertion.text);
    apply(probes.edits);
    choose_copies();

    std::vector<EmittedFile> files;
    for (unsigned index = 0; index < source_.files.size(); ++index) {
      if (!is_copied_[index]) continue;
      redirect_headers(index);
      const std::string text = line_directive(source_.files[index]) + texts_[index].result() + "\n";
      if (index == 0)
        files.push_back({name_, opening() + text + "\n" + epilogue, source_.files[index].spelling});
      else
        files.push_back({folder_ + "/" + copy_name(index),
                         (source_.files[index].is_system ? "#pragma GCC system_header\n" : "") + text,
                         source_.files[index].gcc_spelling});
    }
    files.push_back({folder_ + "/table.h", prelude_of(source_, plan, options, table, identity)});
    return files;
  }

 private:
  void apply(const std::vector<Edit>& edits) {
    const EditIndex index(edits);
    unsigned next = 0;
    for (const unsigned token : index.edited_tokens()) {
      if (token < next) continue;
      const TokenRange group = source_.group_of(token);
      next = group.last + 1;
      const Token& first = source_.tokens[group.first];
      FileText& text = texts_[first.where.file];
      Respelling respelling = printer_.respell(group, index);
      if (!respelling.lead.empty()) {
        const bool follows =
            group.first > 0 && source_.tokens[group.first - 1].where.file == first.where.file;
        text.insert_statements(follows ? source_.tokens[group.first - 1].end : 0, first.begin,
                               respelling.lead);
      }
      if (first.is_pragma() && !first.from_macro) {
        const std::size_t after_pragma = respelling.end - first.begin;
        if (respelling.text.size() > after_pragma)
          text.insert(respelling.end, respelling.text.substr(after_pragma));
      } else if (const unsigned pragma_end = end_of_opening_pragmas(group); pragma_end != none) {
        text.insert(pragma_end, respelling.text.substr(1) + " ");
      } else {
        text.replace(first.begin, respelling.end, std::move(respelling.text));
      }
    }
  }

  /// Some pragmas must come first in their block, so its probes follow them.
  unsigned end_of_opening_pragmas(TokenRange group) const {
    const Token& brace = source_.tokens[group.first];
    if (brace.from_macro || brace.text != "{" || group.first + 1 == source_.tokens.size()) return none;
    const SourceFile& file = source_.files[brace.where.file];
    unsigned end = none;
    int depth = 0;
    bool wanted = false;
    for (const Directive& directive :
         file.directives_between(brace.end, source_.tokens[group.first + 1].begin)) {
      depth += (directive.kind == Directive::Kind::If) - (directive.kind == Directive::Kind::EndIf);
      wanted |= directive.kind == Directive::Kind::FirstInBlockPragma;
      if (wanted && depth == 0) end = directive.end, wanted = false;
    }
    return end;
  }

  /// Copies what changed, the user's headers so that they keep their `__FILE__`, and all that includes a
  /// copy.
  void choose_copies() {
    for (unsigned index = 0; index < source_.files.size(); ++index) {
      const SourceFile& file = source_.files[index];
      is_copied_.push_back(false);
      if (texts_[index].is_changed() || file.is_translated || (file.can_be_copied && !file.is_system))
        copy(index);
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (unsigned index = 0; index < source_.files.size(); ++index) {
        const SourceFile& file = source_.files[index];
        const auto is_redirected = [&](const HeaderName& header) {
          return !header.is_test && copy_of(header) != none;
        };
        if (is_copied_[index] || !file.can_be_copied || std::ranges::none_of(file.headers, is_redirected))
          continue;
        copy(index);
        grew = true;
      }
    }
  }

  void copy(unsigned index) {
    is_copied_[index] = true;
    first_copies_.try_emplace(source_.files[index].path, index);
  }

  /// An inclusion that Clang did not enter goes to the first copy, whose guard the compiler has then seen.
  unsigned copy_of(const HeaderName& header) const {
    if (header.file != none) return is_copied_[header.file] ? header.file : none;
    const auto found =
        first_copies_.find(header.path.empty() && header.is_skipped ? path_for(header.written) : header.path);
    return found == first_copies_.end() || found->second == 0 ? none : found->second;
  }

  std::string path_for(const std::string& written) const {
    if (paths_.empty())
      for (const SourceFile& file : source_.files)
        for (const HeaderName& header : file.headers)
          if (!header.path.empty() && !header.is_next) paths_.try_emplace(header.written, header.path);
    const auto found = paths_.find(written);
    return found == paths_.end() ? "" : found->second;
  }

  void redirect_headers(unsigned index) {
    for (const HeaderName& header : source_.files[index].headers) {
      std::string name;
      if (const unsigned copied = copy_of(header); copied != none && !header.is_test)
        name = '"' + (index == 0 ? folder_ + "/" : "") + copy_name(copied) + '"';
      else if (header.is_compilers)
        name = header.written;
      else if (!header.path.empty() &&
               (header.is_next || (header.written.front() == '"' && is_beside(index, header))))
        name = '"' + header.path + '"';
      if (!name.empty())
        texts_[index].replace(header.begin, header.end, (header.is_test ? "" : "include ") + name);
    }
  }

  /// Such a header is no longer found from the copy. Others are still found by the search path.
  bool is_beside(unsigned index, const HeaderName& header) const {
    const std::string name = header.written.substr(1, header.written.size() - 2);
    std::error_code missing;
    return std::filesystem::equivalent(std::filesystem::path(source_.files[index].path).parent_path() / name,
                                       header.path, missing);
  }

  std::string copy_name(unsigned index) const {
    return std::to_string(index) + "-" + std::filesystem::path(source_.files[index].path).filename().string();
  }

  std::string opening() const {
    std::string text = std::string(first_line) + including(folder_ + "/table.h");
    for (unsigned index = 0; index < source_.files.size(); ++index)
      if (source_.files[index].is_forced)
        text += including(is_copied_[index] ? folder_ + "/" + copy_name(index) : source_.files[index].path);
    return text;
  }

  const Source& source_;
  const std::string& name_;
  std::string folder_;
  const TokenPrinter& printer_;
  std::vector<FileText> texts_;
  std::vector<bool> is_copied_;
  std::map<std::string, unsigned> first_copies_;
  mutable std::map<std::string, std::string> paths_;  ///< By the name as written.
};

}  // namespace

std::vector<EmittedFile> emit(const LoweredUnit& unit, const std::string& name, const std::string& identity) {
  return Emitter(unit.source, unit.printer, name).run(unit, identity);
}

std::vector<EmittedFile> emit_uncounted(const SourceFile& file, const std::vector<std::string>& headers,
                                        const Options& options, const std::string& name,
                                        const std::string& identity) {
  Source source;
  source.files = {file};
  TableBuilder table(source);
  table.add_gap({0, 1}, {"a unit that could not be instrumented"}, table.add_counter());
  const std::string prelude = folder_for(name) + "/table.h";
  std::string text = std::string(first_line) + including(prelude) +
                     "static void __opcount_epilogue(void) { __opcount_hit(0); }\n";
  for (const std::string& header : headers) text += including(header);
  return {{name, text + line_directive(file) + FileText(file).result(), file.spelling},
          {prelude, prelude_of(source, {}, options, table, identity)}};
}

std::vector<EmittedFile> join_cuda_sides(std::vector<EmittedFile> host, std::vector<EmittedFile> device) {
  std::vector<EmittedFile> files = {host.front()};
  const std::string folder = folder_for(files.front().name);
  for (const auto& [side, name] : {std::pair(&host, "host"), std::pair(&device, "device")}) {
    // The name of the side's unit goes into an #include.
    side->front().name = "unit.cu";
    for (EmittedFile& file : *side) file.name = folder + "/" + name + "/" + file.name;
    files.insert(files.end(), side->begin(), side->end());
  }
  files.front().text = std::string(first_line) + including(device.back().name) + "#ifdef __CUDA_ARCH__\n" +
                       including(device.front().name) + "#else\n" + including(host.front().name) + "#endif\n";
  return files;
}

bool is_emitted_unit(std::string_view text) { return text.starts_with(first_line); }

}  // namespace opcount
