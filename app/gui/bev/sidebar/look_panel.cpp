#include "app/gui/bev/sidebar/look_panel.hpp"

#include "widgets/controls/forms.hpp"
#include "widgets/scene/view_controls.hpp"

#include <QCheckBox>
#include <QLabel>

namespace voxelscope {

QWidget* makeLookPanel(BevDisplay& display, ViewState& view) {
  auto* panel = new QWidget;
  panel->setProperty("role", "side");
  QFormLayout* form = makeForm(panel, {12, 0, 10, 8});
  const auto add = [&](bool BevChoices::*choice, const QString& text, const QString& name,
                       const QString& tooltip) {
    form->addRow(display.bind(makeCheck(text, name, tooltip), choice));
  };
  form->addRow(makeHeading("MAP"));
  add(&BevChoices::lidarOnMap, "LiDAR points", "lidarOnMap",
      "Returns from 0.4 to 2.5 m above the ground, which should lie at the feet of what the cameras see");
  add(&BevChoices::rigOnMap, "Rings, vehicle and wedges", "rigOnMap",
      "Range rings, each camera's field of view, and a symbol for the vehicle");
  add(&BevChoices::forwardUp, "Vehicle faces up", "forwardUp",
      "Turn the map by quarter turns so that ahead is up. Otherwise y is up");
  add(&BevChoices::boxesShown, "Boxes", "boxesShown",
      "Draw the Objects tab's boxes on the map, the images and the scene");
  add(&BevChoices::showsB, "Side B in place of A", "showsB", "Show and probe side B's map");
  form->addRow(makeHeading("IMAGES"));
  add(&BevChoices::lidarOnImages, "LiDAR points", "lidarOnImages", "Project the sweep into each image");
  add(&BevChoices::dotsByIntensity, "By intensity", "dotsByIntensity",
      "Colour them by intensity, in place of depth. Road markings then show whether the two line up");
  form->addRow(makeHeading("SCENE"));
  add(&BevChoices::cloudInScene, "LiDAR points", "cloudInScene", "Draw the sweep");
  add(&BevChoices::samplesInScene, "Depth samples", "samplesInScene",
      "For lift-max and lift-sum, the samples of a few rays of each camera");
  add(&BevChoices::mapInScene, "The map on the ground", "mapInScene", "Lay the map under the sweep");
  addViewControls(*form, view);
  return panel;
}

}  // namespace voxelscope
