#include "engine/inspection.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/sampling.hpp"
#include "field/grid.hpp"
#include "field/splat.hpp"
#include "field/stencils.hpp"
#include "particles/contacts.hpp"

namespace sandreel {
namespace {

constexpr std::uint32_t kOutline = 0xFFFFFF;
constexpr std::uint32_t kInside = 0xFF8A5C;
constexpr std::uint32_t kOutside = 0x3C86D8;
constexpr std::uint32_t kWindColour = 0x6CF0FF;
constexpr std::uint32_t kGridColour = 0x3A7A58;
constexpr std::uint32_t kChainColour = 0xFF4A3A;

constexpr float kContourSpacing = 0.04F;  // heights
constexpr int kMaxRows = 90;              // of samples for contours
constexpr int kArrowRows = 36;

/// Marching squares, in the one square whose corners are given anticlockwise.
void add_contours_of(const std::array<glm::vec2, 4>& corners, const std::array<float, 4>& values,
                     std::vector<Stroke>& strokes) {
  const auto [min, max] = std::ranges::minmax(values);
  for (int ring = static_cast<int>(std::ceil(min / kContourSpacing)); to_float(ring) * kContourSpacing < max;
       ++ring) {
    const float level = to_float(ring) * kContourSpacing;
    std::array<glm::vec2, 4> crossings{};
    int count = 0;
    for (int side = 0; side < 4; ++side) {
      const int next = (side + 1) % 4;
      if ((values[side] > level) == (values[next] > level)) continue;
      crossings[count++] =
          glm::mix(corners[side], corners[next], (level - values[side]) / (values[next] - values[side]));
    }
    const std::uint32_t colour = ring < 0 ? kInside : kOutside;
    for (int k = 0; k < count; k += 2)
      strokes.push_back(
          {crossings[k], crossings[k + 1], ring == 0 ? kOutline : colour, ring == 0 ? 2 : 1.2F});
  }
}

void add_contours(const Grid& distance, glm::vec2 box, std::vector<Stroke>& strokes) {
  const int step = 1 + distance.height() / (2 * kMaxRows);
  const glm::vec2 cell = box / glm::vec2(distance.width(), distance.height());
  for (int y = 0; y + step < distance.height(); y += step) {
    for (int x = 0; x + step < distance.width(); x += step) {
      const std::array<glm::ivec2, 4> cells{{{x, y}, {x + step, y}, {x + step, y + step}, {x, y + step}}};
      std::array<glm::vec2, 4> corners{};
      std::array<float, 4> values{};
      for (int k = 0; k < 4; ++k) {
        corners[k] = (glm::vec2(cells[k]) + 0.5F) * cell;
        values[k] = distance.row(cells[k].y)[cells[k].x];
      }
      add_contours_of(corners, values, strokes);
    }
  }
}

void add_wind(const VectorField& drive, const Physics& physics, glm::vec2 box, std::vector<Stroke>& strokes) {
  const bool sand = physics.simulation == SimulationKind::kSand;
  const float spacing = 1.F / kArrowRows;
  const glm::vec2 cells = glm::vec2(drive.size().width, drive.size().height) / box;
  for (int row = 0; row < kArrowRows; ++row) {
    for (int column = 0; (to_float(column) + 0.5F) * spacing < box.x; ++column) {
      const glm::vec2 at = (glm::vec2(column, row) + 0.5F) * spacing;
      const glm::ivec2 cell(at * cells);
      const glm::vec2 velocity = drive.at(cell.x, cell.y) / (sand ? physics.damping : 1);
      const float speed = glm::length(velocity);
      if (speed < 0.03F) continue;
      const glm::vec2 half = velocity * (0.55F * spacing / (speed + 0.8F));
      strokes.push_back({at - half, at + half, kWindColour, 4, true});
    }
  }
}

void add_grid(Size cells, glm::vec2 box, std::vector<Stroke>& strokes) {
  for (int x = 0; x <= cells.width; ++x) {
    const float across = box.x * to_float(x) / to_float(cells.width);
    strokes.push_back({{across, 0}, {across, box.y}, kGridColour, 0.3F});
  }
  for (int y = 0; y <= cells.height; ++y) {
    const float up = box.y * to_float(y) / to_float(cells.height);
    strokes.push_back({{0, up}, {box.x, up}, kGridColour, 0.3F});
  }
}

/// The contacts whose load is above the mean.
void add_force_chains(std::span<const Contact> contacts, Snapshot& snapshot) {
  const std::vector<Particle>& particles = snapshot.handle->read().particles;
  float mean = 1e-6F;
  for (const Contact& contact : contacts) mean += contact.overlap / to_float(contacts.size());
  for (const Contact& contact : contacts) {
    if (contact.overlap < mean) continue;
    snapshot.strokes.push_back({particles[contact.first].position, particles[contact.second].position,
                                kChainColour, std::min(0.7F * contact.overlap / mean, 3.F)});
  }
}

Grid blurred(Grid grid) {
  Grid result(grid.size());
  grid.mirror_border();
  stencils().blur(grid, result);
  return result;
}

/// `toned` says that the target asks for densities, and not for a silhouette.
float match_of(const Snapshot& snapshot, const Target& target) {
  const Size size = target.cover.size();
  Grid density(size);
  for (const Particle& particle : snapshot.handle->read().particles) {
    if (particle.layer != Layer::kHeld) break;
    const float area = particle.radius * particle.radius * particle.opacity;
    splat(particle.position, area, {snapshot.aspect, 1}, density);
  }
  density.fold_border();
  const float scale = stencils().sum(target.cover) / std::max(stencils().sum(density), 1e-12F);
  const Grid drawn = blurred(blurred(density));
  const Grid wanted = blurred(blurred(target.cover));
  const auto presence = [&](float value) {
    if (snapshot.tones) return value;
    return (value > 0.5F) == (target.white_fraction < 0.5F) ? 1.F : 0.F;  // of the rarer colour
  };
  double both = 0;
  double either = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      both += std::min(presence(drawn.row(y)[x] * scale), presence(wanted.row(y)[x]));
      either += std::max(presence(drawn.row(y)[x] * scale), presence(wanted.row(y)[x]));
    }
  }
  return either > 0 ? to_float(both / either) : 1;
}

Metrics measure(const Snapshot& snapshot, const Target& target, std::span<const Contact> contacts) {
  Metrics metrics;

  metrics.match = match_of(snapshot, target);
  double energy = 0;
  for (const Particle& particle : snapshot.handle->read().particles)
    energy += glm::dot(particle.velocity, particle.velocity) / 2;
  metrics.kinetic_energy = to_float(energy / std::max(snapshot.stats.count, 1));
  std::vector<float> overlaps(contacts.size());
  std::ranges::transform(contacts, overlaps.begin(), &Contact::overlap);
  if (overlaps.empty()) return metrics;
  const auto high = overlaps.begin() + std::ssize(overlaps) * 99 / 100;
  std::ranges::nth_element(overlaps, high);
  metrics.overlap = *high;
  return metrics;
}

/// The frame in colour, at its full size.
std::shared_ptr<const ColourPicture> source_picture(const Frame& frame) {
  if (!frame.picture || !frame.colour) return nullptr;
  auto picture = std::make_shared<ColourPicture>(frame.picture->size);
  for (int y = 0; y < picture->size.height; ++y) {
    for (int x = 0; x < picture->size.width; ++x) {
      const std::uint32_t colour = frame.colour->row(y / 2)[x / 2];
      const int detail = frame.picture->row(y)[x] - brightness_of(colour);
      std::uint32_t pixel = 0xFF000000U;
      for (const unsigned shift : {0, 8, 16})
        pixel |= static_cast<unsigned>(std::clamp(static_cast<int>(colour >> shift & 255U) + detail, 0, 255))
                 << shift;
      picture->row(y)[x] = pixel;
    }
  }
  return picture;
}

std::shared_ptr<const ColourPicture> mask_picture(const Grid& cover) {
  auto picture = std::make_shared<ColourPicture>(cover.size());
  for (int y = 0; y < cover.height(); ++y) {
    const float* row = cover.row(cover.height() - 1 - y);
    std::transform(row, row + cover.width(), picture->row(y), [](float fraction) {
      return 0xFF000000U | 0x010101U * static_cast<unsigned>(fraction * 255);
    });
  }
  return picture;
}

}  // namespace

void add_views(const Views& views, const ViewInputs& inputs, Snapshot& snapshot) {
  snapshot.annotated = views.annotate();
  if (views.grid || views.contours || views.wind) {
    const Fields fields = inputs.solver.read_fields();
    const glm::vec2 box(snapshot.aspect, 1);
    if (views.grid) add_grid(fields.drive.size(), box, snapshot.strokes);
    if (views.contours) add_contours(fields.target.distance, box, snapshot.strokes);
    if (views.wind) add_wind(fields.drive, inputs.physics, box, snapshot.strokes);
  }
  if (views.force_chains || views.metrics) {
    const std::vector<Contact> contacts = find_contacts(snapshot.handle->read().particles);
    if (views.force_chains) add_force_chains(contacts, snapshot);
    if (views.metrics) snapshot.metrics = measure(snapshot, inputs.target, contacts);
  }
  if (views.sample)
    snapshot.sample = std::make_shared<const Sample>(take_sample(snapshot, views.sample_centre));
  if (views.reference == Reference::kSource) snapshot.reference = source_picture(inputs.frame);
  if (views.reference == Reference::kMask) snapshot.reference = mask_picture(inputs.target.cover);
}

}  // namespace sandreel
