<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.voxelscope.voxelscope</id>
  <name>Voxelscope</name>
  <summary>Inspect and benchmark GPU point-cloud and image pipelines</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Voxelscope shows a scan, its voxel normals, the angle between two backends' normals at every voxel, and where
      each backend's time went. Other workspaces cover bird's-eye feature maps, sparse convolutions and image kernels.
    </p>
    <p>Every figure is measured on your machine and says what it includes. A GPU is optional.</p>
  </description>
  <launchable type="desktop-id">voxelscope.desktop</launchable>
  <provides>
    <binary>voxelscope</binary>
    <binary>voxelscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
