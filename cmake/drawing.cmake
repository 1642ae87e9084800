find_package(PNG REQUIRED)
pkg_check_modules(graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
target_link_libraries(rabbitmq_graph PRIVATE PkgConfig::graphviz PNG::PNG)

# The page of --format=html, as one string. Its modules are joined, each after those that it imports.
function(embed_page)
  set(folder "${PROJECT_SOURCE_DIR}/formats/html")
  file(GLOB page_sources "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_sources})
  foreach(module address dom model highlight camera detail overview panel search main)
    file(READ "${folder}/${module}.js" source)
    string(APPEND script "\n${source}")
  endforeach()
  string(REGEX REPLACE "\nimport [^\n]*" "" script "${script}")
  string(REPLACE "\nexport " "\n" script "${script}")
  file(READ "${folder}/page.css" style)
  file(READ "${folder}/page.html" page)
  string(CONFIGURE "${page}" page @ONLY)
  file(CONFIGURE OUTPUT generated/page_template.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
inline constexpr std::string_view page_template = R"page(@page@)page";
]])
endfunction()

embed_page()

