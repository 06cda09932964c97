#pragma once

#include "core/io/point_table.hpp"

// What formats need of their columns.
namespace voxelscope {

/// A field that a reader would take for one of the new ones gets "input_" before its name.
std::string nameBesideResults(const std::string& name);

/// Leaves only distinct names of letters, digits and underscores that start with a letter, as PDAL needs.
/// The "[k]" of a field's parts may stay.
void makeNamesPlain(std::vector<TypedColumn>& columns, bool keepsParts = false);

/// Where red, green and blue are no whole type, they are renamed, and `colours` take their place as bytes.
void makeColoursWhole(PointTable& table, std::span<const Colour> colours);

/// PCL packs a colour into the four bytes of `rgb` or `rgba`, and other programs expect red, green and blue.
/// Channels that are deeper than bytes stay beside the packed colour.
void packColours(PointTable& table, std::span<const Colour> colours);

/// Makes x, y and z float32, and returns whether each value still reads as it did.
bool narrowPositions(PointTable& table);

/// PLY has no 64-bit integers. They become float64 where that is exact, and otherwise NAME_high and NAME_low.
void splitLongIntegers(PointTable& table);

}  // namespace voxelscope
