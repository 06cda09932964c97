#pragma once

#include <QString>

namespace voxelscope {

class Workspace;

/// Works a control of the workspace by its name, as a user would; one that has the value already is left
/// alone. Of values with | between them, a list takes the first that is available. Throws Error.
void setControl(Workspace& workspace, const QString& name, const QString& value);

/// A button by its name, or an entry of the View menu by its text. Throws Error.
void pressControl(Workspace& workspace, const QString& name);

}  // namespace voxelscope
