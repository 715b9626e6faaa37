typedef struct {
    float x, y, z, vx, vy, vz;
} Particle;

kernel void move_particles(global Particle *particles, float dt)
{
    global Particle *p = &particles[get_global_id(0)];
    p->vy -= 9.81f * dt;
    p->x += p->vx * dt;
    p->y += p->vy * dt;
    p->z += p->vz * dt;
}
