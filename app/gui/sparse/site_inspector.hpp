#pragma once

#include "app/gui/sparse/sparse_pictures.hpp"

namespace voxelscope {

class ViewState;

/// The chosen site's taps, its rows of the rule book, and its receptive field.
QWidget* makeSiteInspector(SparseDisplay& display, const SparsePictures& pictures, ViewState& view);

}  // namespace voxelscope
