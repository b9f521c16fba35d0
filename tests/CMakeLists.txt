find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(test_kit STATIC kit/desktop.cpp kit/dump.cpp kit/media.cpp kit/pictures.cpp kit/plain_dem.cpp
  kit/process.cpp kit/viewing.cpp)
target_include_directories(test_kit PUBLIC .)
target_link_libraries(test_kit PUBLIC app PkgConfig::highway GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(test_kit PUBLIC
  SANDREEL_PROGRAM="$<TARGET_FILE:sandreel>" SANDREEL_SOURCE="${PROJECT_SOURCE_DIR}"
  SANDREEL_BUILD="${PROJECT_BINARY_DIR}")
# The code under test is optimised; the tests themselves had better build quickly.
target_compile_options(test_kit PUBLIC -O1)
add_dependencies(test_kit sandreel)

function(sandreel_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "SOURCES;PROPERTIES")
  add_executable(${name} ${tests_SOURCES})
  target_link_libraries(${name} PRIVATE test_kit)
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name} ${tests_PROPERTIES})
endfunction()

sandreel_tests(offline_tests
  SOURCES bench_test.cpp boids_test.cpp channel_test.cpp dem_test.cpp field_test.cpp film_test.cpp flock_test.cpp footage_test.cpp
          inputs_test.cpp install_test.cpp pacing_test.cpp params_test.cpp render_test.cpp sand_test.cpp stored_test.cpp
          verification_test.cpp)

# These play in real time, so each has the machine to itself.
sandreel_tests(live_tests
  SOURCES draw_test.cpp faults_test.cpp handover_test.cpp player_test.cpp recording_test.cpp window_test.cpp
  PROPERTIES RUN_SERIAL TRUE)

find_package(benchmark REQUIRED)
add_executable(stage_benchmarks bench/stages.cpp)
target_link_libraries(stage_benchmarks PRIVATE sim draw benchmark::benchmark_main)
