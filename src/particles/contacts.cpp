#include "particles/contacts.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <limits>

#include "particles/cell_sort.hpp"

namespace sandreel {

namespace {

void add_contacts_in(Layer layer, std::span<const Particle> particles, std::vector<Contact>& contacts) {
  glm::vec2 min(std::numeric_limits<float>::max());
  glm::vec2 max = -min;
  for (const Particle& particle : particles) {
    if (particle.layer != layer) continue;
    min = glm::min(min, particle.position);
    max = glm::max(max, particle.position);
  }
  Particles sorted;
  for (int k = 0; k < count_of(particles); ++k) {
    if (particles[k].layer == layer) sorted.add(particles[k].position - min, {}, particles[k].radius, k);
  }
  if (sorted.size() == 0) return;
  Particles spare;
  CellSort cells;
  constexpr float kMargin = 1e-3F;  // one particle spans no box
  cells.sort(sorted, spare, max - min + kMargin, 2 * std::ranges::max(sorted.radius.values()));
  const CellTable table = cells.table();

  // Each particle is tried against the later ones: those in its own row, and in the row above.
  for (int one = 0; one < sorted.size(); ++one) {
    for (const int row : {0, 1}) {
      const std::int32_t* start = &table.start[table.cell_of(one) + row * table.row_cells];
      for (int other = std::max(start[-kCellsPerReach], one + 1); other < start[kCellsPerReach + 1];
           ++other) {
        const glm::vec2 offset = sorted.position(other) - sorted.position(one);
        const float radii = sorted.radius[other] + sorted.radius[one];
        if (glm::dot(offset, offset) < radii * radii)
          contacts.push_back({sorted.tag[one], sorted.tag[other], 1 - glm::length(offset) / radii});
      }
    }
  }
}

}  // namespace

std::vector<Contact> find_contacts(std::span<const Particle> particles) {
  std::vector<Contact> contacts;
  for (const Layer layer : {Layer::kHeld, Layer::kHeaped}) add_contacts_in(layer, particles, contacts);
  return contacts;
}

}  // namespace sandreel
