#pragma once

#include <string>
#include <vector>

#include "sources/input_file.hpp"

namespace rabbitmq_graph {

/// The files in a folder and below it that declare something for RabbitMQ, in the order of their paths.
/// Others are passed over, broken or not. Throws Error for a broken file that looks like ours, and past the
/// limits.
std::vector<InputFile> open_folder(const std::string& path);

}  // namespace rabbitmq_graph
