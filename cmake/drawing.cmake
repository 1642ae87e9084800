find_package(PNG REQUIRED)
pkg_check_modules(graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
target_link_libraries(rabbitmq_graph PRIVATE PkgConfig::graphviz PNG::PNG)

# The page of --format=html, as one string. Its modules are joined, with main.js last.
function(embed_page)
  set(folder "${PROJECT_SOURCE_DIR}/formats/html")
  file(GLOB page_sources CONFIGURE_DEPENDS "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_sources})
  file(GLOB modules "${folder}/*.js")
  list(REMOVE_ITEM modules "${folder}/main.js")
  foreach(module IN LISTS modules ITEMS "${folder}/main.js")
    file(READ "${module}" source)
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
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
inline constexpr std::string_view page_template = R"page(@page@)page";
#pragma GCC diagnostic pop
]])
endfunction()

embed_page()

