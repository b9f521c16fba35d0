cmake_minimum_required(VERSION 3.25)
project(sandreel VERSION 0.3.0 DESCRIPTION "Plays any video as a live simulation of sand" LANGUAGES C CXX)

option(SANDREEL_TESTS "Build the tests" OFF)
option(SANDREEL_ASSERTIONS "Check invariants, and stop at any OpenGL error" OFF)
option(SANDREEL_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Each module is compiled as one file, which halves the time. Private names must differ within a module.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each module as one file")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON) # a module need not wait for those that it uses
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(sandreel_options INTERFACE)
target_include_directories(sandreel_options INTERFACE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}) # the latter for the text that C++ shares with GLSL
set(SANDREEL_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
  -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2 CACHE INTERNAL "scripts/lint reads these too")
target_compile_options(sandreel_options INTERFACE ${SANDREEL_WARNINGS}
  -fno-math-errno -fno-trapping-math # lets loops with sqrt or a comparison be vectorised
  $<$<BOOL:${SANDREEL_WERROR}>:-Werror>)
if(SANDREEL_ASSERTIONS)
  # {fmt}'s own stay off: with them, GCC 12 sees an overflow in it that is not there.
  target_compile_options(sandreel_options INTERFACE -UNDEBUG "-DFMT_ASSERT(condition,message)=(void)0")
endif()

string(TOLOWER ${CMAKE_SYSTEM_NAME} system) # the folder in src/platform
if(WIN32)
  enable_language(RC)
  target_compile_definitions(sandreel_options INTERFACE SDL_MAIN_HANDLED)
  target_compile_options(sandreel_options INTERFACE -Wa,-mbig-obj)
  target_link_options(sandreel_options INTERFACE -Wl,--stack,8388608) # as on Linux
  configure_file(assets/desktop/sandreel.rc.in sandreel.rc @ONLY)
  add_library(resources OBJECT ${PROJECT_BINARY_DIR}/sandreel.rc)
  set(windows_resources $<TARGET_OBJECTS:resources>)
endif()

include(third_party/libraries.cmake)
add_subdirectory(src)
if(NOT WIN32)
  include(assets/desktop/packaging.cmake)
endif()

if(SANDREEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
