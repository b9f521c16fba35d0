find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
set(CMAKE_UNITY_BUILD ON) # for the linter too

add_library(core_kit STATIC kit/dump.cpp kit/either_solver.cpp kit/pictures.cpp kit/plain_dem.cpp)
target_include_directories(core_kit PUBLIC .)
target_link_libraries(core_kit PUBLIC bare_platform trial PkgConfig::highway GTest::gmock GTest::gtest_main rapidcheck)
# The code under test is optimised; the tests themselves should build quickly.
target_compile_options(core_kit PUBLIC -O1)

add_library(program_kit STATIC kit/desktop.cpp kit/media.cpp kit/music.cpp kit/process.cpp kit/viewing.cpp kit/${system}/process.cpp)
target_link_libraries(program_kit PUBLIC app core_kit PkgConfig::controllers PkgConfig::gio)
target_compile_definitions(program_kit PUBLIC SANDREEL_SOURCE="${PROJECT_SOURCE_DIR}" SANDREEL_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(program_kit sandreel)
if(WIN32)
  # These include Windows' header, which has macros for many plain words.
  set_source_files_properties(control_test.cpp kit/windows/process.cpp windows_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION TRUE)
  configure_file(kit/windows/sandreel.in sandreel @ONLY)
  target_compile_definitions(program_kit PUBLIC SANDREEL_PROGRAM="${CMAKE_CURRENT_BINARY_DIR}/sandreel"
    SANDREEL_EXECUTABLE="$<TARGET_FILE:sandreel_console>" SANDREEL_FAKE_CAMERA="" SANDREEL_SLOW_SWAP="")
  set(CMAKE_CROSSCOMPILING_EMULATOR wine)
  foreach(helper ffmpeg yt-dlp)
    add_executable(${helper} kit/windows/relay.cpp ${windows_resources})
    target_link_libraries(${helper} PRIVATE program_kit)
  endforeach()
  set(serial RUN_SERIAL TRUE) # they share one desktop
  set(offline_sources windows_test.cpp)
  set(live_sources windows_desktop_test.cpp)
else()
  add_library(slow_swap MODULE kit/slow_swap.cpp)
  add_library(wine_exit MODULE EXCLUDE_FROM_ALL kit/wine_exit.cpp) # for the linter; scripts/test-windows builds its own
  add_library(fake_camera MODULE kit/fake_camera.cpp)
  target_compile_options(fake_camera PRIVATE -fno-sanitize=all)
  add_library(fake_gpu MODULE kit/fake_gpu.cpp)
  target_link_libraries(fake_gpu PRIVATE glad PkgConfig::egl SDL2::SDL2)
  target_compile_options(fake_gpu PRIVATE -fno-sanitize=all)
  target_link_libraries(program_kit PUBLIC PkgConfig::sound)
  target_compile_definitions(program_kit PUBLIC SANDREEL_PROGRAM="$<TARGET_FILE:sandreel>" SANDREEL_EXECUTABLE=SANDREEL_PROGRAM
    SANDREEL_SLOW_SWAP="$<TARGET_FILE:slow_swap>" SANDREEL_FAKE_GPU="$<TARGET_FILE:fake_gpu>"
    SANDREEL_FAKE_CAMERA="$<TARGET_FILE:fake_camera>")
  add_dependencies(program_kit fake_camera fake_gpu slow_swap)
  # These need Linux's packages, or stand-ins for its devices and its desktop.
  set(offline_sources gpu_program_test.cpp install_test.cpp)
  set(live_sources desktop_test.cpp faults_test.cpp first_minute_test.cpp gpu_window_test.cpp listening_test.cpp
    performing_test.cpp streaming_test.cpp waiting_test.cpp)
endif()

function(sandreel_tests name kit)
  cmake_parse_arguments(PARSE_ARGV 2 tests "" FILTER "SOURCES;PROPERTIES")
  add_executable(${name} ${tests_SOURCES} ${windows_resources})
  target_link_libraries(${name} PRIVATE ${kit})
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 TEST_FILTER "${tests_FILTER}" PROPERTIES LABELS ${name} ${tests_PROPERTIES})
endfunction()

# The check program runs these too.
add_library(law_tests OBJECT boids_test.cpp dem_test.cpp gpu_driver_test.cpp gpu_test.cpp verification_test.cpp)
target_link_libraries(law_tests PUBLIC core_kit)

# Every object of these modules is linked, so none of them can come to need libmpv, FFmpeg or SDL unnoticed.
sandreel_tests(core_tests "law_tests;core_kit"
  SOURCES channel_test.cpp dye_test.cpp engine_test.cpp field_test.cpp flock_test.cpp heap_test.cpp follow_test.cpp lab_test.cpp light_test.cpp
          pacing_test.cpp pour_test.cpp sand_test.cpp show_test.cpp transition_test.cpp worker_test.cpp)
set_target_properties(core_tests PROPERTIES
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,trial,draw,engine,gpu,opengl,solver,pour,population,boids,dem,particles,field,params,support")

# These run again on the GPU solver. The others count on the CPU's own means, or take too long in software.
set(gpu_laws "Verification.*:DemKernels.Follow*:Steering.*")
set(gpu_scenes "Dye.NoGrain*:Dye.ACut*:Dye.APan*:Dye.ALoose*:Sand.Surplus*:Sand.GrainsThatAreLeaving*:Pour.EveryGrain*:Pour.SandForACut*:Pour.AGrainKnows*:Flock.Trails*:Sliders.Weightless*:Loupe.ItsSample*:Ball.InAPause*:UnsafeSteps.*:Closings.OnEither*")
set(not_on_gpu "Verification.AHeapIs*")
gtest_discover_tests(core_tests DISCOVERY_TIMEOUT 60 TEST_PREFIX OnGpu. TEST_LIST on_gpu
  TEST_FILTER "${gpu_laws}:${gpu_scenes}-${not_on_gpu}" PROPERTIES LABELS on_gpu ENVIRONMENT SANDREEL_TEST_SOLVER=gpu
  ENVIRONMENT_MODIFICATION LP_NUM_THREADS=set:0) # llvmpipe is quicker at small dispatches with no threads

sandreel_tests(offline_tests "program_kit;PkgConfig::lcms"
  SOURCES auto_test.cpp bench_test.cpp corrections_test.cpp directing_test.cpp document_test.cpp draw_test.cpp film_test.cpp
          control_test.cpp footage_test.cpp formats_test.cpp key_test.cpp music_test.cpp pages_test.cpp
          inputs_test.cpp outputs_test.cpp params_test.cpp render_test.cpp seek_test.cpp
          sources_test.cpp stored_test.cpp system_test.cpp ${offline_sources})

# These play in real time. Those that judge timing have the machine to themselves.
set(timed "InRealTime.*:InStep.*:Handover.*:ViewingWhite.FrozenOrHidden*")
sandreel_tests(live_tests program_kit FILTER "-${timed}" PROPERTIES ${serial}
  SOURCES handover_test.cpp in_step_test.cpp player_test.cpp recording_test.cpp window_test.cpp ${live_sources})
gtest_discover_tests(live_tests DISCOVERY_TIMEOUT 60 TEST_LIST timed_tests TEST_FILTER "${timed}"
  PROPERTIES LABELS timed_tests RUN_SERIAL TRUE)

if(WIN32)
  return()
endif()

find_package(benchmark REQUIRED)
add_executable(stage_benchmarks bench/stages.cpp)
target_link_libraries(stage_benchmarks PRIVATE solver draw benchmark::benchmark_main)

add_executable(film_steps bench/film_steps.cpp)
target_link_libraries(film_steps PRIVATE engine media store)

add_executable(gpu_check bench/gpu_check.cpp)
target_link_libraries(gpu_check PRIVATE law_tests core_kit)
target_compile_definitions(gpu_check PRIVATE SANDREEL_GPU_CHECKS="${gpu_laws}:Gpu*:Switching.*-${not_on_gpu}")
