#pragma once

#include <QDir>
#include <QTextBrowser>
#include <set>

namespace voxelscope {

/// Markdown to read, with pictures and answers that unfold. HTML stays text, and no link leads out.
class MarkdownView : public QTextBrowser {
public:
  explicit MarkdownView(const QString& name);

  /// Starts a new page: at the top, with every fold closed. Its pictures are looked for from `folder`.
  void turnPage(const QString& folder = {});
  /// Keeps the place and the folds.
  void showMarkdown(const std::string& markdown);
  /// Opens the first fold that is closed. Returns whether there was one.
  bool unfoldNext();

  QVariant loadResource(int type, const QUrl& name) override;

protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

private:
  void layOut();

  std::string m_markdown;
  QDir m_folder;
  std::set<int> m_open;
  bool m_hasPictures = false;
  int m_laidOutWidth = 0;
};

}  // namespace voxelscope
