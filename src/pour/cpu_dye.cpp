#include "pour/cpu_dye.hpp"

#include <algorithm>

#include "field/splat.hpp"
#include "field/stencils.hpp"
#include "support/parallel.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {

void CpuDye::begin(const Dyeing& dyeing, const Horizon& horizon, std::span<const Stamp> stamps,
                   const GrainScale& scale) {
  dyeing_ = dyeing;
  horizon_ = &horizon;
  scale_ = scale;
  flow_cells_per_height_ = vec2(horizon.onward.size().width, horizon.onward.size().height) / pour_.box;
  wanted_ = *horizon.target;
  apply(stamps, pour_.box, wanted_);
  wanted_.cover.mirror_border();
  foreseen_.reset(wanted_.cover.size());
}

template <typename Foresee>
void CpuDye::count_lasting(int count, const Foresee& foresee) {
  for (std::vector<float>* column : {&x_, &y_, &amounts_}) column->resize(count);
  parallel_collect(count, kMinScannedPiece, changing_, [&](int begin, int end, std::vector<int>& found) {
    with_wide_vectors([&] {
      for (int k = begin; k < end; ++k) {
        const Outlook outlook = foresee(k);
        x_[k] = std::clamp(outlook.at.x, 0.F, pour_.box.x);
        y_[k] = std::clamp(outlook.at.y, 0.F, pour_.box.y);
        amounts_[k] = outlook.amount;
        if (outlook.changes_layer) found.push_back(k);
      }
    });
  });
  splat(x_, y_, amounts_, pour_.box, foreseen_);
}

std::span<const int> CpuDye::foresee_held(const Particles& grains, Population& population,
                                          const Grid& shortage) {
  const GridSampler shortages(shortage, pour_.box);
  const std::span<Record> records = population.edit_records();
  const std::span<const Life> lives = population.lives();
  count_lasting(grains.size(), [&](int k) {
    const vec2 now = grains.position(k);
    if (lives[grains.tag[k]].leaving) return Outlook{now};
    Record& record = records[grains.tag[k]];
    const vec2 then = now + horizon_->onward.interpolate(now * flow_cells_per_height_);
    const bool lasts = will_last(pour_, dyeing_, record.id, record.colour, then,
                                 -shortages[shortages.cell_at(now)], record.due);
    return Outlook{then, lasts ? scale_.cells(record.size) : 0, record.due <= 0};
  });
  return changing_;
}

void CpuDye::foresee_poured(Air& air, Population& population, Particles& grains) {
  count_lasting(count_of(air), [&](int k) {
    AirGrain& grain = air[k];
    if (grain.state != kAheadState) return Outlook{grain.position};
    foresee_aim(pour_, dyeing_, horizon_->advance.interpolate(grain.foreseen * flow_cells_per_height_),
                grain);
    const bool lasts = grain.state == kAheadState &&
                       will_last(pour_, dyeing_, grain.id, grain.colour, grain.foreseen, 0, grain.due);
    return Outlook{grain.foreseen, lasts ? scale_.cells(grain.size) : 0, has_arrived(grain)};
  });
  for (const int index : changing_) settle_dyed(pour_, air[index]);
  population.adopt(changing_, air, grains);
}

int CpuDye::pour(Population& population, Air& air) {
  const Size grid = foreseen_.size();
  foreseen_.fold_border();
  if (gaps_.size() != grid) gaps_ = Grid(grid);
  stencils().blur_mix(wanted_.cover, 1, foreseen_, -1, gaps_);
  const int before = count_of(air);
  each_cell(grid, [&](int x, int y) {
    if (gaps_.row(y)[x] <= kLeastGap) return;  // as most are
    const float gap = wanted_.cover.row(y)[x] - foreseen_.row(y)[x];
    if (!is_poured_for(pour_, dyeing_, vec2(x, y), gap, gaps_.row(y)[x], scale_.cells_each)) return;
    const auto chance = [&](uint purpose) { return population.random(population.next_id(), purpose); };
    const vec3 chances(chance(kAcrossStream), chance(kUpStream), chance(kOrderStream));
    const vec2 place =
        birthplace_in_cell(vec2(x, y), vec2(chances), pour_.box, vec2(grid.width, grid.height));
    AirGrain grain{population.create(place)};
    aim_at(pour_, dyeing_, place, chances.z, grain);
    grain.start_at(grain.position, grain.radius);
    air.push_back(grain);
  });
  return count_of(air) - before;
}

}  // namespace sandreel
