#include "app/common/source_flags.h"

#include <filesystem>

namespace tilecalc::app {

void add_source_flags(Flags& flags, SourceOptions& options) {
  using Text = Flags::Text;
  flags
      .value("--with", "FOLDER", "Take missing headers and functions from this source tree; repeatable",
             [&](Text text) {
               if (std::error_code ignored; !std::filesystem::is_directory(text, ignored)) {
                 fail("there is no such folder");
               }
               options.with.push_back(text);
             })
      .repeatable();
  flags
      .value("-I,--include", "DIR", "Look for an operator's headers here too; repeatable",
             [&](Text text) { options.include_folders.push_back(text); })
      .repeatable();
  flags
      .value("-D,--define", "NAME[=VALUE]", "Define a macro in an operator's sources; repeatable",
             [&](Text text) {
               if (text.empty()) fail("expected the name of a macro");
               options.definitions.push_back(text);
             })
      .repeatable();
  flags.value("--kernel", "FILE", "The source with the kernel's entry, if it is not the usual one in op_kernel",
              [&](Text text) {
                if (std::error_code ignored; !std::filesystem::is_regular_file(text, ignored)) {
                  fail("there is no such file");
                }
                options.kernel = text;
              });
}

void add_kernel_flags(Flags& flags, bool& has_auto_sync, std::chrono::duration<double>& timeout) {
  flags.toggle("--no-auto-sync", "Say that the kernel is built without the compiler's automatic synchronisation",
               [&] { has_auto_sync = false; });
  flags.value("--timeout", "SECONDS", "The longest that one call into a plugin may take; default 10",
              [&](Flags::Text text) { timeout = read_timeout(text); });
}

BuildListener build_listener(Console& console) {
  return {.remark = [&](std::string_view text) { console.complain(text); },
          .messages = [&](std::string_view text) { console.note(text); },
          .progress =
              [&](std::string_view text) {
                if (text.empty()) console.clear_status();
                if (!text.empty() && console.can_show_status()) console.show_status(text);
              }};
}

}  // namespace tilecalc::app
