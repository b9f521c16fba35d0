// The contact law and the integrator. docs/physics.md gives the equations, and forces.glsl the strengths.
// A Real is one grain's number on the GPU (compute/lanes.glsl), and many grains' on the CPU (particles/simd_inl.hpp).

// A grain, and the forces on it so far.
struct Grain {
  Real2 position;
  Real2 velocity;
  Real radius;
  Real spin;  // the speed of its rim, anticlockwise
  Real2 force;
  Real torque;  // over the radius
};

// Between a grain and one other body.
struct ContactGeometry {
  Real2 normal;  // from the other body to the grain
  Real gap;      // between their centres
  Real radii;    // a side's counts as 0
  Real inverse_radii;
  Real fraction;   // the effective radius, over the grain's own
  Real2 velocity;  // the grain's, relative to the other body
};

LANEWISE ContactGeometry pair_geometry(REF(Grain) grain, Real2 position, Real2 velocity, Real radius) {
  Real2 offset = grain.position - position;
  Real squared = nonzero_square(offset);
  Real inverse_gap = inverse_root(squared);
  Real radii = grain.radius + radius;
  Real inverse_radii = 1.0F / (radii + kTinySquare);
  ContactGeometry contact = {offset * inverse_gap, squared * inverse_gap, radii, inverse_radii, radius * inverse_radii, grain.velocity - velocity};
  return contact;
}

LANEWISE ContactGeometry side_geometry(REF(Grain) grain, Real2 normal, Real gap) {
  ContactGeometry contact = {normal, gap, grain.radius, 1.0F / (grain.radius + kTinySquare), 1.0F, grain.velocity};
  return contact;
}

// A spring and a dashpot, which never pull.
LANEWISE Real linear_push(Real stiffness, Real overlap, Real dashpot, Real parting_speed) {
  Real damping_force = dashpot * parting_speed;
  return max(stiffness * overlap - damping_force, 0.0F);
}

// What friction needs to know of the normal force.
struct NormalForce {
  Mask touching;
  Real linear;  // the push of the linear law
  Real scale;   // turns each linear force into Hertz's; 0 where there is no contact
};

// A new force between grains goes here.
LANEWISE NormalForce add_normal_force(REF(ContactLaw) law, REF(ContactGeometry) contact, INOUT(Grain) grain) {
  Real overlap = contact.radii - contact.gap;
  Real effective_radius = grain.radius * contact.fraction;
  NormalForce normal = {overlap > 0.0F, linear_push(law.stiffness, overlap, law.dashpot, dot(contact.velocity, contact.normal)), 1.0F};
  if (law.hertz_length > 0.0F) normal.scale = min(sqrt(overlap * effective_radius) * (1.0F / law.hertz_length), 1.0F);
  normal.scale = where(normal.touching, normal.scale);

  Real push = normal.scale * normal.linear;
  if (law.adhesion > 0.0F) {
    Real bridge = overlap * contact.inverse_radii * (1.0F / kBridgeLength) + 1.0F;
    push -= law.adhesion * effective_radius * clamp(bridge, 0.0F, 1.0F);
  }
  grain.force += contact.normal * push;
  return normal;
}

// A spring and a dashpot, in series with a slider that slips at `limit`.
LANEWISE Real resist(REF(ContactLaw) law, float dt, Real speed, Real limit, INOUT(Real) spring) {
  spring = clamp(spring + kShearStiffness * law.stiffness * dt * speed, -limit, limit);
  return clamp(spring + kShearDashpot * law.dashpot * speed, -limit, limit);
}

// `springs` are the contact's, against sliding and against rolling. A crushed grain cannot remember all its springs,
// and one that only its partner remembers adds energy until a pile erupts. So where `either_crushed`, there is no friction.
// The other body feels the opposite force. Returns by how much its torque exceeds the grain's.
LANEWISE Real add_friction(REF(ContactLaw) law, float dt, REF(ContactGeometry) contact, REF(NormalForce) normal, Real other_spin,
                           Mask either_crushed, INOUT(Real2) springs, INOUT(Grain) grain) {
  // The force acts where the discs meet, which conserves angular momentum.
  Real arm = min(contact.gap * contact.inverse_radii, 1.0F);
  Real both_spins = grain.spin + other_spin;
  Real slip = cross(contact.normal, contact.velocity) - arm * both_spins;
  Real pressing = unless(either_crushed, normal.linear);
  Real drag = normal.scale * resist(law, dt, slip, law.friction * pressing, springs.x);
  grain.force.x += drag * contact.normal.y;
  grain.force.y -= drag * contact.normal.x;
  grain.torque += arm * drag;
  if (law.rolling_friction == 0.0F) return 0.0F;
  Real rolling = contact.fraction * both_spins - other_spin;
  Real resistance = normal.scale * resist(law, dt, rolling, law.rolling_friction * pressing, springs.y);
  grain.torque -= contact.fraction * resistance;
  return resistance;
}

// After the pairs, and before the sides. A crushed grain is given more inertia, which keeps the step stable. Its
// weight stays the same: if that grew too, sinking heavy and rising light would drive a pile for ever.
LANEWISE Mask relieve_crushed(REF(Forces) forces, Real contacts, INOUT(Grain) grain) {
  Mask crushed = contacts > float(kMaxContacts);
  if (!any_lane(crushed)) return crushed;
  Real scale = float(kMaxContacts) / max(contacts, float(kMaxContacts));
  grain.force.x *= scale;
  grain.force.y = grain.force.y * scale + (1.0F - scale) * forces.gravity;
  grain.torque *= scale;
  return crushed;
}

// The first half of symplectic Euler. `coupling` is the part of the drag that the grain feels. A new force on each
// grain goes here.
LANEWISE void accelerate(REF(Forces) forces, float dt, Real coupling, INOUT(Grain) grain) {
  grain.force.y -= forces.gravity;

  Real kept = 1.0F / (1.0F + coupling * (forces.damping * dt));
  grain.velocity = (grain.velocity + grain.force * dt) * kept;
  Real squared = dot(grain.velocity, grain.velocity);
  if (any_lane(squared > forces.top_speed * forces.top_speed))
    grain.velocity = grain.velocity * (forces.top_speed / max(sqrt(squared), forces.top_speed));
  // A disc's moment of inertia is half its radius squared.
  grain.spin = clamp((grain.spin + grain.torque * (2.0F * dt)) * kept, -forces.top_speed, forces.top_speed);
}

// Drag would take speeds down into denormal numbers, which are very slow.
LANEWISE Real without_denormals(Real speed) { return where(abs(speed) > 1e-12F, speed); }

// The second half, along one axis. A centre that would pass through a side stops at it.
LANEWISE void drift(float dt, float lower, float upper, INOUT(Real) position, INOUT(Real) speed) {
  PRECISE Real unbounded = position + speed * dt;
  position = clamp(unbounded, lower, upper);
  speed = where(position == unbounded, without_denormals(speed));
}
