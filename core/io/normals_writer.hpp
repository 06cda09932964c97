#pragma once

// The manual gives this path for the writer, which belongs to the normals pipeline.
#include "core/normals/writer.hpp"
