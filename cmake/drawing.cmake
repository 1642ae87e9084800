find_package(PNG REQUIRED)
pkg_check_modules(graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
target_link_libraries(rabbitmq_graph PRIVATE PkgConfig::graphviz PNG::PNG)
