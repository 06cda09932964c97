#include "app/gui/learn/kernel_panel.hpp"

#include "core/lessons/kernel_source.hpp"
#include "kernels/gpu.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/source_view.hpp"
#include "widgets/theme/theme.hpp"

#include <QFile>

namespace voxelscope {

KernelPanel::KernelPanel(std::string_view workspace)
    : m_choice(makeChoice("source", "A backend, and one of its functions")),
      m_note(new ElidedLabel(Qt::ElideLeft, "muted")),
      m_view(new SourceView) {
  for (const KernelSource& source : kernelSources()) {
    if (source.workspace != workspace) continue;
    m_sources.push_back(&source);
    m_choice->addItem(toQt(source.title()));
  }
  m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  m_note->setObjectName("sourcePlace");
  m_view->setObjectName("sourceText");
  m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  layOutCard(*this, "Source", {m_note, m_choice}, m_view, {});
  connect(m_choice, &QComboBox::currentIndexChanged, this, &KernelPanel::showSource);
  showSource();
}

void KernelPanel::setSides(const QStringList& backends) {
  const QString before = std::exchange(m_sides, backends).value(0);
  const int main = m_choice->findText(backends.value(0) + ":", Qt::MatchStartsWith);
  // With no GPU, a change of settings gives a recording's side to the CPU. Whoever reads a kernel wants to go
  // on.
  const bool leftGpu =
      before.startsWith("cuda") && !backends.value(0).startsWith("cuda") && !gpuInfo().usable();
  if (backends.value(0) != before && main >= 0 && !leftGpu) m_choice->setCurrentIndex(main);
  showPlace();
}

void KernelPanel::showSource() {
  const KernelSource& source = *m_sources.at(m_choice->currentIndex());
  QFile file(":/source/" + toQt(source.file));
  const std::string text = file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
  const std::optional<Excerpt> excerpt = findDefinition(text, source.function);
  m_view->setPlainText(excerpt ? toQt(excerpt->text) : "");
  m_place = toQt(source.file) + (excerpt ? QString(", line %1").arg(excerpt->firstLine) : " lacks it");
  showPlace();
}

void KernelPanel::showPlace() {
  const qsizetype side = m_sides.indexOf(toQt(m_sources.at(m_choice->currentIndex())->backend));
  m_note->setFullText(
      m_place + (side < 0 ? "; neither side's backend" : QString("; side %1's backend").arg("AB"[side])));
}

}  // namespace voxelscope
