#pragma once

#include <vector>

#include "level/merge.h"

namespace throng::levels {

// The solid is on the side where turn_of(from, to, point) is positive.
struct Edge {
  GridPoint from;
  GridPoint to;
};

// Together they form closed loops.
struct Edges {
  std::vector<Edge> final;
  std::vector<Edge> shared;  // These cancel where they run against each other.
};

// Joins the edges into closed outlines.
std::vector<Outline> trace(Edges edges);

}  // namespace throng::levels
