cmake_minimum_required(VERSION 3.22)
project(rabbitmq-graph VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "Draws who sends what to whom through a message broker")

option(RABBITMQ_GRAPH_TESTS "Build the unit tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies in plain std::string assignments (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()

file(GLOB_RECURSE library_sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS src/*.cpp formats/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "^src/cli/(manuals_)?main\\.cpp$")
add_library(rabbitmq_graph STATIC ${library_sources})
target_include_directories(rabbitmq_graph PUBLIC include src PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(rabbitmq_graph PRIVATE RABBITMQ_GRAPH_VERSION="${PROJECT_VERSION}")

# With CMAKE_UNITY_BUILD the library is compiled as four files, so that the templates that its sources share are
# parsed and optimised four times and no more. The four take about equally long.
set_target_properties(rabbitmq_graph PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(unit "sources|parse|wiki" "flow|check|diff" "views|layout|formats|support" "cli|tap|model|io")
  set(members ${library_sources})
  list(FILTER members INCLUDE REGEX "^(src/)?(${unit})/")
  string(MAKE_C_IDENTIFIER "${unit}" name)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP "${name}")
endforeach()
include(cmake/dependencies.cmake)
include(cmake/drawing.cmake)

add_executable(rabbitmq-graph src/cli/main.cpp)
target_link_libraries(rabbitmq-graph PRIVATE rabbitmq_graph)
include(cmake/install.cmake)

if(RABBITMQ_GRAPH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
