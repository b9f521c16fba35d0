#include "particles/contacts.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

#include "particles/cell_sort.hpp"

namespace sandreel {

std::vector<Contact> find_contacts(std::span<const Particle> particles, float aspect) {
  if (particles.empty()) return {};
  Particles sorted;
  sorted.resize(count_of(particles));
  for (int k = 0; k < sorted.size(); ++k) {
    sorted.x[k] = particles[k].position.x;
    sorted.y[k] = particles[k].position.y;
    sorted.radius[k] = particles[k].radius;
    sorted.tag[k] = k;
  }
  Particles spare;
  CellSort cells;
  cells.sort(sorted, spare, {aspect, 1}, 2 * std::ranges::max(sorted.radius.values()));
  const CellTable table = cells.table();

  // Each particle is tried against the later ones: those in its own row, and in the row above.
  std::vector<Contact> contacts;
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
  return contacts;
}

}  // namespace sandreel
