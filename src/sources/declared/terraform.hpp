#pragma once

#include <optional>

#include "sources/declared/files.hpp"

namespace rabbitmq_graph {

bool names_terraform_source(const std::string& path);

/// Whether it is a state, what `show -json` prints, or another of Terraform's files that is mistaken for
/// those.
bool is_terraform(const InputFile& file);

bool is_terraform_plan(const InputFile& file);

/// What a state has, or what there will be after a plan, or with `before_plan` what the plan starts from.
/// Nothing if it has no resource of RabbitMQ's. Throws Error, with the command to run, for a file that cannot
/// tell.
std::optional<Topology> read_terraform(const InputFile& file, bool before_plan);

[[noreturn]] void fail_terraform_source(const std::string& name);

}  // namespace rabbitmq_graph
