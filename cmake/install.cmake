include(GNUInstallDirs)

add_executable(write-manuals src/cli/manuals_main.cpp)
target_link_libraries(write-manuals PRIVATE rabbitmq_graph)
set(manuals rabbitmq-graph.1 rabbitmq-graph.bash _rabbitmq-graph rabbitmq-graph.fish)
add_custom_command(OUTPUT ${manuals} COMMAND write-manuals DEPENDS write-manuals)
add_custom_target(manuals ALL DEPENDS ${manuals})

# Libraries from another prefix, such as conda's or Homebrew's, must still be found once installed.
set_target_properties(rabbitmq-graph PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS rabbitmq-graph)
install(FILES "${PROJECT_BINARY_DIR}/rabbitmq-graph.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/rabbitmq-graph.bash" RENAME rabbitmq-graph
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${PROJECT_BINARY_DIR}/_rabbitmq-graph" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES "${PROJECT_BINARY_DIR}/rabbitmq-graph.fish"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The rabbitmq-graph maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Discovers a RabbitMQ or ActiveMQ topology, draws it, and checks it in CI.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What no linker shows: Graphviz loads its plugins, which come with the graphviz package, and text needs a font.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-cjk")
include(CPack)
