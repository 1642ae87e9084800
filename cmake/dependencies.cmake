find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libpcre2-8 librabbitmq pugixml sqlite3 yaml-cpp)

target_link_libraries(rabbitmq_graph
                      PUBLIC fmt::fmt nlohmann_json::nlohmann_json PkgConfig::libraries
                      PRIVATE CLI11::CLI11 CURL::libcurl Threads::Threads)
