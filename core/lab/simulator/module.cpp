#include "core/lab/simulator/module.hpp"

#include "core/base/run_program.hpp"
#include "core/base/text.hpp"
#include "core/lab/built_in_files.hpp"
#include "core/lab/kernel_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace voxelscope::simulator {
namespace {

using Words = std::vector<std::string>;

constexpr std::array kPrelude{"language.cuh", "maths.cuh", "threads.cuh", "standard.cuh"};
constexpr std::size_t kLongestListing = 200'000'000;

/// The prelude, the kernel, a check that it is __global__, and the entry that runs one thread. The entry
/// calls no hook, which would write over the garbage that the kernel's locals are to start with.
std::string unitText(const Exercise& exercise) {
  std::string text;
  for (const char* file : kPrelude) text += fmt::format("#include \"{}\"\n", file);
  Words arguments;
  for (const KernelArgument& argument : exercise.arguments)
    arguments.push_back(fmt::format("*static_cast<{}*>(voxelscope_arguments[{}])", argument.declaredType(),
                                    arguments.size()));
  return text + fmt::format(
                    "#include \"{0}\"\n{1}"
                    "static_assert(__builtin_has_attribute(::{2}, used), \"\");\n"
                    "extern \"C\" __attribute__((no_sanitize_thread, no_sanitize_coverage)) "
                    "void voxelscope_thread(void** voxelscope_arguments) {{\n"
                    "  ::{2}({3});\n}}\n",
                    kKernelFile, signatureCheck(exercise), exercise.kernel, joined(arguments, ", "));
}

/// Ours, and what the prelude takes from the C library. So no kernel opens a file or starts a program by
/// mistake.
bool isProvided(const std::string& symbol) {
  for (const std::string_view prefix :
       {"__tsan_", "__ubsan_", "__sanitizer_", "voxelscope_", "__tls_", "_GLOBAL_"}) {
    if (symbol.starts_with(prefix)) return true;
  }
  static const Words kNames{"threadIdx", "blockIdx", "blockDim", "gridDim",   "printf", "puts",     "putchar",
                            "memcpy",    "memmove",  "memset",   "sqrt",      "cbrt",   "floor",    "ceil",
                            "round",     "trunc",    "rint",     "nearbyint", "lround", "lrint",    "exp",
                            "exp2",      "exp10",    "expm1",    "ldexp",     "log",    "log2",     "log10",
                            "log1p",     "sin",      "cos",      "tan",       "asin",   "acos",     "atan",
                            "atan2",     "sinh",     "cosh",     "tanh",      "erf",    "erfc",     "pow",
                            "fmod",      "hypot",    "fmin",     "fmax",      "fma",    "remainder"};
  return std::ranges::any_of(kNames,
                             [&](const std::string& name) { return symbol == name || symbol == name + "f"; });
}

class Build {
public:
  Build(const Exercise& exercise, const std::string& source, std::string folder)
      : m_exercise(exercise), m_source(source), m_folder(std::move(folder)) {
    std::filesystem::create_directories(path("include"));
    for (const std::string& header : allowedHeaders()) write("include/" + header, "");
    for (const char* file : kPrelude) write(file, builtInLabFile(file));
    for (const char* file : {"calls.hpp", "hooks.cpp"}) write(file, builtInLabFile(file));
    write(std::string(kKernelFile), source + "\n");
    write("unit.cpp", unitText(exercise));
  }

  Module finish(KernelRole role) const {
    // Unoptimised code makes every access of the source, in order, and keeps each block where the source has
    // it.
    // With DWARF 5, objdump 2.40 gives the first lines to the wrong file.
    Words flags{"-O0",
                "-g1",
                "-gdwarf-4",
                "-nostdinc",
                "-isystem",
                path("include"),
                "-Wno-narrowing",
                "-fno-extern-tls-init",
                "-fno-semantic-interposition",
                "-Wno-attributes",
                "-fno-threadsafe-statics",
                "-fwrapv",
                "-fstack-clash-protection",
                "-fmax-errors=20"};
    if (role == KernelRole::Checked) {
      flags.insert(flags.end(),
                   {"-fsanitize=thread,bounds,shift-exponent,float-cast-overflow,"
                    "integer-divide-by-zero,return",
                    "--param=tsan-instrument-func-entry-exit=0", "-fsanitize-coverage=trace-pc"});
    } else {
      flags.emplace_back("-Werror=return-type");
    }
    try {
      compile("unit", flags);
    } catch (const CompileFailure& failure) {
      if (std::string_view(failure.what()).find("always_inline") == std::string_view::npos) throw;
      flags.emplace_back("-DVOXELSCOPE_RECURSIVE");
      compile("unit", flags);
    }

    compile("hooks", {"-O2"});
    Words link{compilerName(), "-shared",       "-nostdlib", "-Wl,-Bsymbolic",
               path("unit.o"), path("hooks.o"), "-o",        path("kernel.so")};
    for (const std::string& name : dynamicSharedNames())
      link.push_back("-Wl,--defsym=" + name + "=" + kDynamicShared);
    run(link);
    Module module{LoadedLibrary(path("kernel.so")),
                  CodeMap(run({"objdump", "--disassemble", "--line-numbers", "--syms", "--demangle",
                               "--no-show-raw-insn", path("kernel.so")}))};
    if (!module.library.failure().empty()) throw CompileFailure(0, module.library.failure());
    return module;
  }

private:
  std::string path(const std::string& name) const { return m_folder + "/" + name; }

  void write(const std::string& name, std::string_view text) const {
    std::ofstream file(path(name));
    if (!(file << text << std::flush)) throw Error(path(name) + ": " + systemReason());
  }

  std::string run(const Words& command) const {
    const std::optional<ProgramEnd> end = runToEnd(command, {}, {.mostOutput = kLongestListing});
    if (!end) throw Error("the simulator needs " + command[0] + ", which cannot be found");
    if (!end->succeeded) throw CompileFailure(compileErrors(end->output, m_source, m_exercise));
    return end->output;
  }

  void compile(const std::string& name, Words command) const {
    command.insert(command.begin(),
                   {compilerName(), "-std=c++17", "-fPIC", "-pipe", "-fno-exceptions", "-fno-rtti",
                    "-fasynchronous-unwind-tables", "-fno-strict-aliasing", "-fno-stack-protector"});
    command.insert(command.end(), {"-c", path(name + ".cpp"), "-o", path(name + ".o")});
    run(command);
  }

  /// They are the thread-local names that the kernel uses and does not define. Any other must be ours.
  Words dynamicSharedNames() const {
    const std::string listing = run({"nm", "--undefined-only", "--format=sysv", path("unit.o")});
    Words names;
    for (const std::string_view row : split(listing, '\n')) {
      const std::vector<std::string_view> cells = split(row, '|');
      if (cells.size() < 4) continue;
      const std::string name(trimmed(cells[0]));
      if (trimmed(cells[3]) == "TLS") {
        names.push_back(name);
      } else if (!isProvided(name)) {
        throw CompileFailure(
            0, "The kernel uses " + inQuotes(name) + ", which neither its file nor the simulator defines.");
      }
    }
    return names;
  }

  const Exercise& m_exercise;
  const std::string& m_source;
  std::string m_folder;
};

}  // namespace

std::string compilerName() {
  const char* chosen = std::getenv("VOXELSCOPE_CXX");
  return chosen != nullptr && *chosen != '\0' ? chosen : "g++";
}

Module compileModule(const Exercise& exercise, const std::string& source, KernelRole role,
                     const std::string& folder) {
  return Build(exercise, source, folder).finish(role);
}

}  // namespace voxelscope::simulator
