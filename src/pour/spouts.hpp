#pragma once

#include <span>
#include <vector>

#include "field/demand.hpp"
#include "pour/air.hpp"

namespace sandreel {

/// What the spouts need to know of an update.
struct PourOrder {
  const Physics& physics;
  float top;      ///< The height at which sand enters.
  float grains;   ///< That fill the whole picture.
  float elapsed;  ///< Seconds from the start of the step to that of the update.
  float seconds;
  double clock;
};

/// The grains of a spout's stream that enter in an update, if it is packed.
float packed_flow(const PourOrder& order, int spouts);

/// For each spout, the grains that have to leave now to be in their place when they are due.
std::vector<float> ordered_ahead(std::span<const Demand> demands, const PourOrder& order, int spouts);

/// The height of birthplace that tints the sand which is poured at this time.
float poured_stratum(double clock);

/// A row of spouts above the frame. They decide how much sand is poured, where and when.
class Spouts {
 public:
  explicit Spouts(float aspect);

  void order_ahead(std::span<const Demand> demands, const PourOrder& order);

  /// Orders part of a `shortfall` of grains, less what is on its way, over the places that are short.
  void order_refill(float shortfall, const Grid& shortage, const Air& air, const PourOrder& order);

  /// Pours what was ordered.
  void pour(const PourOrder& order, const GrainScale& scale, Population& population, Air& air);

 private:
  struct Spout {
    float ahead = 0;  ///< Grains that are ordered.
    float refill = 0;
    float recent = 0;   ///< Those, smoothed over time.
    float flowing = 0;  ///< 1 while it pours, and then falling.
    float claim = 0;    ///< Of the spouts near each other, the one with the highest pours for all.
  };

  void gather(float capacity);
  [[nodiscard]] int column_of(float x) const;

  float aspect_;
  std::vector<Spout> spouts_;
  std::vector<float> owed_;
};

}  // namespace sandreel
