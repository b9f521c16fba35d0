#include "pour/spouts.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

namespace sandreel {

float packed_flow(const PourOrder& order, int spouts) {
  return order.grains / to_float(spouts) * order.physics.pour_speed * order.seconds;
}

float poured_stratum(double clock) {
  constexpr double kRate = 0.4;  // heights of birthplace for each second, so that the tint changes slowly
  return to_float(std::fmod(kRate * clock, 100.0));
}

Spouts::Spouts(float aspect) : aspect_(aspect), spouts_(demand_grid(aspect).width) {}

int Spouts::column_of(float x) const {
  return std::clamp(static_cast<int>(x / aspect_ * to_float(spouts_.size())), 0, count_of(spouts_) - 1);
}

std::vector<float> ordered_ahead(std::span<const Demand> demands, const PourOrder& order, int spouts) {
  std::vector<float> ordered(spouts);
  for (const Demand& demand : demands) {
    const Grid& amount = *demand.amount;
    assert(amount.width() == spouts);
    const auto leaves_at = [&](int row) {
      const float fall = fall_time(order.top - to_float(row) / to_float(amount.height()), order.physics);
      return demand.due - std::min(fall, kLongestPourLead) - order.elapsed;
    };
    for (int y = 0; y < amount.height(); ++y) {
      // The sand of a row leaves over the length of a frame, or a stream would come in pulses.
      const float first = leaves_at(y);
      if (first >= order.seconds) break;
      const float last = first + to_float(kReferenceSeconds);
      const float part = (std::min(last, order.seconds) - std::max(first, 0.F)) / (last - first);
      if (part <= 0) continue;
      const float grains = kOversupply * part * order.grains / to_float(amount.size().area());
      for (int x = 0; x < amount.width(); ++x) ordered[x] += grains * amount.row(y)[x];
    }
  }
  return ordered;
}

void Spouts::order_ahead(std::span<const Demand> demands, const PourOrder& order) {
  const std::vector<float> ordered = ordered_ahead(demands, order, count_of(spouts_));
  for (int column = 0; column < count_of(spouts_); ++column) spouts_[column].ahead = ordered[column];
}

void Spouts::order_refill(float shortfall, const Grid& shortage, const Air& air, const PourOrder& order) {
  std::vector<float> by_cell(shortage.width());
  for (int y = 0; y < shortage.height(); ++y) {
    const float* row = shortage.row(y);
    for (int x = 0; x < shortage.width(); ++x) by_cell[x] += clear_shortage(row[x]);
  }
  owed_.assign(spouts_.size(), 0);
  for (int column = 0; column < count_of(owed_); ++column) {
    const int first = column * shortage.width() / count_of(owed_);
    const int last = std::max((column + 1) * shortage.width() / count_of(owed_), first + 1);
    owed_[column] =
        std::max(std::reduce(&by_cell[first], by_cell.data() + last) / to_float(last - first), 0.F);
  }
  const auto scale_owed_to = [this](float total) {
    const float scale = total / std::max(std::reduce(owed_.begin(), owed_.end()), 1e-6F);
    for (float& owed : owed_) owed *= scale;
  };
  scale_owed_to(shortfall);
  for (const AirGrain& grain : air) {
    if (grain.flight != Flight::kRefill || grain.position.y < 0) continue;
    float& owed = owed_[column_of(grain.position.x)];
    owed = std::max(owed - 1, 0.F);
    --shortfall;
  }
  if (shortfall <= 0) return;
  scale_owed_to(shortfall * (1 - std::exp(-kRefillRate * order.seconds)));
  const float most = kDensestRefill * packed_flow(order, count_of(spouts_));
  for (int column = 0; column < count_of(spouts_); ++column)
    spouts_[column].refill += std::min(owed_[column], most);
}

/// Little sand comes as a few trickles, and much as a curtain: neighbours hand their orders to one of them,
/// in ever wider groups, while it has the capacity.
void Spouts::gather(float capacity) {
  const auto widest = static_cast<std::size_t>(kWidestGathering / aspect_ * to_float(spouts_.size()));
  for (std::size_t width = 2; width <= widest; width *= 2) {
    for (std::size_t first = 0; first < spouts_.size(); first += width) {
      const std::span group(&spouts_[first], std::min(width, spouts_.size() - first));
      Spout total;
      for (const Spout& spout : group) {
        total.ahead += spout.ahead;
        total.refill += spout.refill;
      }
      if (total.ahead + total.refill > capacity) continue;
      for (Spout& spout : group) spout.ahead = spout.refill = 0;
      Spout& chosen = *std::ranges::max_element(group, {}, &Spout::claim);
      chosen.ahead = total.ahead;
      chosen.refill = total.refill;
    }
  }
}

void Spouts::pour(const PourOrder& order, const GrainScale& scale, Population& population, Air& air) {
  const float kept = std::exp(-order.seconds / kMemorySeconds);
  for (int column = 0; column < count_of(spouts_); ++column) {
    Spout& spout = spouts_[column];
    const auto turn =
        static_cast<std::uint64_t>(order.clock / kLuckSeconds + population.random(column, kUpStream));
    spout.recent = mix(spout.ahead + spout.refill, spout.recent, kept);
    spout.flowing *= kept;
    spout.claim = spout_claim(spout.recent, hash_unit(turn, column), spout.flowing);
  }
  const float packed = packed_flow(order, count_of(spouts_));
  gather(kTrickleDensity * packed);

  const float spacing = aspect_ / to_float(spouts_.size());
  const float speed = order.physics.pour_speed;
  const float stratum = poured_stratum(order.clock);
  const auto tick = static_cast<std::uint64_t>(order.clock * 1e4);
  for (int column = 0; column < count_of(spouts_); ++column) {
    Spout& spout = spouts_[column];
    const float ahead = std::exchange(spout.ahead, 0);
    const float amount = ahead + std::exchange(spout.refill, 0);
    const int count = static_cast<int>(amount + hash_unit(tick, column));
    if (count > 0) spout.flowing = 1;
    const float width = stream_width(amount / packed);
    for (int k = 0; k < count; ++k) {
      const std::uint64_t id = population.next_id();
      const float across = population.random(id, kAcrossStream) - 0.5F;
      const float x = spacing * (to_float(column) + 0.5F + width * across);
      AirGrain grain{population.create({x, stratum})};
      grain.radius = grain.start_radius = scale.mean_radius * scale.relative(grain.size);
      // It crosses the top at some time in this update.
      const float above = (to_float(k) + population.random(id, kUpStream)) / to_float(count);
      grain.position =
          grain.start_position = {x, order.top + 2 * grain.radius + above * speed * order.seconds};
      const float chance = population.random(id, kOrderStream);
      grain.velocity = speed * stream_direction(across, chance);
      grain.flight = glm::fract(64 * chance) * amount < ahead ? Flight::kAhead : Flight::kRefill;
      air.push_back(grain);
    }
  }
}

}  // namespace sandreel
