// The smallest order of a record's members, under the engine's own rules.
#pragma once

#include "layout/abi.h"

namespace structlayout {

// The record on one target.
struct Lane {
  const Abi* abi = nullptr;
  Frame frame;
  Cursor start;                                // After any bases and hidden pointers.
  std::vector<std::optional<Member>> members;  // None where the target lacks one.
};

// A run of members that stay together.
struct Block {
  std::size_t first = 0;
  std::size_t count = 1;
  bool pinned = false;  // It keeps its place in the order.
};

struct Puzzle {
  std::vector<Lane> lanes;
  std::vector<Block> blocks;  // In the present order.
};

struct Solution {
  std::vector<std::size_t> order;  // Of blocks. The present one, unless another is smaller.
  std::uint64_t saving = 0;        // Bytes, summed over the lanes.
  bool proven = true;
};

// A step is one block placed on all lanes. Counting steps, and not time, makes results repeat.
inline constexpr std::uint64_t kUsualSteps = 300'000;

// Makes no lane larger, and their sum least.
Solution smallest_order(const Puzzle& puzzle, std::uint64_t steps = kUsualSteps);

// An order that is as small, and moves fewer blocks if one is found. This is a heuristic: it finds the fewest
// for a small record, and for a large one the fewest within a fixed number of steps.
std::vector<std::size_t> with_few_moves(const Puzzle& puzzle, const Solution& solution);

// For each place in `order`, whether what stands there is outside a longest run that has kept its order.
std::vector<bool> moved_in(const std::vector<std::size_t>& order);

}  // namespace structlayout
