find_package(Catch2 REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE rabbitmq_graph)
# The tests' own code is not worth optimising, and compiles several times faster without.
target_compile_options(unit-tests PRIVATE -O0)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(unit-tests PRIVATE unit/catch2_main.cpp)
  target_link_libraries(unit-tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(unit-tests PRIVATE Catch2::Catch2WithMain)
endif()
add_test(NAME unit COMMAND unit-tests)
