#pragma once

#include "app/gui/lab/lab_panes.hpp"

namespace voxelscope {

class CodeEditor;

/// The list of exercises, and the task with its hints and its solution folded away.
QWidget* makeTaskPanel(LabState& state);
/// The editor, under the launch's sizes. It keeps the editor and the state in step.
QWidget* makeEditorCard(LabState& state, CodeEditor& editor);

// The results. A click on a finding or on a row of counts goes to its line.
QWidget* makeFindingsPanel(const LabState& state, CodeEditor& editor, LabPanes& panes);
QWidget* makeCountsPanel(CodeEditor& editor, const LabPanes& panes);
QWidget* makeWarpPanel(const LabPanes& panes);
QWidget* makeLabTimingPanel(const LabState& state, const Machine& machine);

}  // namespace voxelscope
