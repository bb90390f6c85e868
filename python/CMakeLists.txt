# The package is put together in the build folder, where the tests import it. pip installs the component "python".
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.4 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/hairline)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp keywords.cpp)
target_link_libraries(_core PRIVATE api)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
foreach(file __init__.py py.typed)
  configure_file(hairline/${file} ${package}/${file} COPYONLY)
endforeach()
nanobind_add_stub(hairline-python MODULE hairline._core OUTPUT ${package}/_core.pyi
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS _core)

install(TARGETS _core LIBRARY DESTINATION hairline COMPONENT python EXCLUDE_FROM_ALL)
install(FILES hairline/__init__.py hairline/py.typed ${package}/_core.pyi DESTINATION hairline COMPONENT python
        EXCLUDE_FROM_ALL)
