# A static library of the sources in src/<name>. The *_test.cpp files beside them go to the test programs.
function(hairline_layer name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src)
  target_compile_definitions(${name} PUBLIC HAIRLINE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Compiles `file` into `target`, where `std::string_view hairline::embedded::<name>()` returns it.
function(hairline_embed target name file)
  set(path ${PROJECT_SOURCE_DIR}/${file})
  set(source ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${path})
  target_sources(${target} PRIVATE ${source})
endfunction()
