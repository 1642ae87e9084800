#include "sources/declared/declared.hpp"

#include <algorithm>

#include "sources/declared/asyncapi.hpp"
#include "sources/declared/embedded_definitions.hpp"
#include "sources/declared/terraform.hpp"
#include "sources/declared/topology_operator.hpp"
#include "sources/rabbitmq/definitions.hpp"

namespace rabbitmq_graph {
namespace {

InputFiles files_where(const InputFile& input, bool (*is_wanted)(const InputFile&)) {
  InputFiles files;
  if (input.syntax() != InputFile::Syntax::folder && is_wanted(input)) files.push_back(&input);
  for (const InputFile& file : input.members()) {
    if (is_wanted(file)) files.push_back(&file);
  }
  return files;
}

/// A folder's files all look like ours, so one that is of no kind may be too broken to tell.
void require_sound(const InputFile& folder) {
  for (const InputFile& file : folder.members()) {
    if (file.syntax() == InputFile::Syntax::yaml ||
        (file.syntax() == InputFile::Syntax::json_object && !is_definitions(file)))
      rendered_values(file);
  }
}

}  // namespace

std::optional<Topology> read_declared(const InputFile& input, const ReadContext& context) {
  require_sound(input);
  std::vector<Topology> parts;
  const auto keep = [&](std::optional<Topology> part) {
    if (part) parts.push_back(std::move(*part));
  };
  const std::vector<Manifest> manifests = manifests_in(files_where(input, has_manifests));
  keep(read_operator_resources(manifests, context.cluster));
  for (const Manifest& manifest : manifests)
    read_embedded_definitions(manifest, context.default_vhost, parts);
  for (const InputFile* file : files_where(input, has_chart_secrets))
    read_chart_definitions(*file, context.default_vhost, parts);
  for (const InputFile* file : files_where(input, is_terraform))
    keep(read_terraform(*file, context.before_plan));
  for (const InputFile* file : files_where(input, is_definitions))
    keep(read_definitions(file->document(), context.default_vhost));

  if (!parts.empty()) return merge_all(std::move(parts));
  if (!files_where(input, is_asyncapi).empty()) return std::nullopt;
  throw Error("{} has nothing of a topology: {}", input.document().name,
              input.syntax() == InputFile::Syntax::folder
                  ? "no manifests, definitions, Terraform state or AsyncAPI documents for RabbitMQ"
              : is_terraform(input) ? "no resource of the RabbitMQ provider"
                                    : "no resource of the Messaging Topology Operator, and no definitions");
}

void add_declared_applications(Topology& topology, const InputFile& input, const ReadContext& context) {
  add_asyncapi(topology, files_where(input, is_asyncapi), context.default_vhost);
}

}  // namespace rabbitmq_graph
