#include <box2d/box2d.h>
#include <chipmunk/chipmunk.h>

#include "bench/peer.h"

namespace throng::bench {
namespace {

// Continuous collision makes it 16 times slower with 10,000 bodies, so a large crowd goes without.
class Box2d : public Peer {
 public:
  explicit Box2d(const scenes::Scene& scene) {
    world_.SetAllowSleeping(false);
    world_.SetContinuousPhysics(scene.enemy_count() <= 2000);
    b2BodyDef body;
    b2FixtureDef fixture;
    fixture.friction = 0;
    fixture.density = 1;
    b2PolygonShape box;
    fixture.shape = &box;
    for (const Rect wall : walls_of(scene)) {
      box.SetAsBox(wall.size().x / 2, wall.size().y / 2);
      body.position.Set(wall.centre().x, wall.centre().y);
      world_.CreateBody(&body)->CreateFixture(&fixture);
    }
    b2CircleShape circle;
    circle.m_radius = kRadius;
    fixture.shape = &circle;
    body.type = b2_dynamicBody;
    body.fixedRotation = true;
    for (const Vec2 start : scene.groups[0].positions) {
      body.position.Set(start.x, start.y);
      bodies_.push_back(world_.CreateBody(&body));
      bodies_.back()->CreateFixture(&fixture);
    }
  }

  void tick(const Orders& orders, std::vector<Vec2>& positions) override {
    for (const uint32_t i : orders.alive) {
      bodies_[i]->SetLinearVelocity({orders.velocity[i].x, orders.velocity[i].y});
    }
    world_.Step(orders.seconds, 8, 3);
    for (const uint32_t i : orders.alive) {
      positions[i] = {bodies_[i]->GetPosition().x, bodies_[i]->GetPosition().y};
    }
  }

  void remove(uint32_t enemy) override { world_.DestroyBody(bodies_[enemy]); }

 private:
  b2World world_{{0, 0}};
  std::vector<b2Body*> bodies_;
};

// Each trial has a process of its own, whose exit frees the space.
class Chipmunk : public Peer {
 public:
  explicit Chipmunk(const scenes::Scene& scene) : wanted_(scene.enemy_count()) {
    cpSpaceSetCollisionSlop(space_, 0.005);  // Box2D's. The default of 0.1 assumes pixels.
    for (const Rect wall : walls_of(scene)) {
      const cpBB box = cpBBNew(wall.low.x, wall.low.y, wall.high.x, wall.high.y);
      cpSpaceAddShape(space_, cpBoxShapeNew2(cpSpaceGetStaticBody(space_), box, 0));
    }
    for (const Vec2 start : scene.groups[0].positions) {
      cpBody* body = cpSpaceAddBody(space_, cpBodyNew(1, INFINITY));
      cpBodySetPosition(body, cpv(start.x, start.y));
      cpBodySetUserData(body, &wanted_[bodies_.size()]);
      // A velocity that is set between steps would bypass the solver.
      cpBodySetVelocityUpdateFunc(body, [](cpBody* self, cpVect, cpFloat, cpFloat) {
        cpBodySetVelocity(self, *static_cast<cpVect*>(cpBodyGetUserData(self)));
      });
      bodies_.push_back(body);
      shapes_.push_back(cpSpaceAddShape(space_, cpCircleShapeNew(body, kRadius, cpvzero)));
    }
  }

  void tick(const Orders& orders, std::vector<Vec2>& positions) override {
    for (const uint32_t i : orders.alive)
      wanted_[i] = cpv(orders.velocity[i].x, orders.velocity[i].y);
    cpSpaceStep(space_, orders.seconds);
    for (const uint32_t i : orders.alive) {
      const cpVect at = cpBodyGetPosition(bodies_[i]);
      positions[i] = {static_cast<float>(at.x), static_cast<float>(at.y)};
    }
  }

  void remove(uint32_t enemy) override {
    cpSpaceRemoveShape(space_, shapes_[enemy]);
    cpSpaceRemoveBody(space_, bodies_[enemy]);
  }

 private:
  cpSpace* space_ = cpSpaceNew();
  std::vector<cpVect> wanted_;
  std::vector<cpBody*> bodies_;
  std::vector<cpShape*> shapes_;
};

}  // namespace

std::vector<Rect> walls_of(const scenes::Scene& scene) {
  const auto [width, height] = scene.size;
  std::vector<Rect> walls = {{{-1, -1}, {width + 1, 0}},
                             {{-1, height}, {width + 1, height + 1}},
                             {{-1, 0}, {0, height}},
                             {{width, 0}, {width + 1, height}}};
  walls.insert(walls.end(), scene.boxes.begin(), scene.boxes.end());
  return walls;
}

std::unique_ptr<Peer> make_box2d(const scenes::Scene& scene) {
  return std::make_unique<Box2d>(scene);
}

std::unique_ptr<Peer> make_chipmunk(const scenes::Scene& scene) {
  return std::make_unique<Chipmunk>(scene);
}

}  // namespace throng::bench
