#pragma once

#include <QDialogButtonBox>
#include <QPlainTextEdit>

namespace voxelscope {

/// Opens a dialog that shows `parts` above the buttons that it returns.
QDialogButtonBox* showDialog(QWidget& parent, const QString& title, QSize size,
                             std::initializer_list<QWidget*> parts);

/// Plain text to read and copy.
QPlainTextEdit* makeTextPage(const QString& name, const QString& text);

}  // namespace voxelscope
