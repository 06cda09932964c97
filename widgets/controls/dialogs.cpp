#include "widgets/controls/dialogs.hpp"

#include <QBoxLayout>
#include <QDialog>

namespace voxelscope {

QDialogButtonBox* showDialog(QWidget& parent, const QString& title, QSize size,
                             std::initializer_list<QWidget*> parts) {
  auto* dialog = new QDialog(&parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* column = new QVBoxLayout(dialog);
  for (QWidget* part : parts) column->addWidget(part);
  column->addWidget(buttons);
  dialog->resize(size.boundedTo(parent.size()));
  dialog->open();
  return buttons;
}

QPlainTextEdit* makeTextPage(const QString& name, const QString& text) {
  auto* page = new QPlainTextEdit(text);
  page->setObjectName(name);
  page->setReadOnly(true);
  page->setTabChangesFocus(true);
  return page;
}

}  // namespace voxelscope
