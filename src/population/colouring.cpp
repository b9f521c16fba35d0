#include "population/colouring.hpp"

#include <vector>

#include "particles/contacts.hpp"

namespace sandreel {

void tone_by_pressure(std::span<Particle> particles) {
  std::vector<float> loads(particles.size());
  for (const Contact& contact : find_contacts(particles)) {
    loads[contact.first] += contact.overlap;
    loads[contact.second] += contact.overlap;
  }
  for (std::size_t k = 0; k < loads.size(); ++k) particles[k].tone = tone_of_load(loads[k]);
}

}  // namespace sandreel
