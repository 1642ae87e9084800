#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/declared/kubernetes.hpp"

namespace rabbitmq_graph {

/// Whether text that nobody named as definitions has their marks. Other programs' settings have lists called
/// `queues` or `permissions` too. The text may be broken, or lie inside YAML.
bool looks_like_definitions(std::string_view text);

/// Adds a topology for each definitions text in a ConfigMap or a Secret.
void read_embedded_definitions(const Manifest& manifest, const std::string& default_vhost,
                               std::vector<Topology>& found);

/// Whether it is a chart's values with Bitnami's `extraSecrets`, at the top or under a subchart's name.
bool has_chart_secrets(const InputFile& file);

/// Adds a topology for each definitions text there.
void read_chart_definitions(const InputFile& file, const std::string& default_vhost,
                            std::vector<Topology>& found);

}  // namespace rabbitmq_graph
