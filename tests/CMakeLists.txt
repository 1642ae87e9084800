add_library(fuzz-targets STATIC fuzz/targets.cpp)
target_link_libraries(fuzz-targets PUBLIC rabbitmq_graph Threads::Threads)
target_compile_definitions(fuzz-targets PUBLIC RABBITMQ_GRAPH_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz-targets PRIVATE -O0)

# Only the fuzz preset builds this, since it needs Clang.
add_executable(fuzz-readers EXCLUDE_FROM_ALL fuzz/main.cpp)
target_link_libraries(fuzz-readers PRIVATE fuzz-targets)
target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)

find_package(Catch2 REQUIRED)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE rabbitmq_graph fuzz-targets)
# The tests' own code is not worth optimising, and compiles several times faster without.
target_compile_options(unit-tests PRIVATE -O0)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(unit-tests PRIVATE unit/catch2_main.cpp)
  set_source_files_properties(unit/catch2_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(unit-tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(unit-tests PRIVATE Catch2::Catch2WithMain)
endif()
add_test(NAME unit COMMAND unit-tests)
