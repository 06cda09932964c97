<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-voxelscope-study">
    <comment>Voxelscope study</comment>
    <icon name="voxelscope"/>
    <glob pattern="*.vxs"/>
    <magic><match type="string" offset="0" value="Voxelscope study"/></magic>
  </mime-type>
  <mime-type type="application/x-pcl-point-cloud">
    <comment>PCD point cloud</comment>
    <!-- Photo CD has the same ending. -->
    <glob pattern="*.pcd"/>
    <magic><match type="string" offset="0:256" value="FIELDS "/></magic>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY point cloud or mesh</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="model/e57">
    <comment>E57 scan</comment>
    <glob pattern="*.e57"/>
  </mime-type>
</mime-info>
