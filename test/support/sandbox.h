#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tilecalc::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

/// ThreadSanitizer holds a timer's signal back until a call that it intercepts, which a kernel's loop may never make.
#ifdef __SANITIZE_THREAD__
inline constexpr bool kDefersSignals = true;
#else
inline constexpr bool kDefersSignals = false;
#endif

struct Outcome {
  int code;
  std::string out;
  std::string err;
};

/// A temporary folder in which bash finds `tilecalc`, `examples/` and `platforms/`. `$SOURCE` is the project's root.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  Outcome run(std::string_view script) const;

  /// A line for a shell, which runs `command` in the sandbox.
  std::string shell_line(std::string_view command) const;

  /// The standard output of a script that must succeed.
  std::string output_of(std::string_view script) const;

  void write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

/// The root of the checkout, and the build folder.
std::filesystem::path source_folder();
std::filesystem::path build_folder();

std::string read_file(const std::filesystem::path& path);

}  // namespace tilecalc::test
