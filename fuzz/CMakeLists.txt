# Only Clang can link these, in the build of 'make fuzz'. Other builds list them for clang-tidy.
add_library(fuzz OBJECT fuzz.cpp)
target_link_libraries(fuzz PUBLIC core)
target_link_options(fuzz INTERFACE -fsanitize=fuzzer)

function(hairline_fuzz name)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE fuzz ${ARGN})
endfunction()

hairline_fuzz(values camera)
hairline_fuzz(srt media)
hairline_fuzz(metadata camera labels)
hairline_fuzz(model graph runtime)
hairline_fuzz(reconstruction camera)
hairline_fuzz(labels labels)
hairline_fuzz(survey report)
hairline_fuzz(settings train)

# Coverage guides the fuzzer but slows pixel loops, so only the layers that hold readers report it.
if(HAIRLINE_SANITIZE MATCHES address)
  foreach(layer core media camera labels graph runtime report)
    target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  set_property(SOURCE ../src/measure/standard.cpp ../src/survey/site.cpp ../src/train/recipe.cpp
                      ../src/train/box_recipe.cpp DIRECTORY .. APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
