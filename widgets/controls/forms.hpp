#pragma once

#include <QComboBox>
#include <QFormLayout>

class QCheckBox;
class QFrame;
class QLabel;
class QPushButton;
class QScrollArea;
class QSplitter;
class QToolButton;

// The small parts that panels are made of. `name` is the object's name, by which tests find it.
namespace voxelscope {

QComboBox* makeChoice(const QString& name, const QString& tooltip, const QStringList& entries = {});
QCheckBox* makeCheck(const QString& text, const QString& name, const QString& tooltip);
QPushButton* makeButton(const QString& text, const QString& name, const QString& tooltip);
/// It has a default action, whose shortcut works throughout the window while the button is on show.
QToolButton* makeToolButton(const QString& iconName, const QString& name, const QString& tooltip,
                            const QKeySequence& shortcut = {});
/// Up and down only.
QScrollArea* makeScrolling(QWidget* content);
QLabel* makeHeading(const QString& text);
/// Wraps, and can be selected. It keeps room for `lines`, so that nothing jumps as its text comes and goes.
QLabel* makeParagraph(const QString& name, int lines = 1, const char* role = nullptr);
QFrame* makeCard(const QString& name = {});
/// A title with widgets in its corner, a chart that takes the spare room, and what goes below. Nulls are
/// passed over.
void layOutCard(QFrame& card, const QString& title, std::initializer_list<QWidget*> corner, QWidget* chart,
                std::initializer_list<QWidget*> below);
/// `sizes` are shares.
void fillSplitter(QSplitter& splitter, QWidget* first, QWidget* second, const QList<int>& sizes);
/// Back to those shares.
void resetSplitter(QSplitter& splitter);
/// For sizes that the user chose, which then stay until the splitter is reset.
void placeDivider(QSplitter& splitter, const QList<int>& sizes);
/// They apply at once, unless the user has placed the divider.
void setUsualSizes(QSplitter& splitter, const QList<int>& sizes);
/// A line across a form.
QFrame* makeRule();
/// Greys the entry out, with the reason as its tooltip, unless `unavailable` is empty.
void describeEntry(QComboBox& choice, int index, const std::string& description,
                   const std::string& unavailable);
QFormLayout* makeForm(QWidget* owner, const QMargins& margins = {});

}  // namespace voxelscope
