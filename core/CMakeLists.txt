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

add_library(voxelscope_pcl OBJECT normals/pcl/pcl_session.cpp)
target_include_directories(voxelscope_pcl PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(voxelscope_pcl SYSTEM PRIVATE ${PCL_INCLUDE_DIR})
target_compile_definitions(voxelscope_pcl PRIVATE PCL_NO_PRECOMPILE)
target_link_libraries(voxelscope_pcl PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX ${PCL_COMMON_LIBRARY} ${LZ4_LIBRARY})
voxelscope_compile_settings(voxelscope_pcl)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Images REQUIRED IMPORTED_TARGET libexif libpng libturbojpeg)
find_package(pugixml REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/crc.hpp REQUIRED)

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

add_library(voxelscope_core STATIC
  base/child_process.cpp
  base/error.cpp
  base/leftovers.cpp
  base/memory.cpp
  base/parallel.cpp
  base/parameter.cpp
  base/python.cpp
  base/resources.cpp
  base/run_program.cpp
  base/tensor.cpp
  base/text.cpp
  base/time_limit.cpp
  bench/bandwidth.cpp
  bench/bev_timing.cpp
  bench/image_timing.cpp
  bench/machine.cpp
  bench/normals_timing.cpp
  bench/passes.cpp
  bench/repeat.cpp
  bench/sparse_timing.cpp
  bench/statistics.cpp
  bench/timings.cpp
  bench/trace.cpp
  bench/verdict.cpp
  bev/backend.cpp
  bev/calibration.cpp
  bev/column_runs.cpp
  bev/cpu/lifting.cpp
  bev/cpu/lookup.cpp
  bev/cpu/pillars.cpp
  bev/features.cpp
  bev/frame.cpp
  bev/gather_table.cpp
  bev/ground.cpp
  bev/job.cpp
  bev/map.cpp
  bev/opening.cpp
  bev/reference.cpp
  bev/request.cpp
  bev/rig.cpp
  bev/rig_check.cpp
  bev/rig_json.cpp
  bev/settings.cpp
  cloud/cloud.cpp
  cloud/coordinates.cpp
  cloud/damage.cpp
  cloud/length_unit.cpp
  cloud/merge.cpp
  cloud/missing_returns.cpp
  cloud/point_normals.cpp
  cloud/proj.cpp
  cloud/raw_cloud.cpp
  cloud/scan.cpp
  cloud/survey.cpp
  cloud/working_frame.cpp
  compare/comparison.cpp
  compare/gate.cpp
  compare/matching.cpp
  compare/pcl_rule.cpp
  compare/ties.cpp
  display/annotation.cpp
  display/bev/camera_pictures.cpp
  display/bev/map_picture.cpp
  display/bev/principal_components.cpp
  display/bev/rig_marks.cpp
  display/bev/scene_layer.cpp
  display/clipping.cpp
  display/cloud_layer.cpp
  display/colour_scale.cpp
  display/error_histogram.cpp
  display/image/image_picture.cpp
  display/layer.cpp
  display/orbit_camera.cpp
  display/picking.cpp
  display/sparse/site_layer.cpp
  display/voxel_layers.cpp
  image/backend.cpp
  image/job.cpp
  image/opencv_converter.cpp
  image/simd_converter.cpp
  inspect/bev_probe.cpp
  inspect/diagnosis.cpp
  inspect/inspection.cpp
  inspect/pixel_owner.cpp
  inspect/site_probe.cpp
  io/atomic_file.cpp
  io/cloud_builder.cpp
  io/cloud_format.cpp
  io/column_names.cpp
  io/e57/e57_pages.cpp
  io/e57/e57_reader.cpp
  io/e57/e57_records.cpp
  io/image.cpp
  io/import_preview.cpp
  io/jpeg.cpp
  io/json_file.cpp
  io/las/las_header.cpp
  io/las/las_reader.cpp
  io/las/las_system.cpp
  io/line_reader.cpp
  io/mapped_file.cpp
  io/normals_writer.cpp
  io/not_a_cloud.cpp
  io/npy.cpp
  io/npy_cloud.cpp
  io/npy_header.cpp
  io/open_cloud.cpp
  io/pcd_reader.cpp
  io/pdal_reader.cpp
  io/ply_reader.cpp
  io/png.cpp
  io/raw_reader.cpp
  io/record_table.cpp
  io/sequence.cpp
  io/tensor_files.cpp
  io/text/cell_number.cpp
  io/text/decimal_marks.cpp
  io/text/plain_rows.cpp
  io/text/table_reader.cpp
  io/text/text_layout.cpp
  io/text/text_preamble.cpp
  io/text/text_rows.cpp
  io/text/text_sample.cpp
  io/text/utf8_text.cpp
  lessons/figures.cpp
  lessons/kernel_source.cpp
  lessons/lesson.cpp
  lessons/run_figures.cpp
  lessons/sort_and_reduce.cpp
  normals/backend.cpp
  normals/cpu/brick_grid.cpp
  normals/cpu/cell_sorter.cpp
  normals/cpu/cpu_runner.cpp
  normals/cpu/estimator.cpp
  normals/cpu/fit_batch.cpp
  normals/cpu/leaf_fitter.cpp
  normals/cpu/simd.cpp
  normals/cpu/voxeliser.cpp
  normals/open3d/open3d_runner.cpp
  normals/open3d/python.cpp
  normals/orient/coarse_scene.cpp
  normals/orient/coarse_surface.cpp
  normals/orient/orient.cpp
  normals/orient/plan.cpp
  normals/orient/scene_shape.cpp
  normals/orient/sensor_check.cpp
  normals/orient/sensor_leanings.cpp
  normals/orient/shape_leanings.cpp
  normals/orient/sight_lines.cpp
  normals/orient/sign_solver.cpp
  normals/orientation.cpp
  normals/pcl/pcl_runner.cpp
  normals/pcl/pcl_worker.cpp
  normals/principal_axes.cpp
  normals/reference.cpp
  normals/result.cpp
  normals/settings.cpp
  normals/tiling/tile_joiner.cpp
  normals/tiling/tile_plan.cpp
  normals/tiling/tiled_run.cpp
  normals/tiling/tiled_runner.cpp
  normals/workload.cpp
  report/advice.cpp
  report/bev_json.cpp
  report/bev_page.cpp
  report/bev_report.cpp
  report/bev_text.cpp
  report/chrome_trace.cpp
  report/command.cpp
  report/command_line.cpp
  report/common_text.cpp
  report/data_tables.cpp
  report/diagnostics.cpp
  report/document.cpp
  report/image_json.cpp
  report/image_page.cpp
  report/image_report.cpp
  report/json.cpp
  report/json_parts.cpp
  report/page.cpp
  report/report.cpp
  report/sparse_json.cpp
  report/sparse_page.cpp
  report/sparse_report.cpp
  report/sparse_text.cpp
  report/suite_reader.cpp
  report/suite_report.cpp
  report/table.cpp
  report/tables.cpp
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
  samples/surround.cpp
  samples/test_images.cpp
  search/point_tree.cpp
  sides/bev_evaluator.cpp
  sides/evaluator.cpp
  sides/given_normals.cpp
  sides/image_evaluator.cpp
  sides/side.cpp
  sides/sparse_evaluator.cpp
  sparse/backend.cpp
  sparse/collapse.cpp
  sparse/cpu/dense_pipeline.cpp
  sparse/cpu/row_block.cpp
  sparse/cpu/sparse_pipeline.cpp
  sparse/host_runner.cpp
  sparse/job.cpp
  sparse/layer_facts.cpp
  sparse/net.cpp
  sparse/net_file.cpp
  sparse/reference.cpp
  sparse/request.cpp
  sparse/rule_book.cpp
  sparse/sparse_tensor.cpp
  sparse/tensor_io.cpp
  sparse/voxel_grid.cpp
  study/bev_study.cpp
  study/container.cpp
  study/image_study.cpp
  study/index_check.cpp
  study/sparse_study.cpp
  study/study.cpp
  study/study_file.cpp
  suite/changes.cpp
  suite/normals_workloads.cpp
  suite/pytorch.cpp
  suite/reading_workloads.cpp
  suite/suite.cpp
  suite/targets.cpp
  suite/tensor_workloads.cpp
  suite/window_workloads.cpp
  suite/workload.cpp
  sweep/error_measure.cpp
  sweep/occupancy.cpp
  sweep/scaling.cpp
  sweep/sweep.cpp)
target_include_directories(voxelscope_core PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(voxelscope_core PRIVATE
  voxelscope_pcl Eigen3::Eigen FastFloat::fast_float fmt::fmt hwy::hwy Iconv::Iconv liblzf::liblzf
  nlohmann_json::nlohmann_json TBB::tbb
  ZLIB::ZLIB PkgConfig::Images pugixml::pugixml voxelscope_opencv ${CMAKE_DL_LIBS})
target_include_directories(voxelscope_core SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${PROJ_INCLUDE_DIR})
set_source_files_properties(cloud/proj.cpp PROPERTIES COMPILE_DEFINITIONS
  "VOXELSCOPE_PROJ_LIBRARY=\"${VOXELSCOPE_PROJ_SONAME}\"")
set_source_files_properties(bev/cpu/lifting.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
set_source_files_properties(bench/machine.cpp PROPERTIES COMPILE_DEFINITIONS
  "VOXELSCOPE_VERSION=\"${PROJECT_VERSION}\";VOXELSCOPE_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
voxelscope_compile_settings(voxelscope_core)
