#include "tap/paced_consumer.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view steady_consumer = "rabbitmq-graph";
constexpr std::string_view flood_consumer = "rabbitmq-graph.flood";
constexpr std::uint16_t steady_prefetch = 4;

/// A queue stops when so many messages wait to be written to one consumer's socket.
constexpr double most_in_flood_transit = 200;
constexpr double most_bytes_in_transit = 32 << 20;

/// A flood is over when fewer messages than this come in that time.
constexpr std::size_t least_in_flood = 20;
constexpr auto flood_review_interval = 100ms;

}  // namespace

PacedConsumer::PacedConsumer(AmqpConnection& connection, std::string queue, bool with_bodies)
    : connection_(&connection), queue_(std::move(queue)), with_bodies_(with_bodies) {
  connection_->consume(queue_, steady_consumer, steady_prefetch);
}

std::optional<AmqpDelivery> PacedConsumer::take() {
  std::optional<AmqpDelivery> delivery = connection_->receive(with_bodies_);
  if (delivery) {
    if (delivery->consumer == steady_consumer) connection_->acknowledge(delivery->tag);
    const auto size = static_cast<double>(delivery->size);
    ++taken_;
    taken_bytes_ += size;
    recent_bytes_ += size - recent_bytes_ / most_in_flood_transit;
  } else {
    note_silence();
  }
  adapt();
  return delivery;
}

void PacedConsumer::adapt() {
  const bool have_been_small = recent_bytes_ <= most_bytes_in_transit;
  if (phase_ == Phase::calm && taken_ >= steady_prefetch) {
    const bool are_small = taken_bytes_ / steady_prefetch * most_in_flood_transit <= most_bytes_in_transit;
    if (are_small && have_been_small && connection_->depth_of(queue_) > steady_prefetch) open_floodgate();
  } else if (phase_ == Phase::flood && Clock::now() > reviewed_at_ + flood_review_interval) {
    if (taken_ < least_in_flood || !have_been_small) close_floodgate();
  } else {
    return;
  }
  taken_ = 0;
  taken_bytes_ = 0;
  reviewed_at_ = Clock::now();
}

void PacedConsumer::open_floodgate() {
  connection_->consume(queue_, flood_consumer, std::nullopt);
  phase_ = Phase::flood;
}

void PacedConsumer::close_floodgate() {
  if (phase_ != Phase::flood) return;
  connection_->cancel(flood_consumer);
  phase_ = Phase::calm;
  taken_ = 0;
  taken_bytes_ = 0;
}

void PacedConsumer::wind_down() {
  if (phase_ == Phase::calm) open_floodgate();
  connection_->cancel(steady_consumer);
  phase_ = Phase::emptying;
}

void PacedConsumer::note_silence() {
  if (phase_ == Phase::cancelled) {
    phase_ = Phase::drained;
  } else if (phase_ == Phase::emptying && connection_->depth_of(queue_) == 0) {
    connection_->cancel(flood_consumer);
    phase_ = Phase::cancelled;
  }
}

}  // namespace rabbitmq_graph
