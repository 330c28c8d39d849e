#include "app/common/shared_flags.h"

#include <algorithm>
#include <iterator>

#include "lib/formats/results/expectation.h"

namespace tilecalc::app {

using Text = Flags::Text;

void add_threads_flag(Flags& flags, int& threads) {
  flags.value("--threads", "N", "Host threads; by default all that the process may use",
              [&](Text text) { threads = static_cast<int>(read_count(text, 1, Threads::kMost)); });
}

Flag add_platform_flag(Flags& flags, Text help, Context& context, CaseOptions& options) {
  return flags
      .value("-p,--platform", "P", help,
             [&](Text text) {
               Profile profile = find_profile(text);
               if (const auto earlier = std::ranges::find(options.override_arguments, "--platform");
                   earlier != options.override_arguments.end() && *std::next(earlier) != text) {
                 fail(
                     "the platform is already given as {}; run the command once for each, or use sweep --vary "
                     "platform=A,B",
                     in_quotes(*std::next(earlier)));
               }
               context.operators.expect_soc(profile.base != nullptr ? profile.base->soc : profile.soc);
               options.overrides.platform = std::move(profile);
               options.override_arguments.insert(options.override_arguments.end(), {"--platform", text});
             })
      .repeatable();
}

std::vector<Flag> add_platform_flags(Flags& flags, Context& context, CaseOptions& options) {
  const auto set_figure = [&](Text text) {
    options.overrides.figures.set(text);
    options.override_arguments.insert(options.override_arguments.end(), {"--set", text});
  };
  return {add_platform_flag(flags, "A built-in part, or a JSON or .ini file, in place of each case's own", context,
                            options),
          flags.value("--set", "FIELD=VALUE", "Replace a platform figure, as in ub_size=128KiB; repeatable", set_figure)
              .repeatable()};
}

void add_policy_flags(Flags& flags, WarningPolicy& policy) {
  flags.toggle("--strict", "Make warnings failures", policy.strict);
  flags
      .value("--allow", "CODE,...", "Let these warning codes fail neither --strict nor a run",
             [&](Text text) { read_hazards(text, policy.allowed); })
      .repeatable();
}

void add_case_flags(Flags& flags, Text cases_help, Context& context, CaseOptions& options,
                    const std::vector<AxisText>* axes) {
  const auto read_keys = [&, axes](Text text) {
    read_result_keys(text, context.operators, axes != nullptr ? names_of(*axes) : Names(), options.get);
    std::ranges::copy(options.get, std::back_inserter(context.typed_keys));
    if (pins_explanation(options.get)) options.overrides.wants_log = true;
  };
  flags.arguments("CASES", cases_help, options.arguments);
  add_platform_flags(flags, context, options);
  flags.value("--caller", join(caller_names(), "|"),
              "Call a plugin's code as a launch through aclnn or in a graph does", [&](Text text) {
                options.overrides.caller = static_cast<Caller>(read_choice(text, caller_names()));
                options.override_arguments.insert(options.override_arguments.end(), {"--caller", text});
              });
  flags.toggle("--tiling-only", "Call a plugin's tiling alone, with no check of its OpDef and no inference", [&] {
    options.overrides.tiling_only = true;
    options.override_arguments.emplace_back("--tiling-only");
  });
  flags.toggle("--deterministic", "Make GetDeterministic give 1 to a plugin's code", [&] {
    options.overrides.deterministic = true;
    options.override_arguments.emplace_back("--deterministic");
  });
  flags.toggle("--json", "Print one JSON result a line", options.json);
  flags.value("--get", "KEY,...", "Print these values of each result, tab-separated", read_keys)
      .repeatable()
      .excludes("--json");
  add_policy_flags(flags, context.policy);
  flags.value("--shard", "I/N", "Take only every N-th case or point, from the I-th",
              [&](Text text) { options.shard = read_shard(text); });
  add_threads_flag(flags, options.threads);
}

std::vector<Flag> ExecutionFlags::add_to(Flags& flags) {
  return {
      flags.value("--seed", "N", "Seed of the generated inputs; default 0",
                  [this](Text text) { given.seed = read_count(text, 0); }),
      flags.value("--criterion", "cann|close|msopst", "Judge by one of CANN's accuracy criteria",
                  [this](Text text) { given.criterion = read_criterion(text); }),
      flags.toggle("--no-verify", "Skip the comparison, but none of the other checks",
                   [this] { given.verify = false; }),
      flags.value("--reference", "FILE.py[:FUNCTION]|retile",
                  "Judge by a Python function, or by the same kernel under other tilings",
                  [this](Text text) {
                    if (text != kRetile) PythonReference::require_file(text);
                    given.reference = text;
                  }),
      flags
          .toggle("--dry", "Make a kernel's checks without its arithmetic, where it reads no computed value",
                  given.is_dry)
          .excludes("--reference"),
      flags.value("--max-memory", "SIZE", "Refuse a larger case; by default half of the machine's memory",
                  [this](Text text) { given.max_memory = read_size(text); }),
  };
}

void ExecutionFlags::add_as_optional(Flags& flags, Text help) {
  flags.toggle("--run", help, is_asked);
  for (const Flag& flag : add_to(flags)) flag.needs("--run");
}

RunOptions ExecutionFlags::options_under(const WarningPolicy& policy) const {
  RunOptions options = given;
  options.policy = policy;
  return options;
}

void add_list_flags(Flags& flags, Text name_help, ListOptions& options) {
  flags.argument("name", name_help, [&](Text name) { options.name = name; });
  flags.toggle("--json", "Print one JSON object a line", options.json);
}

void add_html_flag(Flags& flags, std::string& path) {
  flags.value("--html", "FILE", "Also write a self-contained page with pictures",
              [&](Text text) { path = read_output_path(text, "page.html"); });
}

Flag add_pin_flag(Flags& flags, Context& context, std::vector<std::string>& pinned) {
  return flags
      .value("--pin", "KEY,...", "Put these keys in each new expect too, as in explain.cores",
             [&](Text text) {
               read_pinned_keys(text, context.operators, pinned);
               std::ranges::copy(pinned, std::back_inserter(context.typed_keys));
             })
      .repeatable();
}

}  // namespace tilecalc::app
