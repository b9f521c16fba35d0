set(bare_platform platform/${system}/headless_gl.cpp platform/${system}/memory.cpp)

# One library for each folder, so that the linker enforces who may use whom (docs/architecture.md).
function(sandreel_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp ${name}/${system}/*.cpp)
  list(REMOVE_ITEM sources app/main.cpp ${bare_platform})
  if(NOT sources) # only headers
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE sandreel_options ${module_PUBLIC})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC sandreel_options ${module_PUBLIC} PRIVATE ${module_PRIVATE})
endfunction()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*.mp4
  ${PROJECT_SOURCE_DIR}/assets/*.toml ${PROJECT_SOURCE_DIR}/assets/previews/*.jpg
  ${PROJECT_SOURCE_DIR}/assets/desktop/*.bmp)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/support/embed.cmake
  DEPENDS ${embedded_paths} support/embed.cmake
  COMMENT "Embedding shaders, presets, the icon and the demo"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION TRUE)

# Highway makes each of these include itself.
set(kernels
  boids/steering.cpp dem/kernels.cpp draw/rasteriser.cpp draw/stamps.cpp field/signed_distance.cpp
  field/stencils.cpp particles/field_sampling.cpp particles/neighbours.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION TRUE)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  # Otherwise each vector is kept in memory and checked, which makes a step some 50 times as slow.
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
    "-O2;-fno-sanitize-address-use-after-scope;-fno-sanitize=alignment,null,object-size,pointer-overflow")
endif()
# Xlib has its own Display and Window.
set_source_files_properties(platform/linux/desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION TRUE)

# These link without libmpv, FFmpeg or SDL, and a test holds them to that.
sandreel_module(support PUBLIC fmt::fmt glm::glm Threads::Threads PRIVATE TBB::tbb)
target_sources(support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
sandreel_module(params PUBLIC support PRIVATE tomlplusplus::tomlplusplus)
sandreel_module(snapshot PUBLIC params)
sandreel_module(source PUBLIC support)
sandreel_module(field PUBLIC params PRIVATE PkgConfig::highway)
sandreel_module(particles PUBLIC field snapshot PRIVATE PkgConfig::highway)
sandreel_module(dem PUBLIC particles PRIVATE PkgConfig::highway)
sandreel_module(boids PUBLIC particles PRIVATE PkgConfig::highway)
foreach(module dem boids) # their laws are written as plain products and sums, and Clang fuses few of those unasked
  target_compile_options(${module} PRIVATE -ffp-contract=fast)
endforeach()
sandreel_module(population PUBLIC particles)
sandreel_module(pour PUBLIC dem population)
foreach(module population pour) # or a loop `with_wide_vectors` might round by where the threads cut it
  target_compile_options(${module} PRIVATE -ffp-contract=off)
endforeach()
sandreel_module(solver PUBLIC boids pour PRIVATE bare_platform)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  # It takes the move of Particles, with an empty std::optional in it, for a read of that one's value.
  target_compile_options(particles PRIVATE -Wno-maybe-uninitialized)
  target_compile_options(solver PRIVATE -Wno-maybe-uninitialized)
endif()
sandreel_module(opengl PUBLIC support glad)
add_library(bare_platform STATIC ${bare_platform}) # what these need of the system
target_link_libraries(bare_platform PUBLIC opengl)
sandreel_module(gpu PUBLIC opengl solver)
sandreel_module(engine PUBLIC gpu source)
sandreel_module(draw PUBLIC field opengl snapshot PRIVATE PkgConfig::highway)
sandreel_module(trial PUBLIC draw engine)

sandreel_module(platform PUBLIC bare_platform SDL2::SDL2 PRIVATE Fontconfig::Fontconfig PkgConfig::gio PkgConfig::openal)
if(WIN32)
  target_link_libraries(bare_platform PRIVATE platform)
  target_link_libraries(platform PRIVATE ntdll shlwapi strmiids winmm)
else()
  target_link_libraries(bare_platform PRIVATE PkgConfig::egl)
  target_link_libraries(platform PRIVATE PkgConfig::portal PkgConfig::sound $<TARGET_NAME_IF_EXISTS:X11::X11>)
endif()
sandreel_module(web PUBLIC platform PRIVATE PkgConfig::curl PkgConfig::gio nlohmann_json::nlohmann_json)
sandreel_module(libav PUBLIC web PkgConfig::ffmpeg PRIVATE PkgConfig::heif)
sandreel_module(media PUBLIC libav source PkgConfig::mpv PRIVATE PkgConfig::lcms PkgConfig::pango)
sandreel_module(store PUBLIC params platform PRIVATE libav tomlplusplus::tomlplusplus ZLIB::ZLIB)
sandreel_module(dump PUBLIC snapshot platform PRIVATE ZLIB::ZLIB)
sandreel_module(film PUBLIC dump media store trial)
sandreel_module(document PUBLIC media snapshot store PRIVATE tomlplusplus::tomlplusplus)
sandreel_module(control PUBLIC document PRIVATE PkgConfig::controllers)
sandreel_module(ui PUBLIC control draw PRIVATE sandreel_imgui Fontconfig::Fontconfig)
sandreel_module(viewer PUBLIC film ui)
sandreel_module(app PUBLIC viewer PRIVATE CLI11::CLI11)
target_compile_definitions(app PRIVATE SANDREEL_VERSION="${PROJECT_VERSION}")

if(SANDREEL_ASSERTIONS)
  # These have no hot loops, and compile in a quarter less time.
  foreach(module app control document params platform store ui viewer web)
    target_compile_options(${module} PRIVATE -O1)
  endforeach()
endif()

function(sandreel_program name)
  add_executable(${name} ${ARGN} app/main.cpp)
  target_link_libraries(${name} PRIVATE app)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
if(WIN32)
  # A terminal takes sandreel.com first, and waits for it. A double click on sandreel.exe opens no console.
  sandreel_program(sandreel WIN32 ${windows_resources})
  sandreel_program(sandreel_console ${windows_resources})
  set_target_properties(sandreel_console PROPERTIES OUTPUT_NAME sandreel SUFFIX .com)
  add_dependencies(sandreel sandreel_console)
else()
  sandreel_program(sandreel)
endif()
