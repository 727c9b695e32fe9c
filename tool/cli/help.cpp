// The examples of `--help`, and the man page and the shell completion that are made from the same options.
#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "cli/commands.h"
#include "llvm/ADT/StringExtras.h"

namespace opcount {
namespace {

using Command = const CLI::App;

/// By the command's name. Each follows the program's name.
const std::map<std::string, std::vector<std::string>> examples = {
    {"count-instrument",
     {"profile solver.cpp --args 100 -- -O2",
      "src/a.cpp src/b.cpp -o counted --compiler g++ -- -O2 -Iinclude"}},
    {"annotate", {"annotate counts.json solver.cpp"}},
    {"cc", {"cc --level=bytes --kernel='solver::*' -- g++ -O2 -c solver.cpp"}},
    {"check", {"check counts.json --expect formulas.csv -D N=4096"}},
    {"completion", {"completion > ~/.local/share/bash-completion/completions/count-instrument"}},
    {"config", {"config --cflags --libs"}},
    {"diff", {"diff old.json new.json --threshold=5"}},
    {"export", {"export counts.json --format=callgrind -o callgrind.out"}},
    {"fit",
     {"fit N=8:a.json N=12:b.json N=16:c.json N=20:d.json --at N=4096",
      "fit --at N=4096 -- ./counted-solver --grid {N}"}},
    {"html", {"html counts.json -o counts.html"}},
    {"man", {"man | man -l -"}},
    {"merge", {"merge counts.rank0.json counts.rank1.json -o counts.json"}},
    {"profile",
     {"profile solver.cpp mesh.cpp --args '100 -v' -- -O2 -fopenmp",
      "profile --build 'make -B' -- ./solver 100"}},
    {"report", {"report counts.json --format=csv"}},
    {"resources", {"resources kernels.cu -- -arch=sm_90"}},
    {"roofs", {"roofs --threads=1,64 --roofs node.json"}},
    {"run", {"run solver.cpp --kernel=solve --args 100 -- -O2"}},
    {"trace", {"trace counts.trace --cache=32K:8:64 --tile=32x32"}}};

std::vector<std::string> examples_of(Command& command) {
  const auto found = examples.find(command.get_name());
  return found == examples.end() ? std::vector<std::string>() : found->second;
}

std::vector<Command*> subcommands_of(Command& app) {
  return app.get_subcommands([](Command*) { return true; });
}

std::vector<std::string> spellings_of(const CLI::Option& option) {
  std::vector<std::string> spellings;
  spellings.reserve(option.get_snames().size() + option.get_lnames().size());
  for (const std::string& name : option.get_snames()) spellings.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) spellings.push_back("--" + name);
  return spellings;
}

/// CLI11 shows the values of an option as `TEXT:{a,b}`.
std::string choices_of(const CLI::Option& option) {
  return llvm::StringRef(option.get_type_name()).split('{').second.split('}').first.str();
}

std::string roff(llvm::StringRef text) {
  std::string result = "\\&";
  for (const char letter : text)
    result += letter == '-'    ? "\\-"
              : letter == '\\' ? "\\e"
              : letter == '\'' ? "\\(aq"
                               : std::string(1, letter);
  return result + '\n';
}

void write_section(Command& command, std::ostream& out) {
  for (const std::string& example : examples_of(command))
    out << ".PP\n.EX\n" << roff("count-instrument " + example) << ".EE\n";
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() || option->get_group().empty()) continue;
    std::string heading =
        option->nonpositional() ? llvm::join(spellings_of(*option), ", ") : option->get_name();
    const std::string choices = choices_of(*option), type = option->get_type_name();
    if (option->nonpositional() && option->get_items_expected_max() != 0)
      heading += ' ' + (choices.empty() ? type.substr(0, type.find(':')) : '{' + choices + '}');
    out << ".TP\n.B " << roff(heading) << roff(option->get_description());
  }
}

void write_man_page(Command& app, std::ostream& out) {
  out << ".TH COUNT-INSTRUMENT 1 \"\" \"count-instrument " OPCOUNT_VERSION "\"\n.SH NAME\n"
      << "count-instrument \\- count a program's operations and bytes\n.SH SYNOPSIS\n"
      << roff("count-instrument [COMMAND] [OPTIONS] [FILE...] [-- COMPILER_FLAGS]") << ".SH DESCRIPTION\n"
      << roff(app.get_description());
  write_section(app, out);
  out << ".SH COMMANDS\n";
  for (Command* command : subcommands_of(app)) {
    out << ".SS " << roff(command->get_name()) << roff(command->get_description() + '.');
    write_section(*command, out);
  }
  out << ".SH EXIT STATUS\n0 on success, 1 for a failed check or a diff past its threshold, 2 for bad "
         "input.\n"
      << "A command that runs a program returns that program's status, or 125 for a failure of its own.\n"
      << ".SH SEE ALSO\nThe manual and a tutorial are in share/doc/count\\-instrument of the installation.\n";
}

void write_completion_cases(Command& command, const std::string& pattern, std::ostream& out) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    std::string choices = choices_of(*option);
    std::ranges::replace(choices, ',', ' ');
    for (const std::string& name : spellings_of(*option)) {
      names.push_back(name);
      if (!choices.empty()) out << "    " << pattern << ':' << name << ":*) words='" << choices << "' ;;\n";
    }
  }
  out << "    " << pattern << ":*:-*) words='" << llvm::join(names, " ") << "' ;;\n";
}

void write_completion(Command& app, std::ostream& out) {
  out << R"(# Completion for bash, and for zsh after `autoload bashcompinit && bashcompinit`.
_count_instrument() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=
  COMPREPLY=()
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && return
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}
  case ${COMP_WORDS[1]}:$before:$word in
)";
  std::vector<std::string> names;
  for (Command* command : subcommands_of(app)) {
    names.push_back(command->get_name());
    write_completion_cases(*command, command->get_name(), out);
  }
  write_completion_cases(app, "*", out);
  out << "    *) ((COMP_CWORD == 1)) && words='" << llvm::join(names, " ") << R"(' ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _count_instrument count-instrument
)";
}

}  // namespace

void add_help(CLI::App& app) {
  app.add_subcommand("completion", "Print a script that completes commands and options in bash and zsh")
      ->callback([&app] { write_completion(app, std::cout); });
  app.add_subcommand("man", "Print the man page")->callback([&app] { write_man_page(app, std::cout); });

  std::vector<CLI::App*> commands = app.get_subcommands([](CLI::App*) { return true; });
  commands.push_back(&app);
  for (CLI::App* command : commands) {
    std::string footer = "Example:";
    for (const std::string& example : examples_of(*command)) footer += "\n  count-instrument " + example;
    command->footer(footer);
  }
}

}  // namespace opcount
