# One library for each folder, so that the linker enforces who may use whom (docs/architecture.md).
function(sandreel_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;PUBLIC;PRIVATE")
  list(TRANSFORM module_SOURCES PREPEND ${name}/)
  add_library(${name} STATIC ${module_SOURCES})
  target_link_libraries(${name} PUBLIC sandreel_options ${module_PUBLIC} PRIVATE ${module_PRIVATE})
endfunction()

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/presets/*.toml ${PROJECT_SOURCE_DIR}/assets/*.mp4)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/support/embed.cmake
  DEPENDS ${embedded_paths} support/embed.cmake
  COMMENT "Embedding shaders, presets and the demo"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION TRUE)

# Highway makes each of these include itself.
set_source_files_properties(
  draw/cpu_renderer.cpp field/signed_distance.cpp field/stencils.cpp sim/dem_kernels.cpp
  sim/field_sampling.cpp sim/neighbours.cpp sim/steering.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION TRUE)

sandreel_module(support SOURCES embedded.cpp folders.cpp parallel.cpp text.cpp PUBLIC fmt::fmt glm::glm PRIVATE TBB::tbb)
target_sources(support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)

sandreel_module(params SOURCES params.cpp preset.cpp table.cpp PUBLIC support PRIVATE tomlplusplus::tomlplusplus)

add_library(snapshot INTERFACE)
target_link_libraries(snapshot INTERFACE params)

sandreel_module(field
  SOURCES density.cpp exposure.cpp grid.cpp poisson.cpp signed_distance.cpp stencils.cpp target.cpp wind.cpp
  PUBLIC params PRIVATE PkgConfig::highway)

sandreel_module(sim
  SOURCES boids.cpp cell_guide.cpp cell_sort.cpp dem.cpp dem_kernels.cpp field_sampling.cpp flock.cpp grains.cpp
          meddling.cpp neighbours.cpp population.cpp sand.cpp simulation.cpp stability.cpp steering.cpp
          stepping.cpp stir.cpp world.cpp
  PUBLIC field snapshot PRIVATE PkgConfig::highway)

sandreel_module(libav
  SOURCES byte_source.cpp decoder.cpp demuxer.cpp filter_graph.cpp handles.cpp sound_reader.cpp
  PUBLIC support PkgConfig::ffmpeg)

sandreel_module(media
  SOURCES beat_track.cpp frame_maker.cpp frame_reader.cpp mpv_session.cpp player.cpp repairs.cpp
          sound_libraries.cpp stamp.cpp video.cpp
  PUBLIC libav Threads::Threads PRIVATE PkgConfig::mpv ${CMAKE_DL_LIBS})

sandreel_module(engine
  SOURCES colouring.cpp contact_survey.cpp engine.cpp governor.cpp inspection.cpp offline.cpp playhead.cpp
          target_cache.cpp worker.cpp
  PUBLIC sim media)

sandreel_module(draw
  SOURCES cpu_renderer.cpp framing.cpp gl_canvas.cpp gl_object.cpp gl_renderer.cpp overlay.cpp palettes.cpp sprites.cpp
  PUBLIC snapshot glad PRIVATE PkgConfig::highway)

sandreel_module(output
  SOURCES dump_writer.cpp film_format.cpp film_writer.cpp gzip.cpp live_sound.cpp muxer.cpp numbered_names.cpp
          output_file.cpp picture_converter.cpp png_writer.cpp recorder.cpp sound_encoder.cpp sound_track.cpp
          stored_settings.cpp video_writer.cpp
  PUBLIC snapshot libav PRIVATE ZLIB::ZLIB)

sandreel_module(job
  SOURCES files.cpp film_plan.cpp interrupt.cpp notices.cpp preset_store.cpp render_job.cpp window.cpp
  PUBLIC draw engine output SDL2::SDL2)

sandreel_module(ui
  SOURCES file_dialog.cpp fonts.cpp gui.cpp input_feed.cpp keys.cpp layer_cache.cpp notes.cpp panel.cpp
          plots_tab.cpp record_tab.cpp theme.cpp timeline.cpp tune_tab.cpp views_tab.cpp widgets.cpp
  PUBLIC draw SDL2::SDL2 PRIVATE sandreel_imgui Fontconfig::Fontconfig)

sandreel_module(viewer
  SOURCES background_dump.cpp capture.cpp default_name.cpp exporter.cpp messages.cpp opener.cpp painter.cpp
          play_log.cpp playback.cpp pointer.cpp readings.cpp recent_files.cpp render_call.cpp screenshots.cpp
          stage.cpp transport_control.cpp tuning.cpp viewer.cpp
  PUBLIC job ui PRIVATE tomlplusplus::tomlplusplus)

sandreel_module(app
  SOURCES bench.cpp command_line.cpp flag_values.cpp progress.cpp render.cpp
  PUBLIC viewer PRIVATE CLI11::CLI11)
target_compile_definitions(app PRIVATE SANDREEL_VERSION="${PROJECT_VERSION}")

add_executable(sandreel app/main.cpp)
target_link_libraries(sandreel PRIVATE app)
set_target_properties(sandreel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
