find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(liblzf REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_library(OPENCV_calib3d_LIBRARY opencv_calib3d REQUIRED)
include(GoogleTest)

add_library(voxelscope_test_support STATIC
  support/clouds.cpp support/drives.cpp support/e57_file.cpp support/files.cpp support/rigs.cpp support/scenes.cpp
  support/sparse.cpp support/writers.cpp)
target_link_libraries(voxelscope_test_support PUBLIC voxelscope_kernels GTest::gtest GTest::gmock fmt::fmt)
target_compile_definitions(voxelscope_test_support PRIVATE VOXELSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
voxelscope_compile_settings(voxelscope_test_support)

add_library(voxelscope_fuzz_targets STATIC fuzz/source_targets.cpp fuzz/targets.cpp)
target_link_libraries(voxelscope_fuzz_targets PUBLIC voxelscope_core ZLIB::ZLIB)
voxelscope_compile_settings(voxelscope_fuzz_targets)
voxelscope_quick_to_build(voxelscope_fuzz_targets)
if(VOXELSCOPE_SANITIZE MATCHES fuzzer)
  add_executable(voxelscope-fuzz fuzz/main.cpp)
  target_link_libraries(voxelscope-fuzz PRIVATE voxelscope_fuzz_targets -fsanitize=fuzzer)
endif()

add_library(voxelscope_old_driver SHARED support/old_driver.cpp)
set_target_properties(voxelscope_old_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/old-driver)

add_executable(voxelscope-tests
  app/cli_bench_test.cpp
  app/cli_drive_test.cpp
  app/cli_engine_test.cpp
  app/cli_fault_test.cpp
  app/cli_gate_test.cpp
  app/cli_lab_test.cpp
  app/cli_points_test.cpp
  app/cli_program_test.cpp
  app/cli_reference_test.cpp
  app/cli_report_test.cpp
  app/cli_sparse_test.cpp
  app/cli_test.cpp
  core/base_test.cpp
  core/bev/backends_test.cpp
  core/bev/display_test.cpp
  core/bev/input_test.cpp
  core/bev/rig_check_test.cpp
  core/bev/study_test.cpp
  core/cloud_test.cpp
  core/geometry_test.cpp
  core/image/backends_test.cpp
  core/image/display_test.cpp
  core/image/filters_test.cpp
  core/io/drive_test.cpp
  core/io/e57_test.cpp
  core/io/format_table_test.cpp
  core/io/fuzz_inputs_test.cpp
  core/io/jpeg_test.cpp
  core/io/las_test.cpp
  core/io/mapped_file_test.cpp
  core/io/open_and_save_test.cpp
  core/io/other_formats_test.cpp
  core/io/pcd_test.cpp
  core/io/ply_test.cpp
  core/io/png_test.cpp
  core/io/real_files_test.cpp
  core/io/recording_test.cpp
  core/io/records_test.cpp
  core/io/text_test.cpp
  core/io/units_test.cpp
  core/lab/course_test.cpp
  core/lab/language_test.cpp
  core/lab/simulator_test.cpp
  core/lessons_test.cpp
  core/normals/advice_test.cpp
  core/normals/backends_test.cpp
  core/normals/compare_test.cpp
  core/normals/display_test.cpp
  core/normals/estimator_test.cpp
  core/normals/exact_backends_test.cpp
  core/normals/inspect_test.cpp
  core/normals/methods_test.cpp
  core/normals/motion_test.cpp
  core/normals/open3d_test.cpp
  core/normals/orientation_test.cpp
  core/normals/pcl_test.cpp
  core/normals/quality_test.cpp
  core/normals/rules_test.cpp
  core/normals/sides_test.cpp
  core/normals/study_test.cpp
  core/normals/sweep_test.cpp
  core/normals/tiling_test.cpp
  core/normals/truth.cpp
  core/samples_test.cpp
  core/sparse/backends_test.cpp
  core/sparse/graph_test.cpp
  core/sparse/input_test.cpp
  core/sparse/report_test.cpp
  core/timing_test.cpp
  kernels/gpu_test.cpp
  kernels/gpu_tiling_test.cpp
  main.cpp
  promises/command_line_test.cpp
  promises/studies_test.cpp)
target_link_libraries(voxelscope-tests PRIVATE voxelscope_test_support voxelscope_fuzz_targets hwy::hwy liblzf::liblzf nlohmann_json::nlohmann_json voxelscope_opencv ${OPENCV_calib3d_LIBRARY})
target_precompile_headers(voxelscope-tests PRIVATE <gmock/gmock.h> <filesystem> <fmt/format.h>)
add_dependencies(voxelscope-tests voxelscope-cli voxelscope_old_driver)
voxelscope_compile_settings(voxelscope-tests)
target_compile_options(voxelscope-tests PRIVATE -O0)
gtest_discover_tests(voxelscope-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -GpuFault.* PROPERTIES TIMEOUT 600)

if(VOXELSCOPE_WITH_CUDA)
  target_sources(voxelscope-tests PRIVATE kernels/device_frames_test.cpp kernels/gpu_fault_test.cpp kernels/nvrtc_test.cpp kernels/portable_products_test.cpp)
  target_include_directories(voxelscope-tests SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  # They fill the card, so nothing may run beside them.
  gtest_discover_tests(voxelscope-tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuFault.* PROPERTIES TIMEOUT 600 RUN_SERIAL ON)
endif()

add_test(NAME Build.ChoosesCodeForTheCards COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/architectures.cmake)
add_test(NAME Build.TurnsToCondaWhereAptLacksAPackage COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/apt-or-conda)

if(TARGET voxelscope_library)
  add_dependencies(voxelscope-tests desktop-files)
  add_test(NAME Install.ServesAProjectFromOutside
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/install-and-use ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()

if(TARGET voxelscope_python)
  foreach(part bev_chain bev_rules bev_scene diagnosis gpu manual module sparse_nets)
    add_test(NAME Python.${part} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python
      COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider test_${part}.py)
    set_tests_properties(Python.${part} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in"
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;VOXELSCOPE_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  endforeach()
endif()

if(NOT VOXELSCOPE_GUI)
  return()
endif()

find_package(Qt6 REQUIRED COMPONENTS OpenGLWidgets Test)
add_executable(voxelscope-window-tests
  app/window_bev_test.cpp
  app/window_drive_test.cpp
  app/window_driver.cpp
  app/window_figure_test.cpp
  app/window_gl_fault_test.cpp
  app/window_gpu_fault_test.cpp
  app/window_help_test.cpp
  app/window_history_test.cpp
  app/window_image_test.cpp
  app/window_import_test.cpp
  app/window_inspect_test.cpp
  app/window_keeping_test.cpp
  app/window_lab_test.cpp
  app/window_learn_test.cpp
  app/window_main.cpp
  app/window_program_test.cpp
  app/window_quality_test.cpp
  app/window_sparse_test.cpp
  app/window_study_test.cpp
  app/window_undo_test.cpp
  app/window_view_test.cpp
  app/window_work_test.cpp)
target_link_libraries(voxelscope-window-tests PRIVATE voxelscope_gui voxelscope_test_support Qt6::OpenGLWidgets Qt6::Test)
target_precompile_headers(voxelscope-window-tests PRIVATE <gmock/gmock.h> <fmt/format.h> <QTest> ${VOXELSCOPE_QT_HEADERS})
target_link_options(voxelscope-window-tests PRIVATE
  LINKER:--export-dynamic-symbol=glXMakeCurrent,--export-dynamic-symbol=glXMakeContextCurrent)
add_dependencies(voxelscope-window-tests voxelscope)
voxelscope_compile_settings(voxelscope-window-tests)
target_compile_options(voxelscope-window-tests PRIVATE -O0)
add_test(NAME Window COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/on-virtual-display $<TARGET_FILE:voxelscope-window-tests>)
set_tests_properties(Window PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500 ENVIRONMENT "QT_QPA_PLATFORM=xcb;QT_SCALE_FACTOR=1" RUN_SERIAL ON)
add_test(NAME Wayland COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/under-wayland $<TARGET_FILE:voxelscope>)
set_tests_properties(Wayland PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
if(VOXELSCOPE_SANITIZE)
  foreach(program voxelscope voxelscope-window-tests)
    target_sources(${program} PRIVATE app/keep_libraries_loaded.cpp)
  endforeach()
  set_tests_properties(Window PROPERTIES TIMEOUT 2700)
  # The leak check can misjudge where a loaded library's thread-local storage lies, and crash on reading it.
  set_property(TEST Window APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0
    "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/app/library-leaks.supp':print_suppressions=0")
endif()
