find_package(Qt6 REQUIRED COMPONENTS Widgets)

# All but main(), so that the tests can drive the real window.
add_library(voxelscope_gui STATIC
  bev/bev_pictures.cpp
  bev/bev_pointer.cpp
  bev/bev_state.cpp
  bev/bev_workspace.cpp
  bev/panes/bev_panes.cpp
  bev/panes/map_panes.cpp
  bev/panes/probe_card.cpp
  bev/results/alignment_panel.cpp
  bev/results/difference_panel.cpp
  bev/results/objects_panel.cpp
  bev/results/soak_panel.cpp
  bev/results/timing_panel.cpp
  bev/sidebar/compute_panel.cpp
  bev/sidebar/look_panel.cpp
  bev/sidebar/rig_panel.cpp
  bev/sidebar/rules_panel.cpp
  image/image_panes.cpp
  image/image_sidebar.cpp
  image/image_state.cpp
  image/image_timing_panel.cpp
  image/image_workspace.cpp
  image/pixel_inspector.cpp
  import/import_dialog.cpp
  import/import_memory.cpp
  import/source_rows.cpp
  jobs/job_queue.cpp
  lab/drafts.cpp
  lab/editor_card.cpp
  lab/lab_panes.cpp
  lab/lab_pictures.cpp
  lab/lab_state.cpp
  lab/lab_workspace.cpp
  lab/result_panels.cpp
  lab/task_panel.cpp
  learn/controls.cpp
  learn/kernel_panel.cpp
  learn/learn_panel.cpp
  learn/step_player.cpp
  normals/figure.cpp
  normals/inspector.cpp
  normals/normals_panes.cpp
  normals/normals_state.cpp
  normals/normals_workspace.cpp
  normals/program_dialog.cpp
  normals/registrar.cpp
  normals/registration_panes.cpp
  normals/results/comparison_panel.cpp
  normals/results/register_panel.cpp
  normals/results/scaling_panel.cpp
  normals/results/sweep_panel.cpp
  normals/results/sweep_views.cpp
  normals/selection.cpp
  normals/side_watcher.cpp
  normals/sidebar/display_panel.cpp
  normals/sidebar/filter_panel.cpp
  normals/sidebar/section_editor.cpp
  normals/sidebar/settings_editor.cpp
  normals/sidebar/sides_panel.cpp
  normals/sweeper.cpp
  normals/window_meter.cpp
  sequence/sequence_panel.cpp
  sequence/sequence_player.cpp
  shell/command_list.cpp
  shell/export_menu.cpp
  shell/figure_dialog.cpp
  shell/figure_sheet.cpp
  shell/file_dialogs.cpp
  shell/fitting_tool_bar.cpp
  shell/help_menu.cpp
  shell/history_panel.cpp
  shell/layout_memory.cpp
  shell/main_tool_bar.cpp
  shell/main_window.cpp
  shell/presenter.cpp
  shell/recent_files.cpp
  shell/sample_dialog.cpp
  shell/sample_menu.cpp
  shell/settings_undo.cpp
  shell/source_choice.cpp
  shell/status_bar.cpp
  shell/view_menu.cpp
  shell/workspace.cpp
  shell/workspace_list.cpp
  sparse/results/chart_panels.cpp
  sparse/results/graph_panel.cpp
  sparse/results/table_panels.cpp
  sparse/sidebar/grid_panel.cpp
  sparse/sidebar/net_panel.cpp
  sparse/sidebar/site_look_panel.cpp
  sparse/site_inspector.cpp
  sparse/sparse_panes.cpp
  sparse/sparse_pictures.cpp
  sparse/sparse_state.cpp
  sparse/sparse_workspace.cpp)
target_sources(voxelscope_gui PRIVATE shell/choices.hpp shell/request_state.hpp)  # They have signals and no source file.

# The Kernel tab shows the very source that the programs were built from.
file(STRINGS ${PROJECT_SOURCE_DIR}/core/lessons/kernel_source.cpp listed REGEX "\"(kernels|core)/[^\"]+\", \"")
string(REGEX MATCHALL "(kernels|core)/[a-z_/.]+" shown_sources "${listed}")
list(REMOVE_DUPLICATES shown_sources)
list(TRANSFORM shown_sources PREPEND ${PROJECT_SOURCE_DIR}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/lessons/kernel_source.cpp)
qt_add_resources(voxelscope_gui sources PREFIX /source BASE ${PROJECT_SOURCE_DIR} FILES ${shown_sources})

# Lessons are read when they are wanted, so one can be added with no build.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources ${PROJECT_BINARY_DIR}/share/voxelscope SYMBOLIC)
set_target_properties(voxelscope_gui PROPERTIES AUTOMOC ON)
target_link_libraries(voxelscope_gui PUBLIC voxelscope_widgets voxelscope_kernels)
target_precompile_headers(voxelscope_gui PRIVATE ${VOXELSCOPE_QT_HEADERS})
voxelscope_compile_settings(voxelscope_gui)
voxelscope_quick_to_build(voxelscope_gui)

add_executable(voxelscope main.cpp)
target_link_libraries(voxelscope PRIVATE voxelscope_gui)
voxelscope_compile_settings(voxelscope)
voxelscope_quick_to_build(voxelscope)
