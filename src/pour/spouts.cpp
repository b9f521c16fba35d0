#include "pour/spouts.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/parallel.hpp"

namespace sandreel {

void Spouts::order_ahead(std::span<const float> ordered) {
  spouts_.resize(ordered.size());
  for (int column = 0; column < count_of(spouts_); ++column) spouts_[column].ahead = ordered[column];
}

void Spouts::order_refill(float shortfall, const Grid& shortage, const Air& air) {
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
  std::vector<int> under_way;
  parallel_collect(count_of(air), kMinScannedPiece, under_way,
                   [&](int begin, int end, std::vector<int>& spouts) {
                     for (const AirGrain& grain : std::span(air).subspan(begin, end - begin)) {
                       if (grain.state == kRefillState && grain.position.y >= 0)
                         spouts.push_back(spout_above(pour_, grain.position.x));
                     }
                   });
  for (const int spout : under_way) owed_[spout] = std::max(owed_[spout] - 1, 0.F);
  shortfall -= to_float(under_way.size());
  if (shortfall <= 0) return;
  scale_owed_to(refill_now(pour_, shortfall));
  for (int column = 0; column < count_of(spouts_); ++column)
    spouts_[column].refill += std::min(owed_[column], kDensestRefill * pour_.packed_flow);
}

/// Little sand comes as a few trickles, and much as a curtain: neighbours hand their orders to one of them,
/// in ever wider groups, while it has the capacity.
void Spouts::gather() {
  const auto widest = static_cast<std::size_t>(kWidestGathering / pour_.box.x * to_float(spouts_.size()));
  for (std::size_t width = kNarrowestGathering; width <= widest; width *= 2) {
    for (std::size_t first = 0; first < spouts_.size(); first += width) {
      const std::span group(&spouts_[first], std::min(width, spouts_.size() - first));
      Spout total;
      for (const Spout& spout : group) {
        total.ahead += spout.ahead;
        total.refill += spout.refill;
      }
      if (total.ahead + total.refill > kTrickleDensity * pour_.packed_flow) continue;
      for (Spout& spout : group) spout.ahead = spout.refill = 0;
      Spout& chosen = *std::ranges::max_element(group, {}, &Spout::claim);
      chosen.ahead = total.ahead;
      chosen.refill = total.refill;
      chosen.gathered = true;
    }
  }
}

/// Fills `grains`, whose ids run from `first_id`.
void Spouts::pour_stream(const Stream& stream, std::uint64_t first_id, const Population& population,
                         std::span<AirGrain> grains) const {
  for (int k = 0; k < count_of(grains); ++k) {
    const auto chance = [&](uint purpose) { return population.random(first_id + k, purpose); };
    const vec3 chances(chance(kAcrossStream), chance(kUpStream), chance(kOrderStream));
    const vec2 birthplace = birthplace_in_stream(pour_, stream, chances);
    AirGrain& grain = grains[k] = {population.newborn(first_id + k, birthplace)};
    launch(pour_, stream, birthplace.x, k, count_of(grains), chances, grain);
    grain.start_at(grain.position, grain.radius);
  }
}

int Spouts::pour(const Heap& heap, Population& population, Air& air) {
  for (int column = 0; column < count_of(spouts_); ++column) {
    Spout& spout = spouts_[column];
    spout.claim = spout_claim(pour_, column, spout.ahead + spout.refill, population.random(column, kUpStream),
                              spout.recent, spout.flowing);
  }
  gather();

  std::vector<Stream> streams;
  std::vector<int> starts{0};
  for (int index = 0; index < pour_.spouts + pour_.dunes; ++index) {
    Spout* spout = index < pour_.spouts ? &spouts_[index] : nullptr;
    streams.push_back(spout == nullptr
                          ? heap.stream_for(index - pour_.spouts)
                          : spout_stream(pour_, index, std::exchange(spout->gathered, false),
                                         std::exchange(spout->ahead, 0), std::exchange(spout->refill, 0)));
    const auto count = static_cast<int>(streams.back().amount + hash_unit(pour_.tick, index));
    if (spout != nullptr && count > 0) spout->flowing = 1;
    starts.push_back(starts.back() + count);
  }
  const int total = starts.back();
  const std::uint64_t first_id = population.take_ids(total);
  air.resize(air.size() + total);
  parallel_for(total, kMinTraded, [&](int begin, int end) {
    for (int k = 0; k < count_of(streams); ++k) {
      if (starts[k] >= begin && starts[k] < end)
        pour_stream(streams[k], first_id + starts[k], population,
                    std::span(air).last(total).subspan(starts[k], starts[k + 1] - starts[k]));
    }
  });
  return total;
}

}  // namespace sandreel
