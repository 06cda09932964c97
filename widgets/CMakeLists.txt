find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg)
# Not VTK's own Qt module: Debian builds it for Qt 5.
find_package(VTK REQUIRED QUIET COMPONENTS CommonCore CommonDataModel FiltersSources RenderingCore RenderingOpenGL2)

# VTK stays behind this wall: no header that other targets include mentions it.
add_library(voxelscope_vtk OBJECT scene/vtk_host.cpp scene/vtk_scene.cpp)
target_link_libraries(voxelscope_vtk PRIVATE voxelscope_core ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS voxelscope_vtk MODULES ${VTK_LIBRARIES})
voxelscope_compile_settings(voxelscope_vtk)
voxelscope_quick_to_build(voxelscope_vtk)

add_library(voxelscope_widgets STATIC
  bev/cached_view.cpp
  bev/camera_view.cpp
  bev/map_painter.cpp
  bev/map_view.cpp
  charts/bandwidth_chart.cpp
  charts/figure_file.cpp
  charts/histogram_chart.cpp
  charts/legend_strip.cpp
  charts/stage_colours.cpp
  charts/net_graph.cpp
  charts/tap_diagram.cpp
  charts/tile_grid.cpp
  charts/tile_layout.cpp
  charts/timeline_chart.cpp
  charts/timing_card.cpp
  charts/timing_chart.cpp
  charts/vector_chart.cpp
  charts/xy_chart.cpp
  controls/banner.cpp
  controls/code_editor.cpp
  controls/dialogs.cpp
  controls/forms.cpp
  controls/labels.cpp
  controls/markdown_view.cpp
  controls/pane_frame.cpp
  controls/parameter_slider.cpp
  controls/range_slider.cpp
  controls/source_view.cpp
  controls/table_list.cpp
  controls/tabs.cpp
  image/image_painter.cpp
  image/image_view.cpp
  image/sector_diagram.cpp
  scene/annotation_painter.cpp
  scene/cloud_view.cpp
  scene/graphics.cpp
  scene/pane.cpp
  scene/view_controls.cpp
  scene/view_overlay.cpp
  scene/view_state.cpp
  theme/icons.cpp
  theme/painting.cpp
  theme/theme.cpp)
set_target_properties(voxelscope_widgets PROPERTIES AUTOMOC ON)
set_source_files_properties(scene/graphics.cpp PROPERTIES COMPILE_DEFINITIONS VOXELSCOPE_VTK="${VTK_VERSION}")
qt_add_resources(voxelscope_widgets resources PREFIX / BASE ../resources FILES ../resources/icons.svg ../resources/theme.qss)
target_link_libraries(voxelscope_widgets PUBLIC voxelscope_core Qt6::Widgets PRIVATE voxelscope_vtk Qt6::OpenGLWidgets Qt6::Svg)
target_precompile_headers(voxelscope_widgets PRIVATE ${VOXELSCOPE_QT_HEADERS})
voxelscope_compile_settings(voxelscope_widgets)
voxelscope_quick_to_build(voxelscope_widgets)
