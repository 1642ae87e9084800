#include "cli/output_arguments.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr const char* output_group = "Output";

void require_one_of(const char* what, const std::string& value, const std::vector<std::string>& known) {
  if (std::ranges::count(known, value) > 0) return;
  std::string suggestion = did_you_mean(value, known);
  suggestion += suggestion.empty() ? "; use" : " Use";
  throw Error("unknown {} \"{}\"{} one of: {}", what, value, suggestion, join(known, ", "));
}

template <typename Enum>
std::vector<std::string> names_of() {
  return {enum_names<Enum>.begin(), enum_names<Enum>.end()};
}

std::vector<LabelDetail> label_details(const std::string& list) {
  std::vector<LabelDetail> details;
  for (const auto part : split(list, ',')) {
    const std::string name(trim(part));
    if (name.empty()) continue;
    require_one_of("label detail", name, names_of<LabelDetail>());
    details.push_back(*parse_enum<LabelDetail>(name));
  }
  return details;
}

}  // namespace

std::string OutputArguments::choose_format(const std::vector<std::string>& formats) const {
  std::string chosen = format;
  if (chosen.empty() && !path.empty()) {
    const Format* drawn = format_of_path(path);
    const std::string_view report = path.ends_with(".txt") ? "text" : path.ends_with(".xml") ? "junit" : "";
    chosen = drawn != nullptr ? drawn->name : report;
    const bool has_extension = path.find('.', path.rfind('/') + 2) != std::string::npos;
    if (has_extension && std::ranges::count(formats, chosen) == 0) {
      throw Error("the extension of {} chooses no format here; add --format with one of: {}", path,
                  join(formats, ", "));
    }
  }
  if (chosen.empty()) chosen = formats.front();
  require_one_of("format", chosen, formats);
  const Format* drawn = find_format(chosen);
  if (drawn != nullptr && drawn->binary && path.empty() && stdout_is_terminal()) {
    throw Error("{0} is binary and stdout is a terminal; add -o FILE.{0}", chosen);
  }
  return chosen;
}

void OutputArguments::write(std::string_view bytes) const {
  progress("");
  path.empty() ? write_stdout(bytes) : StagedFile(path, bytes, FileRole::result).commit();
}

bool OutputArguments::takes_colour() const { return path.empty() && stdout_takes_colour(); }

std::vector<std::string> with_drawn_formats(std::vector<std::string> first) {
  for (const auto& format : all_formats()) {
    if (!format.needs_graph && std::ranges::count(first, format.name) == 0) first.emplace_back(format.name);
  }
  return first;
}

Option format_option(OutputArguments& output, const std::vector<std::string>& formats) {
  const auto take = [&output, formats](const std::string& name) {
    output.format = name == "DotFormat"             ? "dot"
                    : name == "MarkdownTableFormat" ? "markdown"
                                                    : lower_case(name);
    output.gem_option = output.gem_option || output.format != lower_case(name);
    require_one_of("format", output.format, formats);
  };
  const std::string help = fmt::format("One of {} (default: {})", join(formats, ", "), formats.front());
  return {.names = "--format",
          .value = "FORMAT",
          .help = help,
          .take = take,
          .choices = formats,
          .group = output_group};
}

Option output_option(OutputArguments& output) {
  const auto take = [&output](const std::string& path) {
    output.path = path == "-" ? "" : path;
    assign_role(output.path, FileRole::result);
  };
  return {.names = "-o,--output",
          .value = "FILE",
          .help = "Write here, atomically; the extension chooses the format",
          .take = take,
          .group = output_group};
}

Option layout_option(OutputArguments& output) {
  const auto take = [&output](const std::string& name) {
    require_one_of("layout", name, layout_names());
    output.layout = name;
  };
  return {.names = "--layout",
          .value = "LAYOUT",
          .help = "For pictures: " + join(layout_names(), ", "),
          .take = take,
          .choices = layout_names(),
          .group = output_group};
}

std::vector<Option> view_options(OutputArguments& output) {
  std::vector<std::string> views{"auto"};
  std::string view_help;
  for (const ViewKind& kind : all_views())
    view_help += fmt::format("{}: {}; ", views.emplace_back(name_of(kind.view)), kind.summary);
  const auto take_view = [&output, views](const std::string& name) {
    require_one_of("view", name, views);
    output.view = parse_enum<View>(name);
  };
  const auto select_apps = [&output](const char* flag) {
    if (output.view.value_or(View::apps) != View::apps)
      throw Error("{} belongs to the apps view; drop it or --view={}", flag, name_of(*output.view));
    output.gem_option = true;
  };
  std::vector<Option> options{
      {"--view", "VIEW", view_help + "auto (default)", take_view, views},
      {"--group-by", "WHAT",
       "An overview, with one box for each owner, vhost or prefix (the telling word of a name)",
       [&output](const std::string& name) {
         require_one_of("grouping", name, names_of<GroupBy>());
         output.group_by = parse_enum<GroupBy>(name);
       },
       names_of<GroupBy>()},
      {"--dot-applications-only", "", "The apps view without entities",
       [&output, select_apps](const std::string&) {
         select_apps("--dot-applications-only");
         output.apps.applications_only = true;
       }},
      {"--dot-label-detail", "LIST",
       "The apps view's edge labels: any of entity, actions (default), queue_name; may be empty",
       [&output, select_apps](const std::string& list) {
         select_apps("--dot-label-detail");
         output.apps.label_detail = label_details(list);
       },
       names_of<LabelDetail>()},
  };
  return in_group(output_group, std::move(options));
}

}  // namespace rabbitmq_graph
