#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "field/grid.hpp"
#include "pour/heap.hpp"
#include "pour/rules.hpp"

namespace sandreel {

/// A row of spouts above the frame. They decide how much sand is poured, where and when.
class Spouts {
 public:
  explicit Spouts(const Pouring& pour) : pour_(pour) {}

  void order_ahead(std::span<const float> ordered);

  /// Orders part of a `shortfall` of grains, less what is on its way, over the places that are short.
  void order_refill(float shortfall, const Grid& shortage, const Air& air);

  /// Pours what was ordered, and what the dunes need. Returns how many grains that was.
  int pour(const Heap& heap, Population& population, Air& air);

 private:
  struct Spout {
    float ahead = 0;  ///< Grains that are ordered.
    float refill = 0;
    float recent = 0;  ///< These three are as in `spout_claim`.
    float flowing = 0;
    float claim = 0;
    bool gathered = false;
  };

  void gather();
  void pour_stream(const Stream& stream, std::uint64_t first_id, const Population& population,
                   std::span<AirGrain> grains) const;

  const Pouring& pour_;
  std::vector<Spout> spouts_;
  std::vector<float> owed_;
};

}  // namespace sandreel
