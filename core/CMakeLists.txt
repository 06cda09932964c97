find_package(BZip2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Iconv REQUIRED)
find_package(liblzf REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

# PCL's package file and its filters and features libraries bring in VTK built for Qt 5, which cannot share a process
# with Qt 6. So its templates are compiled here, against pcl_common alone.
file(GLOB pcl_roots /usr/include/pcl-* /usr/local/include/pcl-*)
find_path(PCL_INCLUDE_DIR pcl/pcl_config.h PATHS ${pcl_roots} PATH_SUFFIXES pcl-1.15 pcl-1.14 pcl-1.13 REQUIRED)
find_library(PCL_COMMON_LIBRARY pcl_common REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)  # For FLANN's headers.

add_library(voxelscope_pcl OBJECT normals/pcl/pcl_icp.cpp normals/pcl/pcl_session.cpp)
target_include_directories(voxelscope_pcl PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(voxelscope_pcl SYSTEM PRIVATE ${PCL_INCLUDE_DIR})
target_compile_definitions(voxelscope_pcl PRIVATE PCL_NO_PRECOMPILE)
target_link_libraries(voxelscope_pcl PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX ${PCL_COMMON_LIBRARY} ${LZ4_LIBRARY})
# GCC 12 sees an overrun in vector code of Eigen's that never runs.
set_source_files_properties(normals/pcl/pcl_icp.cpp PROPERTIES COMPILE_OPTIONS -Wno-array-bounds)
voxelscope_compile_settings(voxelscope_pcl)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Images REQUIRED IMPORTED_TARGET libexif libpng libtiff-4>=4.5 libturbojpeg)
pkg_check_modules(Containers REQUIRED IMPORTED_TARGET liblz4 libzip libzstd sqlite3 yaml-cpp)
find_package(pugixml REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/crc.hpp REQUIRED)
find_library(BOOST_CONTEXT_LIBRARY boost_context REQUIRED)

# PROJ is loaded on demand, under the name that linking it would have recorded.
find_path(PROJ_INCLUDE_DIR proj.h REQUIRED)
find_library(PROJ_LIBRARY proj REQUIRED)
file(REAL_PATH ${PROJ_LIBRARY} proj_file)
string(REGEX MATCH "libproj\\.so\\.[0-9]+" VOXELSCOPE_PROJ_SONAME ${proj_file})
set(VOXELSCOPE_PROJ_SONAME ${VOXELSCOPE_PROJ_SONAME} PARENT_SCOPE)

# OpenCV's package file comes only with all of its modules, one of which is built for Qt 5.
find_path(OPENCV_INCLUDE_DIR opencv2/dnn.hpp PATH_SUFFIXES opencv4 REQUIRED)
add_library(voxelscope_opencv INTERFACE)
target_include_directories(voxelscope_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
foreach(module core dnn imgproc)
  find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
  target_link_libraries(voxelscope_opencv INTERFACE ${OPENCV_${module}_LIBRARY})
endforeach()

file(READ normals/open3d/worker.py OPEN3D_SCRIPT)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS normals/open3d/worker.py)
configure_file(normals/open3d/worker_script.hpp.in ${PROJECT_BINARY_DIR}/generated/core/normals/open3d/worker_script.hpp @ONLY)

file(READ io/torch_checkpoint.py TORCH_SCRIPT)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS io/torch_checkpoint.py)
configure_file(io/torch_checkpoint_script.hpp.in ${PROJECT_BINARY_DIR}/generated/core/io/torch_checkpoint_script.hpp @ONLY)

# The lab's course and prelude are compiled in, so that the command line can grade with no other file.
file(GLOB lab_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/resources/exercises/*/* ${PROJECT_SOURCE_DIR}/resources/lab/*)
foreach(file core/lab/simulator/calls.hpp ${lab_files})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  string(APPEND LAB_FILES "{\"${file}\", R\"lab(${text})lab\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
endforeach()
configure_file(lab/built_in_files.cpp.in built_in_files.cpp @ONLY)

set(sources
  base/child_process.cpp
  base/error.cpp
  base/leftovers.cpp
  base/loaded_library.cpp
  base/memory.cpp
  base/parallel.cpp
  base/parameter.cpp
  base/process.cpp
  base/python.cpp
  base/resources.cpp
  base/run_program.cpp
  base/tensor.cpp
  base/text.cpp
  base/time_limit.cpp
  bev/alignment/alignment.cpp
  bev/alignment/peak_search.cpp
  bev/alignment/sightings.cpp
  bev/backend.cpp
  bev/box_files.cpp
  bev/boxes.cpp
  bev/calibration.cpp
  bev/column_runs.cpp
  bev/cpu/lifting.cpp
  bev/cpu/lookup.cpp
  bev/cpu/pillars.cpp
  bev/display/box_marks.cpp
  bev/display/camera_pictures.cpp
  bev/display/rig_marks.cpp
  bev/display/scene_layer.cpp
  bev/display/stills.cpp
  bev/display/suggested_look.cpp
  bev/explain/borders.cpp
  bev/explain/explain.cpp
  bev/explain/guess.cpp
  bev/explain/turning.cpp
  bev/features.cpp
  bev/frame.cpp
  bev/frame_features.cpp
  bev/frame_weights.cpp
  bev/gather_table.cpp
  bev/ground.cpp
  bev/job.cpp
  bev/map_file.cpp
  bev/network/backbone.cpp
  bev/network/head.cpp
  bev/network/model.cpp
  bev/network/onnx_runtime.cpp
  bev/network/onnx_runtime_model.cpp
  bev/network/opencv_model.cpp
  bev/open_rig.cpp
  bev/opening.cpp
  bev/placing.cpp
  bev/probe.cpp
  bev/recorded_rig.cpp
  bev/reference.cpp
  bev/report/figures.cpp
  bev/report/frame_values.cpp
  bev/report/gate.cpp
  bev/report/json.cpp
  bev/report/page.cpp
  bev/report/report.cpp
  bev/report/text.cpp
  bev/request.cpp
  bev/rig.cpp
  bev/rig_check.cpp
  bev/rig_json.cpp
  bev/settings.cpp
  bev/study/study.cpp
  bev/surround.cpp
  bev/traits.cpp
  cloud/cloud.cpp
  cloud/coordinates.cpp
  cloud/damage.cpp
  cloud/length_unit.cpp
  cloud/merge.cpp
  cloud/missing_returns.cpp
  cloud/point_filter.cpp
  cloud/point_normals.cpp
  cloud/proj.cpp
  cloud/raw_cloud.cpp
  cloud/scan.cpp
  cloud/survey.cpp
  cloud/working_frame.cpp
  display/annotation.cpp
  display/clipping.cpp
  display/cloud_layer.cpp
  display/colour_scale.cpp
  display/layer.cpp
  display/map_picture.cpp
  display/orbit_camera.cpp
  display/principal_components.cpp
  display/still.cpp
  display/warp_access.cpp
  geometry/cell_sorter.cpp
  geometry/mesh.cpp
  geometry/point_tree.cpp
  geometry/principal_axes.cpp
  image/backend.cpp
  image/display/image_picture.cpp
  image/display/stills.cpp
  image/filter.cpp
  image/job.cpp
  image/opencv_converter.cpp
  image/pixel_owner.cpp
  image/report/figures.cpp
  image/report/json.cpp
  image/report/page.cpp
  image/report/report.cpp
  image/simd_converter.cpp
  image/simd_filter.cpp
  image/study/study.cpp
  image/test_images.cpp
  image/traits.cpp
  io/atomic_file.cpp
  io/bmp.cpp
  io/byte_source.cpp
  io/camera_file.cpp
  io/cloud_builder.cpp
  io/cloud_format.cpp
  io/column_names.cpp
  io/data_uri.cpp
  io/decompress.cpp
  io/depth_image.cpp
  io/drive/accumulate.cpp
  io/drive/drive.cpp
  io/drive/kitti_layout.cpp
  io/drive/pose_columns.cpp
  io/drive/poses.cpp
  io/drive/trajectory.cpp
  io/e57/e57_pages.cpp
  io/e57/e57_reader.cpp
  io/e57/e57_records.cpp
  io/folder.cpp
  io/format_table.cpp
  io/guarded_mapping.cpp
  io/image.cpp
  io/import_preview.cpp
  io/jpeg.cpp
  io/json_file.cpp
  io/las/las_header.cpp
  io/las/las_parts.cpp
  io/las/las_reader.cpp
  io/las/las_system.cpp
  io/las/las_writer.cpp
  io/line_reader.cpp
  io/mapped_file.cpp
  io/mesh_cloud.cpp
  io/mesh_reader.cpp
  io/not_a_cloud.cpp
  io/npy.cpp
  io/npy_cloud.cpp
  io/npy_header.cpp
  io/npz.cpp
  io/npz_reader.cpp
  io/open_cloud.cpp
  io/pcd_reader.cpp
  io/pdal_reader.cpp
  io/ply_reader.cpp
  io/png.cpp
  io/pnm.cpp
  io/point_arrays.cpp
  io/point_table.cpp
  io/pose_values.cpp
  io/ptx_reader.cpp
  io/pwn_reader.cpp
  io/pytorch_baseline.cpp
  io/raw_reader.cpp
  io/read_input.cpp
  io/record_table.cpp
  io/recording/bag_file.cpp
  io/recording/bag_folder.cpp
  io/recording/camera_messages.cpp
  io/recording/chunked_bag.cpp
  io/recording/cloud_messages.cpp
  io/recording/db3.cpp
  io/recording/mcap.cpp
  io/recording/message_reader.cpp
  io/recording/recording.cpp
  io/recording/ros1_bag.cpp
  io/recording/topics.cpp
  io/recording/transforms.cpp
  io/recording/whole_pages_vfs.cpp
  io/safetensors.cpp
  io/sweep_labels.cpp
  io/tensor_archive.cpp
  io/tensor_files.cpp
  io/text/cell_number.cpp
  io/text/decimal_marks.cpp
  io/text/number_rows.cpp
  io/text/plain_rows.cpp
  io/text/table_reader.cpp
  io/text/text_layout.cpp
  io/text/text_preamble.cpp
  io/text/text_rows.cpp
  io/text/text_sample.cpp
  io/text/utf8_text.cpp
  io/tiff.cpp
  io/vtk/legacy_reader.cpp
  io/vtk/vtk_values.cpp
  io/vtk/xml_reader.cpp
  lab/check.cpp
  lab/course.cpp
  lab/exercise.cpp
  lab/exercise_reader.cpp
  lab/export_program.cpp
  lab/finding.cpp
  lab/grades.cpp
  lab/kernel_text.cpp
  lab/launch.cpp
  lab/report.cpp
  lab/simulator/access_judge.cpp
  lab/simulator/code_map.cpp
  lab/simulator/counters.cpp
  lab/simulator/finding_log.cpp
  lab/simulator/memory.cpp
  lab/simulator/module.cpp
  lab/simulator/multiprocessor.cpp
  lab/simulator/race_detector.cpp
  lab/simulator/simulator.cpp
  lab/simulator/thread.cpp
  lab/study.cpp
  lab/trial.cpp
  lab/values.cpp
  lab/worker.cpp
  lessons/claims.cpp
  lessons/figures.cpp
  lessons/folds.cpp
  lessons/kernel_source.cpp
  lessons/lesson.cpp
  lessons/run_figures.cpp
  map/map.cpp
  normals/backend.cpp
  normals/compare/comparison.cpp
  normals/compare/gate.cpp
  normals/compare/matching.cpp
  normals/compare/pcl_rule.cpp
  normals/compare/ties.cpp
  normals/compute_normals.cpp
  normals/cpu/auto_fitter.cpp
  normals/cpu/brick_grid.cpp
  normals/cpu/cpu_runner.cpp
  normals/cpu/fit_batch.cpp
  normals/cpu/fitter.cpp
  normals/cpu/leaf_fitter.cpp
  normals/cpu/nearby_points.cpp
  normals/cpu/nearest_list.cpp
  normals/cpu/simd.cpp
  normals/cpu/voxeliser.cpp
  normals/display/annotate.cpp
  normals/display/error_histogram.cpp
  normals/display/picking.cpp
  normals/display/registration_layers.cpp
  normals/display/stills.cpp
  normals/display/voxel_layers.cpp
  normals/display/voxel_palette.cpp
  normals/estimator.cpp
  normals/evaluation.cpp
  normals/explain/explain.cpp
  normals/explain/fit_rule.cpp
  normals/explain/fits.cpp
  normals/explain/gaps.cpp
  normals/explain/grids.cpp
  normals/explain/positions.cpp
  normals/explain/rows.cpp
  normals/explain/signs.cpp
  normals/inspect/diagnosis.cpp
  normals/inspect/inspection.cpp
  normals/inspect/uncertainty.cpp
  normals/motion/constraints.cpp
  normals/motion/icp.cpp
  normals/motion/neighbour_frame.cpp
  normals/motion/registration.cpp
  normals/motion/registration_output.cpp
  normals/motion/stability.cpp
  normals/open3d/open3d_runner.cpp
  normals/open3d/python.cpp
  normals/open_input.cpp
  normals/orient/coarse_scene.cpp
  normals/orient/coarse_surface.cpp
  normals/orient/host_orienter.cpp
  normals/orient/orient.cpp
  normals/orient/patches.cpp
  normals/orient/plan.cpp
  normals/orient/scene_shape.cpp
  normals/orient/sensor_check.cpp
  normals/orient/sensor_leanings.cpp
  normals/orient/sight_lines.cpp
  normals/orient/sign_solver.cpp
  normals/orientation.cpp
  normals/pcl/pcl_runner.cpp
  normals/pcl/pcl_worker.cpp
  normals/reference.cpp
  normals/report/advice.cpp
  normals/report/command.cpp
  normals/report/data_tables.cpp
  normals/report/document.cpp
  normals/report/figures.cpp
  normals/report/frame_values.cpp
  normals/report/info.cpp
  normals/report/json.cpp
  normals/report/report.cpp
  normals/report/tables.cpp
  normals/result.cpp
  normals/save/column_changes.cpp
  normals/save/folder_plan.cpp
  normals/save/point_formats.cpp
  normals/save/save_points.cpp
  normals/sequence.cpp
  normals/settings.cpp
  normals/sides/given_normals.cpp
  normals/sides/mesh_truth.cpp
  normals/sides/normals_list.cpp
  normals/sides/program.cpp
  normals/sides/side.cpp
  normals/sort_and_reduce.cpp
  normals/study/study.cpp
  normals/suggested_radius.cpp
  normals/sweep/error_measure.cpp
  normals/sweep/motion_measure.cpp
  normals/sweep/scaling.cpp
  normals/sweep/sweep.cpp
  normals/tiling/tile_joiner.cpp
  normals/tiling/tile_plan.cpp
  normals/tiling/tiled_run.cpp
  normals/tiling/tiled_runner.cpp
  normals/timing.cpp
  normals/workload.cpp
  normals/writer.cpp
  report/chrome_trace.cpp
  report/command_line.cpp
  report/common_text.cpp
  report/json_parts.cpp
  report/page.cpp
  report/sequence.cpp
  report/sequence_report.cpp
  report/table.cpp
  run/backend.cpp
  samples/city.cpp
  samples/outdoor.cpp
  samples/room.cpp
  samples/samples.cpp
  samples/scan.cpp
  samples/scene.cpp
  samples/sensor.cpp
  samples/shapes.cpp
  samples/solid.cpp
  samples/street.cpp
  sparse/backend.cpp
  sparse/checkpoint.cpp
  sparse/collapse.cpp
  sparse/cpu/backward.cpp
  sparse/cpu/dense_pipeline.cpp
  sparse/cpu/padded_rows.cpp
  sparse/cpu/row_block.cpp
  sparse/cpu/sparse_pipeline.cpp
  sparse/display/site_layer.cpp
  sparse/display/stills.cpp
  sparse/evaluation.cpp
  sparse/explain/explain.cpp
  sparse/explain/mistakes.cpp
  sparse/explain/replay.cpp
  sparse/host_runner.cpp
  sparse/job.cpp
  sparse/layer_facts.cpp
  sparse/net.cpp
  sparse/net_file.cpp
  sparse/occupancy.cpp
  sparse/planning.cpp
  sparse/presets.cpp
  sparse/reference.cpp
  sparse/report/figures.cpp
  sparse/report/frame_values.cpp
  sparse/report/json.cpp
  sparse/report/page.cpp
  sparse/report/report.cpp
  sparse/report/text.cpp
  sparse/report/training_text.cpp
  sparse/request.cpp
  sparse/rule_book.cpp
  sparse/saved_layers.cpp
  sparse/schedule.cpp
  sparse/site_probe.cpp
  sparse/sparse_tensor.cpp
  sparse/study/study.cpp
  sparse/tensor_io.cpp
  sparse/timing.cpp
  sparse/training.cpp
  sparse/voxel_grid.cpp
  sparse/voxelise.cpp
  sparse/weights.cpp
  study/container.cpp
  study/index_check.cpp
  study/study_file.cpp
  suite/changes.cpp
  suite/diagnostics.cpp
  suite/frame_workloads.cpp
  suite/normals_workloads.cpp
  suite/pytorch.cpp
  suite/reading_workloads.cpp
  suite/suite.cpp
  suite/suite_reader.cpp
  suite/suite_report.cpp
  suite/targets.cpp
  suite/tensor_workloads.cpp
  suite/window_workloads.cpp
  suite/workload.cpp
  timing/bandwidth.cpp
  timing/machine.cpp
  timing/passes.cpp
  timing/repeat.cpp
  timing/statistics.cpp
  timing/timings.cpp
  timing/trace.cpp
  timing/verdict.cpp)

# Code that only describes results is in no measured time, so it is optimised less and builds sooner.
set(describing ${sources})
list(FILTER describing INCLUDE REGEX "(^|/)(report|study|suite|lessons)/|^lab/[^/]*$|^normals/motion/(constraints|registration_output)")
list(REMOVE_ITEM describing suite/frame_workloads.cpp suite/reading_workloads.cpp)  # Their own loops are timed.
list(REMOVE_ITEM sources ${describing})
add_library(voxelscope_describing OBJECT ${describing} ${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp)
voxelscope_quick_to_build(voxelscope_describing)
add_library(voxelscope_core STATIC ${sources} $<TARGET_OBJECTS:voxelscope_describing>)
target_link_libraries(voxelscope_core PRIVATE voxelscope_pcl)

foreach(part voxelscope_core voxelscope_describing)
  target_include_directories(${part} PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_include_directories(${part} SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${PCL_INCLUDE_DIR} ${PROJ_INCLUDE_DIR})
  target_link_libraries(${part} PRIVATE
    Eigen3::Eigen FastFloat::fast_float fmt::fmt hwy::hwy Iconv::Iconv liblzf::liblzf
    nlohmann_json::nlohmann_json TBB::tbb
    BZip2::BZip2 ZLIB::ZLIB PkgConfig::Containers PkgConfig::Images pugixml::pugixml voxelscope_opencv
    ${BOOST_CONTEXT_LIBRARY} ${CMAKE_DL_LIBS})
  target_precompile_headers(${part} PRIVATE ${VOXELSCOPE_STANDARD_HEADERS} <fmt/format.h>)
  voxelscope_compile_settings(${part})
endforeach()
target_precompile_headers(voxelscope_describing PRIVATE <nlohmann/json.hpp>)
set_source_files_properties(cloud/proj.cpp PROPERTIES COMPILE_DEFINITIONS
  "VOXELSCOPE_PROJ_LIBRARY=\"${VOXELSCOPE_PROJ_SONAME}\"")
set_source_files_properties(bev/cpu/lifting.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd SKIP_PRECOMPILE_HEADERS ON)
if(VOXELSCOPE_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # AddressSanitizer cannot follow an exception through a fibre's stack, and then reports its own stale marks.
  list(FILTER sources INCLUDE REGEX "^lab/simulator/")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS --param=asan-stack=0 SKIP_PRECOMPILE_HEADERS ON)
endif()
set_source_files_properties(timing/machine.cpp PROPERTIES COMPILE_DEFINITIONS
  "VOXELSCOPE_VERSION=\"${PROJECT_VERSION}\";VOXELSCOPE_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
