# libhairline, which shows only include/hairline, and what `cmake --install` puts beside it.
include(CMakePackageConfigHelpers)

file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.cpp)
list(FILTER api_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(api OBJECT ${api_sources})
target_include_directories(api PUBLIC include)
target_link_libraries(api PUBLIC pipeline)

add_library(library SHARED)
add_library(hairline::hairline ALIAS library)
target_link_libraries(library PRIVATE api)
target_link_options(library PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(library INTERFACE cxx_std_17)
set_target_properties(library PROPERTIES OUTPUT_NAME hairline EXPORT_NAME hairline VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# A linker with its own system root does not follow the library's path to what that needs.
target_link_options(library INTERFACE LINKER:-rpath-link,${dependency_folder})
# The user's compiler may come with a C++ library that is older than the one that this needs.
if(EXISTS ${dependency_folder}/libstdc++.so)
  target_link_libraries(library INTERFACE $<INSTALL_INTERFACE:${dependency_folder}/libstdc++.so>)
endif()

set(package_folder lib/cmake/hairline)
write_basic_package_version_file(hairlineConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS library EXPORT hairline LIBRARY DESTINATION lib)
install(DIRECTORY include/hairline DESTINATION include)
install(EXPORT hairline NAMESPACE hairline:: FILE hairlineConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/hairlineConfigVersion.cmake DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION share/doc/hairline)
