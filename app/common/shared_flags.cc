#include "app/common/shared_flags.h"

#include <algorithm>
#include <cctype>
#include <iterator>

#include "lib/analysis/assertions.h"
#include "lib/analysis/decode/replay.h"
#include "lib/analysis/tune/candidates.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/results/expectation.h"

namespace tilecalc::app {

namespace {

using Text = Flags::Text;

void read_axis(std::string_view text, std::vector<AxisText>& axes) {
  const auto [name, values] = read_assignment(text, "NAME=VALUES, as in N=1..512 or T=fp16,fp32");
  std::string_view word = name;
  const bool is_edit = drop_prefix(word, kEditPrefix);
  drop_prefix(word, is_edit ? "" : kDefinePrefix);
  const auto is_name_letter = [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || (is_edit && letter == '.');
  };
  if (word.empty() || !std::ranges::all_of(word, is_name_letter) ||
      std::isdigit(static_cast<unsigned char>(word.front())) != 0) {
    fail("a name has letters, digits and underscores, and starts with no digit; a field of the tiling is tiling.FIELD");
  }
  if (index_of(axes, name)) fail("{} is an axis already; give all its values in one list, as in 1..8,16,32", name);
  axes.push_back({.name = std::string(name), .values = std::string(values)});
}

void read_edit(Text text, CaseOptions& options) {
  CaseOverrides& overrides = options.overrides;
  if (text.starts_with('@')) {
    if (overrides.replay) fail("a tiling is replayed already");
    if (text == "@-" && std::ranges::count(options.arguments, "-") > 0) fail("standard input holds the cases");
    overrides.replay = [replay = std::make_shared<const Replay>(text.substr(1))](const Operator& op) {
      return replay->edits_for(op);
    };
  } else {
    const auto [name, value] = read_assignment(text, "FIELD=VALUE, as in block_dim=8, or @FILE");
    TilingEdits trial;
    set_edit(name, overrides.edits.emplace_back(name, edit_value(name, value)).value, trial);
  }
  options.override_arguments.insert(options.override_arguments.end(), {"--tiling", text});
}

}  // namespace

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
               context.operators.expect_soc(soc_of(profile));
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
  flags
      .value("--tiling", "FIELD=VALUE|@FILE",
             "Replace a field of the struct, block_dim, tiling_key or workspace_size; or replay a log or a result; "
             "repeatable",
             [&](Text text) { read_edit(text, options); })
      .repeatable();
  flags.toggle("--json", "Print one JSON result a line", options.json);
  flags.value("--get", "KEY,...", "Print these values of each result, tab-separated", read_keys)
      .repeatable()
      .excludes("--json");
  add_policy_flags(flags, context.policy);
  flags.value("--shard", "I/N", "Take only every N-th case or point, from the I-th", [&](Text text) {
    options.shard = read_shard(text);
    options.is_sharded = options.shard.count > 1;
  });
  add_threads_flag(flags, options.threads);
}

void add_assert_flag(Flags& flags, Context& context, CaseOptions& options, const std::vector<AxisText>* axes) {
  const auto read = [&, axes](Text text) {
    if (options.assertions.size() == Assertions::kMost) fail("there are at most {} assertions", Assertions::kMost);
    options.assertions.push_back(
        PredicateReader(context.operators, axes != nullptr ? names_of(*axes) : Names()).read(text));
    const std::vector<std::string>& keys = options.assertions.back().keys();
    std::ranges::copy(keys, std::back_inserter(context.typed_keys));
    if (pins_explanation(keys)) options.overrides.wants_log = true;
  };
  flags
      .value("--assert", "EXPRESSION", "What must hold for each result, as in 'block_dim <= vector_cores'; repeatable",
             read)
      .repeatable();
}

Flag add_csv_flag(Flags& flags, CaseOptions& options) {
  return flags.toggle("--csv", "Print a row for each result; --get chooses the columns", options.csv)
      .excludes("--json");
}

void add_vary_flag(Flags& flags, Text help, std::vector<AxisText>& axes) {
  flags.value("--vary", "NAME=VALUES", help, [&](Text text) { read_axis(text, axes); }).repeatable();
}

void add_axis_flags(Flags& flags, std::vector<AxisText>& axes, int64_t& max_points) {
  add_vary_flag(
      flags,
      "An axis: a variable in the case, an attribute, platform, a platform figure or tiling.FIELD, with values "
      "as in a,b,c or 1..512 or 16..4096:16 or 1..4096:x2; repeatable",
      axes);
  flags.value("--max-points", "N", "Refuse a larger sweep; default 1000000000",
              [&](Text text) { max_points = read_count(text, 1); });
}

std::vector<Variable> variables_of(const std::vector<AxisText>& axes) {
  std::vector<Variable> variables;
  variables.reserve(axes.size());
  for (const auto& [name, values] : axes) variables.push_back({name, trim(split(values, ",").front())});
  return variables;
}

std::vector<Flag> ExecutionFlags::add_judge_flags(Flags& flags) {
  return {
      flags.value("--seed", "N", "Seed of the generated inputs; default 0",
                  [this](Text text) { given.seed = read_count(text, 0); }),
      flags.value("--criterion", "cann|close|msopst", "Judge by one of CANN's accuracy criteria",
                  [this](Text text) { given.criterion = read_criterion(text); }),
      flags.value("--reference", "FILE.py[:FUNCTION]|retile",
                  "Judge by a Python function, or by the same kernel under other tilings",
                  [this](Text text) {
                    if (text != kRetile) PythonReference::require_file(text);
                    given.reference = text;
                  }),
      flags.value("--max-memory", "SIZE", "Refuse a larger case; by default half of the machine's memory",
                  [this](Text text) { given.max_memory = read_size(text); }),
  };
}

std::vector<Flag> ExecutionFlags::add_to(Flags& flags) {
  std::vector<Flag> all = add_judge_flags(flags);
  all.push_back(flags.toggle("--no-verify", "Skip the comparison, but none of the other checks",
                             [this] { given.verify = false; }));
  all.push_back(flags
                    .toggle("--dry", "Make a kernel's checks without its arithmetic, where it reads no computed value",
                            given.is_dry)
                    .excludes("--reference"));
  return all;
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

void add_trace_flag(Flags& flags, std::string& path) {
  flags.value("--trace", "FILE", "Also write the estimate of each pipe's work over time, for Perfetto", [&](Text text) {
    if (text.empty() || text.starts_with('-')) fail("expected the name of a file, such as trace.json");
    path = text;
  });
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
